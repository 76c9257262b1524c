// What Parquet and Arrow have in common: a schema of typed columns.
import { isUtf8 } from 'node:buffer';
import { checkColumnCount } from './as-table.js';
import type { ColumnType } from './column.js';
import type { Request } from './contents.js';
import { ColumnFault } from './fault.js';
import { pickColumns } from './pick.js';
import { bufferOf, type Values } from './values.js';

/** pandas stores an index that has no name under such a name. */
const ROW_LABELS = /^__index_level_\d+__$/;

/** Row labels are left out unless they are picked. A table keeps those that are text or times. */
export function pickFields<F extends { name: string; type?: ColumnType }>(
  fields: readonly F[],
  request: Request,
): F[] {
  const { name: file, purpose, options } = request;
  const isKept = ({ name, type }: F): boolean =>
    !ROW_LABELS.test(name) || (purpose !== 'array' && Boolean(type?.labels ?? type?.isTime));
  const picked =
    options.columns === undefined
      ? fields.filter(isKept)
      : pickColumns(
          file,
          options.columns,
          fields.map(({ name }) => name),
        ).map((position) => fields[position] as F);
  checkColumnCount(file, picked.length);
  return picked;
}

/** Some writers store text as plain bytes, so those count as text if they are UTF-8. */
export function textOf(bytes: Uint8Array, start = 0, end = bytes.length): string {
  const buffer = bufferOf(bytes);
  const text = buffer.toString('utf8', start, end);
  if (text.includes('\ufffd') && !isUtf8(buffer.subarray(start, end)))
    throw new ColumnFault('holds bytes that are not text');
  return text;
}

export type TimeUnit = 'days' | 'seconds' | 'milliseconds' | 'microseconds' | 'nanoseconds';

/** Finer times are rounded down. */
export function toMilliseconds(times: ArrayLike<number | bigint>, unit: TimeUnit): BigInt64Array {
  if (unit === 'milliseconds' && times instanceof BigInt64Array) return times;
  const factor = unit === 'days' ? 86_400_000n : unit === 'seconds' ? 1000n : 1n;
  const divisor = unit === 'nanoseconds' ? 1_000_000n : unit === 'microseconds' ? 1000n : 1n;
  const milliseconds = new BigInt64Array(times.length);
  for (let index = 0; index < times.length; index++) {
    const time = BigInt(times[index] as number | bigint) * factor;
    milliseconds[index] = (time < 0n ? time - divisor + 1n : time) / divisor;
  }
  return milliseconds;
}

/** Looks each index up in a dictionary. `valid` says which indices mean anything. */
export function lookUp(dictionary: Values, indices: ArrayLike<number | bigint>, valid?: Uint8Array): Values {
  const values = new (dictionary.constructor as new (length: number) => Values)(indices.length);
  // Elements are moved as their bits, so that this one loop serves every type, and makes no bigint.
  const words = dictionary.BYTES_PER_ELEMENT === 8 ? 2 : 1;
  const asWords = (array: Values) =>
    (array.BYTES_PER_ELEMENT < 4
      ? array
      : new Int32Array(array.buffer, array.byteOffset, array.length * words)) as Int32Array;
  const [from, to, size] = [asWords(dictionary), asWords(values), dictionary.length];
  for (let row = 0; row < values.length; row++) {
    if (valid?.[row] === 0) continue;
    const index = Number(indices[row]);
    if (!(index >= 0 && index < size)) throw new Error(`the index ${index} is outside its dictionary`);
    to[words * row] = from[words * index] as number;
    if (words === 2) to[2 * row + 1] = from[2 * index + 1] as number;
  }
  return values;
}
