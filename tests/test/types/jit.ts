import type { Context, DeviceBuffer } from '@warpdock/core';
import { elementwise, erf, grid } from '@warpdock/jit';
import { is } from './is.js';

declare const ctx: Context;
declare const f16: DeviceBuffer<'float16'>, f32: DeviceBuffer<'float32'>, f64: DeviceBuffer<'float64'>;
declare const i32: DeviceBuffer<'int32'>, u64: DeviceBuffer<'uint64'>;

// The parameters need no annotations.
const formula = elementwise((a, b) => a * b + erf(a));
is<DeviceBuffer<'float32'>>()(formula(f32, 2));
is<DeviceBuffer<'float32'>>()(formula(f16, f32, { out: f32, stream: ctx.createStream() }));
is<DeviceBuffer<'float64'>>()(formula(f32, f64));
is<DeviceBuffer<'float64'>>()(formula(i32, 1n));
is<DeviceBuffer<'float16'>>()(formula(i32, f16));
is<DeviceBuffer<'float32'>>()(formula.sum(f16, f16, { axis: 1, keepDims: true }));
is<DeviceBuffer<'float16'>>()(formula.max(f16, 1));
is<Promise<void>>()(formula.prepare(f32, 1));

const isAbove = elementwise((a, limit) => a > limit);
is<DeviceBuffer<'bool'>>()(isAbove(f32, 0));
is<DeviceBuffer<'int64'>>()(isAbove.sum(f32, 0));
is<DeviceBuffer<'uint8'>>()(elementwise((a) => a, { to: 'uint8' })(f32));
is<DeviceBuffer<'float32'>>()(elementwise('(a, b) => a + b')(f32, 1));

is<DeviceBuffer<'int64' | 'uint64'>>()(elementwise((z: bigint) => z >> 32n)(u64));
is<DeviceBuffer<'uint64'>>()(elementwise((z: bigint) => z >> 32n, { to: 'uint64' })(u64));
is<DeviceBuffer<'float64' | 'int64' | 'uint64'>>()(formula(u64, 2));
is<DeviceBuffer<'float32'>>()(elementwise((a) => a / 3, { precision: 'float32' })(i32));
is<DeviceBuffer<'float32'>>()(elementwise((a) => a / 3, { precision: 'float64' })(f32));

const parts = elementwise((a) => ({ whole: Math.floor(a), rest: a % 1, isOdd: a % 2 === 1 }), {
  to: { whole: 'int32' },
})(f32);
is<DeviceBuffer<'int32'>>()(parts.whole);
is<DeviceBuffer<'float32'>>()(parts.rest);
is<DeviceBuffer<'bool'>>()(parts.isOdd);
parts.dispose();

const blur = grid(([y, x], image, radius) => {
  let total = 0;
  for (let d = -radius; d <= radius; d++) total += image[y][x + d] ?? 0;
  return total / (2 * radius + 1);
});
is<DeviceBuffer<'float32'>>()(blur(f32, 2, { shape: [2, 2] }));
is<DeviceBuffer<'float64'>>()(grid(([i]) => i)({ shape: 3, context: ctx }));

// @ts-expect-error: an argument is missing
formula(f32);
// @ts-expect-error: text is no argument
formula(f32, '2');
// @ts-expect-error: the result is float32
formula(f32, 2, { out: f64 });
// @ts-expect-error: only a reduction has an axis
formula(f32, 2, { axis: 0 });
// @ts-expect-error: a kernel can't return text
elementwise((a) => `${a}`);
