// The error codes that the docs list, and ways of calling that must go on compiling.
import type { BufferOf, Context, DeviceBuffer, ErrorCode, Scalar } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { is } from './is.js';

export const codes: ErrorCode[] = [
  'ERR_ARGUMENT',
  'ERR_DTYPE',
  'ERR_SHAPE',
  'ERR_RANGE',
  'ERR_OVERLAP',
  'ERR_DISPOSED',
  'ERR_CONTEXT_MISMATCH',
  'ERR_POINTER',
  'ERR_OUT_OF_MEMORY',
  'ERR_NO_DEVICE',
  'ERR_DRIVER',
  'ERR_CONTEXT_LOST',
  'ERR_COMPILE',
  'ERR_KERNEL_LOAD',
  'ERR_KERNEL',
  'ERR_CAPTURE',
  'ERR_UNSUPPORTED',
  'ERR_FILE',
];

declare const f32: DeviceBuffer<'float32'>;

is<DeviceBuffer<'float32'>>()(add<'float32'>(f32, 1));

// Arguments that are untyped, generic or of several dtypes.
type Float = 'float32' | 'float64';
const untyped = JSON.parse('null');
declare const float: DeviceBuffer<Float>;

export const inferred: DeviceBuffer<'float32'> = add(untyped, 1);
add(1, untyped);
is<DeviceBuffer<Float>>()(add(float, float));
is<DeviceBuffer<Float>>()(add(1, float));
export const twice = <D extends Float>(x: DeviceBuffer<D>) => add(add(x, x), add(1, x));
export const shift = <D extends Float>(x: BufferOf<D>, by: Scalar<D>): DeviceBuffer<D> => add(by, x);
export const asCallback: (a: number, b: DeviceBuffer<'float32'>) => DeviceBuffer<'float32'> = add;
export const lengthOfFirst = (...args: Parameters<typeof add>): number => args[0].length;

// A scope may return the promise of a read, and anything untyped or generic.
declare const ctx: Context;

is<Promise<Float32Array>>()(ctx.scope(() => f32.read()));
is<Promise<[Float32Array, number]>>()(ctx.scope(() => Promise.all([f32.read(), f32.item()])));
is<Promise<void>>()(ctx.scope(() => ctx.synchronize()));
ctx.scope(() => Promise.resolve(untyped));
export const scoped = <T>(fn: () => T): T => ctx.scope(fn);
export const scopedPromise = <T>(fn: () => Promise<T>): Promise<T> => ctx.scope(fn);
