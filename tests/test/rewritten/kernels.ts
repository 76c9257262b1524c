// Tools rewrite a function's text before jit sees it. This module has what they like to rewrite.
import { createContext } from '@warpdock/core';
import { elementwise, erf, grid } from '@warpdock/jit';
import { LIMIT, square } from './helpers.js';

const WEIGHT = Number('0.5');
const cdf = (x: number): number => WEIGHT * (1 + erf(x / Math.SQRT2));

function score(value: number, scale: number) {
  const clamp = (x: number, least = 0): number => Math.min(Math.max(x, least), LIMIT);
  let total = 0;
  let isDone = false;
  while (true) {
    if (total > 1e3 || isDone) break;
    total += clamp(square(value) * scale);
    if (total >= LIMIT) isDone = true;
    else total++;
  }
  return { total, chance: cdf(value), isBounded: value !== Infinity };
}

function smooth([y, x]: readonly [number, number, ...number[]], image: number[][]): number {
  let total = 0;
  for (let d = -1; d <= 1; d++) {
    const value = image[y + d]?.[x];
    total += value === undefined ? WEIGHT : value;
  }
  return total + (image[y]?.[x + 1] ?? 0);
}

/** What the kernels give, and what calling their functions gives. */
export function results(): { got: number[]; wanted: number[] } {
  const ctx = createContext();
  const rows = [
    [-1.5, 0],
    [2, 7],
  ];
  const image = ctx.from(rows, { dtype: 'float64' });
  const uses = () => ({ cdf, square, LIMIT, WEIGHT, erf });
  const { total, chance, isBounded } = elementwise(score, { uses })(image, 3);
  const buffers = [total, chance, isBounded, grid(smooth, { uses })(image)];
  const scores = rows.flat().map((value) => score(value, 3));
  return {
    got: buffers.flatMap((buffer) => [...buffer.readSync()]),
    wanted: [
      ...(['total', 'chance', 'isBounded'] as const).flatMap((name) =>
        scores.map((one) => Number(one[name])),
      ),
      ...rows.flatMap((row, y) => row.map((_, x) => smooth([y, x], rows))),
    ],
  };
}
