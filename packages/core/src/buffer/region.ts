import type { Context } from '../api/objects.js';
import type { DType, DTypeInfo } from '../dtype/dtype.js';
import { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Block } from '../memory/block.js';
import { describeShape, isSameShape, type Shape } from '../shape/shape.js';
import { describeThisCopy, ORIGIN } from './origin.js';
import type { Storage } from './storage.js';

/** A part of a storage, with a dtype and a shape. BufferHandle extends it with the methods that users call. */
export class Region {
  readonly dtype: DType;
  readonly byteLength: number;
  /** These two repeat the shape's length and the storage's block, which are slower to reach in a launch. */
  readonly rank: number;
  readonly block: Block;
  isDisposed = false;

  constructor(
    readonly storage: Storage,
    readonly type: DTypeInfo,
    readonly shape: Shape,
    readonly length: number,
    readonly byteOffset: number,
  ) {
    this.dtype = type.name;
    this.rank = shape.length;
    this.block = storage.block;
    this.byteLength = length * type.size;
  }

  get context(): Context {
    return this.storage.context;
  }

  get isLive(): boolean {
    return !this.isDisposed && !this.storage.isDisposed;
  }

  get [ORIGIN](): string {
    return describeThisCopy();
  }

  get [Symbol.toStringTag](): string {
    return 'DeviceBuffer';
  }

  /**
   * Checks both the buffer and its context. Call it after the last thing that can run the user's code, such as
   * a getter on an argument or a `release` callback during an allocation, and before work is queued.
   */
  assertUsable(subject: string): void {
    this.storage.runtime.assertUsable(subject);
    this.assertLive(subject);
  }

  assertLive(subject: string): void {
    if (this.isDisposed || this.storage.isDisposed) throw disposedBuffer(subject, this);
  }

  /** Whether the two have a byte in common. */
  overlaps(other: Region): boolean {
    if (this.block !== other.block) return false;
    const distance = this.distanceTo(other);
    return this.length > 0 && other.length > 0 && distance < this.byteLength && -distance < other.byteLength;
  }

  isSameMemoryAs(other: Region): boolean {
    return this.distanceTo(other) === 0 && this.length === other.length && this.type.size === other.type.size;
  }

  hasShapeOf(other: Region): boolean {
    if (this.rank !== other.rank || this.length !== other.length) return false;
    return this.rank < 2 || isSameShape(this.shape, other.shape);
  }

  describe(): string {
    return `${this.dtype} ${describeShape(this.shape)}`;
  }

  private distanceTo(other: Region): number {
    return this.block === other.block ? other.byteOffset - this.byteOffset : Infinity;
  }
}

/** This is separate from `assertLive` to keep that method small enough for V8 to inline in a launch. */
function disposedBuffer(subject: string, buffer: Region): WarpdockError {
  return new WarpdockError(
    'ERR_DISPOSED',
    `${subject}: the ${buffer.describe()} buffer has been disposed, or the buffer that it is a view of. ` +
      'To use a buffer after its scope, return it or pass it to ctx.keep().',
  );
}

/** Refuses anything but a usable buffer, and if a context is given, a buffer of any other. */
export function checkBufferOf(
  subject: string,
  value: unknown,
  context: Context | undefined,
  expected?: string,
): Region {
  if (!(value instanceof Region)) throw notABuffer(subject, value, expected);
  if (context && value.storage.context !== context) throw ofAnotherContext(subject, value, context);
  value.assertUsable(subject);
  return value;
}

export function ofAnotherContext(subject: string, buffer: Region, context: Context): WarpdockError {
  const expected = `a buffer of the other inputs' context (on ${context.device.id})`;
  const got = `one of another context (on ${buffer.context.device.id})`;
  return mismatch('ERR_CONTEXT_MISMATCH', subject, expected, got, 'Bring it over with copyFrom().');
}

/** Says why a value that had to be a buffer isn't one. */
export function notABuffer(subject: string, value: unknown, expected = 'a DeviceBuffer'): WarpdockError {
  const origin: unknown =
    typeof value === 'object' && value !== null ? Reflect.get(value, ORIGIN) : undefined;
  if (origin !== undefined) {
    return mismatch(
      'ERR_CONTEXT_MISMATCH',
      subject,
      `a buffer of ${describeThisCopy()}`,
      `one of ${origin}`,
      'Two copies of core are installed: run `npm dedupe` or `pnpm dedupe`.',
    );
  }
  if (Array.isArray(value) && value.some((item) => ORIGIN in Object(item))) {
    const remedy =
      "Pass them one at a time, or first combine them into one buffer, such as with jit's `elementwise`.";
    return mismatch('ERR_ARGUMENT', subject, expected, 'an array of buffers', remedy);
  }
  return mismatch('ERR_ARGUMENT', subject, expected, describeValue(value), adviceOn(value));
}

function adviceOn(value: unknown): string {
  if (typeof value !== 'object' || value === null) return '';
  if (value instanceof Promise) return 'Await it first.';
  if (Array.isArray(value) && value.some((item) => typeof item === 'string'))
    return 'A buffer holds only numbers: give each text a code, and upload the codes with ctx.from().';
  if (ArrayBuffer.isView(value) || Array.isArray(value)) return 'Upload it first, with ctx.from().';
  // A getter isn't run, since that of a kernel's result waits for the device.
  const properties = Object.entries(Object.getOwnPropertyDescriptors(value));
  if (!properties.some(([, property]) => ORIGIN in Object(property.value))) return '';
  const names = properties.filter(
    ([, { enumerable, get, value }]) => enumerable && (get || ORIGIN in Object(value)),
  );
  return `Pass a buffer that is in it: ${names.map(([name]) => `.${name}`).join(' or ')}.`;
}
