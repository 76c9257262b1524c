// What the kernels should give, in plain JavaScript.
import { type HostTensor, lanesOf } from '@warpdock/core/extend';

type Value = number | bigint;

const tieBreak = (value: Value): number => (Number.isNaN(value) ? 1 : Object.is(value, -0) ? -1 : 0);

/** The order of a typed array's own sort. */
function compare(a: Value, b: Value): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return tieBreak(a) - tieBreak(b);
}

export function ranked(
  x: HostTensor,
  isDescending: boolean,
  kept = Infinity,
): { values: Value[]; indices: number[] } {
  const direction = isDescending ? -1 : 1;
  const values: Value[] = [];
  const indices: number[] = [];
  for (const row of lanesOf(x, -1)) {
    const order = row.map((_, index) => index);
    order.sort((a, b) => direction * compare(row[a] as Value, row[b] as Value));
    for (const index of order.slice(0, kept)) {
      values.push(row[index] as Value);
      indices.push(index);
    }
  }
  return { values, indices };
}
