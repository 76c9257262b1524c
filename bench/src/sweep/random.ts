import type { Context } from '@warpdock/core';
import { uniform } from '@warpdock/kernels-random';

/** Choices that depend only on the seed. */
export class Random {
  #values: number[] = [];
  #offset = 0;

  constructor(
    readonly ctx: Context,
    readonly seed: number,
  ) {}

  /** From 0 to just below 1. */
  next(): number {
    if (this.#values.length === 0) {
      using values = uniform(this.ctx.empty('float64', 4096), { seed: this.seed, offset: this.#offset });
      this.#values = [...values.readSync()].reverse();
      this.#offset += values.length;
    }
    return this.#values.pop() as number;
  }

  /** A whole number, for which each power of two is equally likely. */
  between(least: number, most: number): number {
    return Math.round(least * (Math.max(most, least) / least) ** this.next());
  }

  among<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.next() * choices.length)] as T;
  }

  /** A length of an axis. Half of them are multiples of 8, as many real ones are. */
  length(least: number, most: number): number {
    const length = this.between(least, most);
    return length > 8 && this.next() < 0.5 ? length - (length % 8) : length;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(Math.floor(this.next() * left.length), 1));
  }

  /** A shape with about `size` elements. */
  shape(size: number, axes: number): number[] {
    const lengths: number[] = [];
    for (let left = size; lengths.length < axes; left /= lengths.at(-1) as number)
      lengths.push(
        lengths.length + 1 < axes ? this.length(2, Math.min(left / 2, 20_000)) : this.length(left, left) || 1,
      );
    return this.shuffled(lengths);
  }
}
