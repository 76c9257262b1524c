import { isUtf8 } from 'node:buffer';
import { STORED } from '@warpdock/kernels-decode';
import type { ColumnRange } from '../columns/statistics.js';
import { isFloat } from '../columns/type.js';
import { numbersOf, viewAs } from '../host/values.js';
import type { Chunk, Footer } from './footer.js';
import type { Leaf } from './schema.js';
import { ThriftReader } from './thrift.js';

/** A bound is copied here to align it. A new array for each would take longer than the rest of a small footer. */
const BOUND = new Uint8Array(32);

export function rangeOfChunk(
  { bytes }: Footer,
  { statisticsAt }: Chunk,
  leaf: Leaf,
): ColumnRange | undefined {
  if (statisticsAt < 0 || leaf.isList) return undefined;
  const reader = new ThriftReader(bytes, statisticsAt);
  const bounds: Buffer[] = [];
  let nulls: number | undefined;
  for (let id = reader.nextField(0); id !== 0; id = reader.nextField(id)) {
    if (id === 3) nulls = reader.integer();
    else if (id === 1 || id === 2 || id === 5 || id === 6) bounds[id] = reader.binary();
    else reader.skip();
  }
  // The older pair of bounds was found by signed comparison, whatever the type.
  const isSigned = leaf.isNumber && !leaf.type.dtype.startsWith('u');
  const [, oldMax, oldMin] = isSigned ? bounds : [];
  return {
    type: leaf.type.meaning,
    min: boundOf(bounds[6] ?? oldMin, leaf),
    max: boundOf(bounds[5] ?? oldMax, leaf),
    nulls,
  };
}

function boundOf(bytes: Buffer | undefined, { type: { dtype }, page, spell }: Leaf): ColumnRange['min'] {
  if (!bytes || spell || page.stored === STORED.int96) return undefined;
  // A long text is cut short, perhaps within a character.
  if (page.stored === STORED.text) return isUtf8(bytes) ? bytes.toString() : undefined;
  if (bytes.length === 0 || bytes.length !== (page.storedWidth || bytes.length)) return undefined;
  if (page.stored === STORED.bigEndian)
    return BigInt.asIntN(8 * bytes.length, BigInt(`0x${bytes.toString('hex')}`));
  if (page.stored === STORED.narrowInteger)
    return bytes.length === 4 ? BigInt(bytes.readInt32LE()) : bytes.readBigInt64LE();
  BOUND.set(bytes.subarray(0, page.width));
  const [value] = numbersOf(dtype, viewAs(dtype, BOUND.subarray(0, page.width)));
  return isFloat(dtype) && Number.isNaN(value) ? undefined : value;
}
