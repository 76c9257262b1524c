import type { Context, DeviceBuffer, DType, Shape } from '@warpdock/core';
import { Parts } from '../parts.js';
import { type CellParser, cellParser } from './cell.js';

const VALUES_PER_PART = 1 << 18;

/** Takes parsed values one by one, and moves them to the device as they come. */
export class ValueSink {
  readonly parse: CellParser;
  readonly #context: Context;
  readonly #parts = new Parts();
  readonly #pending: Float64Array | BigInt64Array | BigUint64Array;
  #count = 0;

  constructor(
    context: Context,
    readonly dtype: DType,
  ) {
    this.#context = context;
    this.parse = cellParser(dtype);
    const Pending = dtype === 'int64' ? BigInt64Array : dtype === 'uint64' ? BigUint64Array : Float64Array;
    this.#pending = new Pending(VALUES_PER_PART);
  }

  push(value: number | bigint): void {
    this.#pending[this.#count++] = value;
    if (this.#count === VALUES_PER_PART) this.#flush();
  }

  finish(shape: Shape): DeviceBuffer {
    this.#flush();
    return this.#parts.join(this.#context, this.dtype, shape);
  }

  dispose(): void {
    this.#parts.dispose();
  }

  #flush(): void {
    this.#parts.add(this.#context.from(this.#pending.subarray(0, this.#count), { dtype: this.dtype }));
    this.#count = 0;
  }
}
