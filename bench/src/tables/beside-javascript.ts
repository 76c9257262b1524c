import type { Context } from '@warpdock/core';
import { type Figures, formatNumber, millisecondsOf } from '../table.js';

const ROUNDS = 5;

/** One line of a table: our call on the CPU backend, beside the same work in plain JavaScript. */
export function compare(
  ctx: Context,
  title: string,
  target: number,
  ours: () => unknown,
  plain: () => unknown,
): Figures[number] {
  const time = millisecondsOf(ROUNDS, () => [ctx.scope(() => void ours()), ctx.synchronizeSync()]);
  const plainTime = millisecondsOf(ROUNDS, plain);
  return {
    Work: title,
    'Warpdock, ms': time,
    'JavaScript, ms': plainTime,
    Lead: `${formatNumber(plainTime / time, 1)}×`,
    Target: `${target}×${plainTime / time < target ? ', missed' : ''}`,
  };
}
