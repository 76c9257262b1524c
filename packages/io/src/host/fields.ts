// What Parquet and Arrow have in common: a schema of typed columns.
import { isUtf8 } from 'node:buffer';
import { checkColumnCount } from './as-table.js';
import type { ColumnType } from './column.js';
import type { Request } from './contents.js';
import { ColumnFault } from './fault.js';
import { wordsOf } from './move.js';
import { pickColumns } from './pick.js';
import { bufferOf } from './values.js';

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
  if (divisor > 1n && times instanceof BigInt64Array) return divideDown(times, Number(divisor));
  const milliseconds = new BigInt64Array(times.length);
  for (let index = 0; index < times.length; index++) {
    const time = BigInt(times[index] as number | bigint) * factor;
    milliseconds[index] = (time < 0n ? time - divisor + 1n : time) / divisor;
  }
  return milliseconds;
}

/** Long division of 32-bit halves. Each step is exact in a double for a divisor up to a million, and no bigint is made. */
function divideDown(times: BigInt64Array, divisor: number): BigInt64Array {
  const result = new BigInt64Array(times.length);
  const [from, to] = [wordsOf(times), wordsOf(result)];
  for (let low = 0; low < from.length; low += 2) {
    const high = from[low + 1] as number;
    const quotient = Math.floor(high / divisor);
    to[low + 1] = quotient;
    to[low] = Math.floor(((high - quotient * divisor) * 2 ** 32 + ((from[low] as number) >>> 0)) / divisor);
  }
  return result;
}
