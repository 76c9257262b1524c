import type { BufferOf, Context, DType, ShapeLike } from '@warpdock/core';
import { type Ownership, registerOwner } from '@warpdock/core/extend';
import { scatter } from '@warpdock/kernels-shape';

/** A store's lasting buffers. They are made during whichever call needs them, and must outlive that caller's scope. */
export class Memory implements Disposable {
  readonly #parts: Ownership;
  readonly #probe: BufferOf<'bool'>;

  constructor(readonly ctx: Context) {
    this.#parts = ctx.scope(() => {
      const parts = registerOwner(ctx, this);
      ctx.keep(this);
      return parts;
    });
    this.#probe = this.empty('bool', 0);
  }

  empty<D extends DType>(dtype: D, shape: ShapeLike): BufferOf<D> {
    return this.#parts.add(this.ctx.empty(dtype, shape) as BufferOf<D>);
  }

  /** A buffer with more rows in place of `buffer`, and with its contents. If there is no room, `buffer` stays. */
  grown<D extends DType>(buffer: BufferOf<D>, rows: number): BufferOf<D> {
    const larger = this.empty(buffer.dtype, buffer.shape.with(0, rows));
    larger.subarray(0, buffer.shape[0]).copyFrom(buffer);
    buffer.dispose();
    return larger;
  }

  /** The same if `buffer` has fewer than `rows`, rounded up to a power of two. */
  atLeast<D extends DType>(buffer: BufferOf<D>, rows: number): BufferOf<D> {
    return rows <= (buffer.shape[0] as number) ? buffer : this.grown(buffer, 2 ** Math.ceil(Math.log2(rows)));
  }

  /** Throws if the context is lost or disposed of. */
  assertUsable(): void {
    this.#probe.subarray();
  }

  [Symbol.dispose](): void {
    this.#parts.dispose();
  }
}

/** Writes each row to its slot in `target`, whose first row is the slot `begin`. Slots outside it are passed over. */
export function writeRows<D extends DType>(
  target: BufferOf<D>,
  begin: number,
  slots: Int32Array,
  rows: BufferOf<D>,
): void {
  const length = target.shape[0] as number;
  const indices = slots.map((slot) => slot - begin);
  if (!indices.some((index) => index >= 0 && index < length)) return;
  const first = indices[0] as number;
  if (indices.every((index, row) => index === first + row)) {
    const [from, to] = [Math.max(first, 0), Math.min(first + indices.length, length)];
    target.subarray(from, to).copyFrom(rows.subarray(from - first, to - first));
  } else {
    using places = target.context.from(indices);
    scatter(target as BufferOf<DType>, places, rows as BufferOf<DType>);
  }
}
