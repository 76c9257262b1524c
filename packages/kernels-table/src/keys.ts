// What the declarations know of keys.
import type { Shape } from '@warpdock/core';
import { describeShape, mismatch } from '@warpdock/core/extend';

export type Key = number | bigint;

/** Rows are numbered in 32 bits on a card. */
const MAX_ROWS = 2 ** 32 - 2;

export function checkRows(subject: string, rows: number): number {
  if (rows <= MAX_ROWS) return rows;
  throw mismatch('ERR_SHAPE', subject, `at most ${MAX_ROWS} keys`, String(rows));
}

export function checkOneAxis(subject: string, shape: Shape): number {
  if (shape.length === 1) return shape[0] as number;
  throw mismatch('ERR_SHAPE', subject, 'one axis', describeShape(shape), 'reshape(-1) makes a buffer flat.');
}

/** For the references: NaN comes last, and 0 equals -0. */
export function compareKeys(a: Key, b: Key): number {
  return a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

/** For the references: each key with the rows that have it. A Map has our rule for NaN and -0. */
export function rowsByKey(keys: ArrayLike<Key>): Map<Key, number[]> {
  const groups = new Map<Key, number[]>();
  for (let row = 0; row < keys.length; row++) {
    if (!groups.get(keys[row] as Key)?.push(row)) groups.set(keys[row] as Key, [row]);
  }
  return groups;
}

/** For the examples: `count` different keys, in no order, with both zeros and NaN among those of a float dtype. */
export function someKeys(count: number): (index: number) => number {
  return (index) => {
    const which = (Math.imul(index, 0x9e3779b1) >>> 8) % count;
    return [0, -0, Number.NaN][which] ?? (which % 2 === 0 ? which * 131 : -which);
  };
}
