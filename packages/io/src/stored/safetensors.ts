// A .safetensors file is the length of a JSON header, that header, and the bytes of the arrays that it lists.
import type { DType } from '@warpdock/core';
import { lengthOf, sizeOf } from '@warpdock/core/extend';
import type { RandomAccessFile } from '../bytes/random-access.js';
import type { Write } from '../bytes/sink.js';
import { ByteSource } from '../bytes/source.js';
import { ColumnFault } from '../columns/fault.js';
import type { Contents, Request } from '../contents.js';
import { pumpOut } from '../device/pump.js';
import { badFile, quote } from '../errors.js';
import { MAX_METADATA_BYTES, MAX_RANK } from '../limits.js';
import { badOption, type Progress } from '../options.js';
import { byteLengthOf, type SourceArray } from '../write/source.js';
import { type Member, openArchive } from './archive.js';
import { sharesOf } from './progress.js';

const TYPE_CODES: Readonly<Record<DType, string>> = {
  bool: 'BOOL',
  int8: 'I8',
  uint8: 'U8',
  int16: 'I16',
  uint16: 'U16',
  int32: 'I32',
  uint32: 'U32',
  int64: 'I64',
  uint64: 'U64',
  float16: 'F16',
  bfloat16: 'BF16',
  float32: 'F32',
  float64: 'F64',
};

const PREFIX_BYTES = 8;
const METADATA = '__metadata__';

export async function openSafetensors(source: ByteSource, request: Request): Promise<Contents> {
  const file = await source.rest();
  const length = Number((await file.read(0, PREFIX_BYTES)).readBigUInt64LE());
  if (length > MAX_METADATA_BYTES)
    throw badFile(
      file.name,
      `it is not a .safetensors file: expected a header of at most ${MAX_METADATA_BYTES} bytes, got ${length}.`,
    );
  const header = parseHeader(file.name, (await file.read(PREFIX_BYTES, length)).toString());
  const members = Object.entries(header)
    .filter(([name]) => name !== METADATA)
    .map(([name, entry]) => memberOf(file, PREFIX_BYTES + length, name, entry));
  return openArchive('safetensors', members, request);
}

function parseHeader(name: string, text: string): object {
  try {
    if (text.startsWith('{')) return JSON.parse(text);
  } catch {
    // The error below covers this too.
  }
  throw badFile(name, `its header is damaged: ${quote(text)}.`);
}

function areCounts(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);
}

function memberOf(file: RandomAccessFile, start: number, name: string, entry: unknown): Member {
  const { dtype: code, shape, data_offsets: offsets } = Object(entry);
  if (
    typeof code !== 'string' ||
    !areCounts(shape) ||
    shape.length > MAX_RANK ||
    !areCounts(offsets) ||
    offsets.length !== 2
  )
    throw badFile(file.name, `its header is damaged at ${quote(name)}.`);
  const [begin, end] = offsets as [number, number];
  file.checkRange(start + begin, end - begin);
  const dtype = (Object.keys(TYPE_CODES) as DType[]).find((key) => TYPE_CODES[key] === code);
  if (dtype && lengthOf(shape) * sizeOf(dtype) !== end - begin)
    throw badFile(
      file.name,
      `its header is damaged: the shape of ${quote(name)} doesn't match its ${end - begin} bytes.`,
    );
  return {
    name,
    async open() {
      if (!dtype) throw new ColumnFault(`has the dtype ${quote(code)}, which is not supported`);
      return {
        source: ByteSource.ofRange(file.name, file, start + begin, end - begin),
        layout: { dtype, shape },
      };
    },
  };
}

export async function writeSafetensors(
  arrays: ReadonlyMap<string, SourceArray>,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  if (arrays.has(METADATA)) throw badOption('A name in a .safetensors file', 'any other', METADATA);
  // The widest elements come first, so that every array is aligned for a reader that maps the file.
  const inFileOrder = [...arrays.values()].toSorted((a, b) => sizeOf(b.dtype) - sizeOf(a.dtype));
  const offsets = new Map<SourceArray, number>();
  let end = 0;
  for (const array of inFileOrder) {
    offsets.set(array, end);
    end += byteLengthOf(array);
  }
  const entries = [...arrays].map(([name, array]) => {
    const begin = offsets.get(array) as number;
    return [
      name,
      {
        dtype: TYPE_CODES[array.dtype],
        shape: array.shape,
        data_offsets: [begin, begin + byteLengthOf(array)],
      },
    ];
  });
  const text = JSON.stringify(Object.fromEntries(entries));
  const header = Buffer.alloc(PREFIX_BYTES + Math.ceil(Buffer.byteLength(text) / 8) * 8, ' ');
  header.writeBigUInt64LE(BigInt(header.length - PREFIX_BYTES));
  header.write(text, PREFIX_BYTES);
  await write(header);
  for (const [array, onShare] of sharesOf(inFileOrder, onProgress)) await pumpOut(array, write, onShare);
}
