// Objects that a library makes and we only pass back to it, such as a cuFFT plan.
import { type Context, type DeviceBuffer, WarpdockError } from '@warpdock/core';
import { describeValue, mismatch, type Ownership, registerOwner } from '@warpdock/core/extend';
import type { Handle, HandleType } from './declaration.js';

type Destructor = (value: bigint) => void;

export class LibraryHandle implements Handle {
  readonly type: string;
  readonly #value: bigint;
  /**
   * One byte that stands for the handle. Each call writes to it, so calls with one handle never overlap, and core
   * runs the destructor as it would free adopted memory: once, after the last queued use.
   */
  readonly #token: DeviceBuffer;
  readonly #parts: Ownership;
  #isDisposed = false;

  constructor(context: Context, { name }: HandleType, value: bigint, free: Destructor | undefined) {
    this.type = name;
    this.#value = value;
    using byte = context.empty('uint8', 1);
    this.#parts = registerOwner(context, this);
    this.#token = this.#parts.add(
      context.adopt(byte.pointer, 'uint8', 1, { release: releaseOf(value, free) }),
    );
  }

  static check(subject: string, { name }: HandleType, given: unknown): void {
    const isHandle = given instanceof LibraryHandle;
    if (!isHandle || given.type !== name)
      throw mismatch(
        'ERR_ARGUMENT',
        subject,
        `a handle of the type ${name}`,
        isHandle ? `a ${given.type}` : describeValue(given),
      );
    if (given.#isDisposed)
      throw new WarpdockError('ERR_DISPOSED', `${subject}: the handle has been disposed. Make another.`);
  }

  static rawValueOf(handle: LibraryHandle): bigint {
    return handle.#value;
  }

  static tokenOf(handle: LibraryHandle): DeviceBuffer {
    return handle.#token;
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#parts.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** Made outside the class, so that it holds no reference to the handle, which could then never be collected. */
function releaseOf(value: bigint, free: Destructor | undefined): () => void {
  return () => free?.(value);
}
