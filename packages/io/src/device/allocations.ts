import type { BufferOf, Context, DType, Shape, StreamOptions } from '@warpdock/core';
import { registerOwner, viewBytes } from '@warpdock/core/extend';

/** The buffers of work that is under way. They belong to no scope, since the caller's may end in the meantime. */
export class Allocations implements Disposable {
  /** The options for a call that is part of this work. */
  readonly on: StreamOptions;
  readonly #held = new Set<Disposable>();

  /** With a stream of its own, the work may overlap other work. */
  constructor(
    readonly context: Context,
    hasStream = false,
  ) {
    this.on = { stream: hasStream ? this.hold(context.createStream()) : undefined };
  }

  hold<T extends Disposable>(value: T): T {
    this.#held.add(this.context.keep(value));
    return value;
  }

  /** For a part of the same work in another context. It is freed with this. */
  beside(context: Context): Allocations {
    const other = new Allocations(context, true);
    this.#held.add(other);
    return other;
  }

  /** For the result of a kernel with several outputs. */
  holdEach<T extends object>(outputs: T): T {
    for (const buffer of Object.values(outputs)) if (typeof buffer === 'object') this.hold(buffer);
    return outputs;
  }

  empty<D extends DType>(dtype: D, shape: Shape | number): BufferOf<D> {
    return this.hold(this.context.empty(dtype, shape, this.on) as BufferOf<DType> as BufferOf<D>);
  }

  /** Uploads the bytes of an array as they are. */
  upload<D extends DType>(values: ArrayBufferView, dtype: D, shape: Shape | number): BufferOf<D> {
    const buffer = this.empty(dtype, shape);
    viewBytes(buffer).write(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), this.on);
    return buffer;
  }

  /** Uploads one of the tables that the kernels take. */
  table(rows: readonly (readonly number[])[], width: number): BufferOf<'float64'> {
    const cells = new Float64Array(rows.length * width);
    for (let row = 0; row < rows.length; row++) cells.set(rows[row] as number[], row * width);
    return this.upload(cells, 'float64', [rows.length, width]);
  }

  /** Waits for a few counts or positions. */
  async numbers(buffer: BufferOf<DType>): Promise<number[]> {
    return Array.from<number | bigint, number>(await this.hold(buffer).read(this.on), Number);
  }

  free(value: Disposable | undefined): void {
    if (value && this.#held.delete(value)) value[Symbol.dispose]();
  }

  /** Gives a buffer's memory to the caller's scope. From now on it is `view` that owns it. */
  handOut<B extends BufferOf<DType>>(buffer: BufferOf<DType>, view: B): B {
    this.#held.delete(buffer);
    // A scope passes on what it returns, and makes a view the owner if only that is returned.
    return this.context.scope(() => {
      registerOwner(this.context, { [Symbol.dispose]() {} }).add(buffer);
      return view as BufferOf<DType>;
    }) as B;
  }

  [Symbol.dispose](): void {
    for (const value of this.#held) value[Symbol.dispose]();
    this.#held.clear();
  }
}
