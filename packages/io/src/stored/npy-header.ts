// The header of NumPy's .npy format, versions 1.0 to 3.0.
import { type DType, type Shape, WarpdockError } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import type { ByteSource } from '../bytes/source.js';
import { ColumnFault } from '../columns/fault.js';
import { badFile, quote } from '../errors.js';
import { MAX_HEADER_BYTES, MAX_RANK } from '../limits.js';
import type { Layout } from './array.js';

const MAGIC = Buffer.from('\x93NUMPY', 'latin1');

/** NumPy has no bfloat16. The ml_dtypes package saves its own as '<V2', and so do we. */
const TYPE_CODES: Readonly<Record<DType, string>> = {
  bool: 'b1',
  int8: 'i1',
  uint8: 'u1',
  int16: 'i2',
  uint16: 'u2',
  int32: 'i4',
  uint32: 'u4',
  int64: 'i8',
  uint64: 'u8',
  float16: 'f2',
  bfloat16: 'V2',
  float32: 'f4',
  float64: 'f8',
};

const UNSUPPORTED_KINDS: Readonly<Record<string, string>> = {
  c: 'complex',
  f: 'extended float',
  O: 'Python objects',
  U: 'text',
  S: 'text',
  M: 'dates',
  m: 'durations',
  V: 'raw records',
};

const ALIGNMENT = 64;

export function encodeHeader(dtype: DType, shape: Shape): Buffer {
  const descr = `${sizeOf(dtype) === 1 ? '|' : '<'}${TYPE_CODES[dtype]}`;
  const tuple = `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;
  const dictionary = `{'descr': '${descr}', 'fortran_order': False, 'shape': ${tuple}, }`;
  const prefix = Buffer.concat([MAGIC, Buffer.of(1, 0, 0, 0)]);
  const length = Math.ceil((prefix.length + dictionary.length + 1) / ALIGNMENT) * ALIGNMENT - prefix.length;
  prefix.writeUInt16LE(length, MAGIC.length + 2);
  return Buffer.concat([prefix, Buffer.from(`${dictionary.padEnd(length - 1)}\n`, 'latin1')]);
}

export async function readHeader(source: ByteSource, wantedDtype: DType | undefined): Promise<Layout> {
  const { name } = source;
  const prefix = await source.peek(12);
  if (prefix.length < 12 || !prefix.subarray(0, MAGIC.length).equals(MAGIC)) {
    throw badFile(
      name,
      `it is not a .npy file: ${prefix.length ? 'it lacks the NumPy signature' : 'it is empty'}.`,
    );
  }
  const major = prefix.readUInt8(6);
  if (major < 1 || major > 3) throw badFile(name, `expected .npy version 1 to 3, got ${major}.`);
  const [start, length] = major === 1 ? [10, prefix.readUInt16LE(8)] : [12, prefix.readUInt32LE(8)];
  if (length > MAX_HEADER_BYTES) {
    throw badFile(name, `expected a header of at most ${MAX_HEADER_BYTES} bytes, got ${length}.`);
  }
  const header = Buffer.alloc(start + length);
  const found = await source.fill(header);
  if (found < header.length)
    throw badFile(name, `expected ${header.length} bytes of header, found ${found}.`);
  return parseDictionary(name, header.toString('latin1', start), wantedDtype);
}

function parseDictionary(name: string, text: string, wantedDtype: DType | undefined): Layout {
  if (/['"]descr['"]\s*:\s*\[/.test(text))
    throw unsupported(name, 'a structured dtype', 'Save one numeric field.');
  const entries = new Map<string, string>();
  const rest = text.replace(
    /(['"])(descr|fortran_order|shape)\1\s*:\s*('[^']*'|"[^"]*"|\([^()]*\)|True|False)/g,
    (_, _quote, key: string, value: string) => (entries.has(key) ? key : entries.set(key, value) && ''),
  );
  const [descr = '', order = '', tuple = ''] = ['descr', 'fortran_order', 'shape'].map((key) =>
    entries.get(key),
  );
  if (
    !/^\{[\s,]*\}$/.test(rest.trim()) ||
    !/^['"]/.test(descr) ||
    !/^[TF]/.test(order) ||
    !tuple.startsWith('(')
  ) {
    throw badFile(name, `its header is damaged: ${quote(text.trim())}.`);
  }

  const dtype = parseDtype(name, descr.slice(1, -1), wantedDtype);
  const shape = parseShape(name, tuple);
  if (shape.reduce((bytes, extent) => bytes * (extent || 1), sizeOf(dtype)) > Number.MAX_SAFE_INTEGER) {
    throw badFile(name, `its shape ${tuple.slice(0, 200)} is larger than any file.`);
  }
  return { dtype, shape, isBigEndian: descr[1] === '>', isFortranOrder: order === 'True' };
}

function parseDtype(name: string, descr: string, wantedDtype: DType | undefined): DType {
  const code = descr.replace(/^[<>|=]/, '');
  const dtype = (Object.keys(TYPE_CODES) as DType[]).find((key) => TYPE_CODES[key] === code);
  // NumPy's own '|V2' is any two bytes.
  if (dtype && (dtype !== 'bfloat16' || descr === '<V2' || wantedDtype === 'bfloat16')) return dtype;
  const kind = UNSUPPORTED_KINDS[code.charAt(0)];
  const described = `${quote(descr)}${kind ? ` (${kind})` : ''}`;
  throw unsupported(name, `the dtype ${described}`, 'Save it as bool, an integer or a float.');
}

/** Its cause lets an archive go on to its other arrays. */
function unsupported(name: string, dtype: string, remedy: string): WarpdockError {
  const cause = new ColumnFault(`has ${dtype}, which is not supported`);
  return new WarpdockError('ERR_FILE', `${name}: it ${cause.message}. ${remedy}`, { cause });
}

function parseShape(name: string, tuple: string): Shape {
  const extents = tuple
    .slice(1, -1)
    .split(',')
    .map((extent) => extent.trim());
  if (extents.at(-1) === '') extents.pop();
  // Python 2 wrote an L after long integers.
  if (!extents.every((extent) => /^\d+L?$/.test(extent)))
    throw badFile(name, `its shape ${quote(tuple)} is invalid.`);
  if (extents.length > MAX_RANK)
    throw badFile(name, `expected at most ${MAX_RANK} axes, got ${extents.length}.`);
  return extents.map((extent) => Number.parseInt(extent, 10));
}
