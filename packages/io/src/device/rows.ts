import type { BufferOf } from '@warpdock/core';
import type { Allocations } from './allocations.js';

/** Builds one of the tables that the kernels take. A batch has thousands of rows, which as objects would keep the collector busy. */
export class Rows {
  length = 0;
  #cells: Float64Array;

  constructor(
    private readonly width: number,
    room = 16,
  ) {
    this.#cells = new Float64Array(room * width);
  }

  add(row: readonly number[]): void {
    const at = this.length++ * this.width;
    if (at === this.#cells.length) {
      const cells = new Float64Array(2 * at + this.width);
      cells.set(this.#cells);
      this.#cells = cells;
    }
    for (let column = 0; column < this.width; column++) this.#cells[at + column] = row[column] as number;
  }

  at(index: number): Float64Array {
    return this.#cells.subarray(index * this.width, (index + 1) * this.width);
  }

  upload(memory: Allocations): BufferOf<'float64'> {
    return memory.upload(this.#cells.subarray(0, this.length * this.width), 'float64', [
      this.length,
      this.width,
    ]);
  }
}
