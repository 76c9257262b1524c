import type { BufferOf, Context, DType, Shape } from '@warpdock/core';

type Buffer = BufferOf<DType>;

/** The buffers of a read that is under way. Disposing of it frees all that haven't been handed out. */
export class Allocations {
  readonly #buffers = new Set<Buffer>();

  constructor(private readonly context: Context) {}

  empty(dtype: DType, shape: Shape): Buffer {
    const buffer = this.context.empty(dtype, shape);
    this.#buffers.add(buffer);
    return buffer;
  }

  handOut(buffer: Buffer): void {
    this.#buffers.delete(buffer);
  }

  dispose(): void {
    for (const buffer of this.#buffers) buffer.dispose();
    this.#buffers.clear();
  }
}
