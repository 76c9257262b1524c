import { createContext, type DeviceBuffer, type NestedNumbers } from '@warpdock/core';
import { where } from '@warpdock/kernels-math';
import { knn } from '@warpdock/kernels-search';
import { gather, topk } from '@warpdock/kernels-sort';
import { add } from '@warpdock/kernels-sum';
import { fill, zero } from '@warpdock/kernels-zero';
import { is } from './is.js';

using ctx = createContext();
using f32 = ctx.from(new Float32Array(1));
const f64 = ctx.empty('float64', 1);
const i64 = ctx.from([1], { dtype: 'int64' });

is<DeviceBuffer<'float32'>>()(f32);
is<DeviceBuffer<'float32'>>()(add(f32, f32, { out: f32 }));
is<DeviceBuffer<'float64'>>()(add(1, f64));
is<DeviceBuffer<'int64'>>()(add(i64, 1n));
is<DeviceBuffer<'bool'>>()(fill(ctx.empty('bool', 1), true));
is<DeviceBuffer<'float32'>>()(ctx.scope(() => zero(f32.subarray(1))));
is<Promise<bigint>>()(i64.item());
is<Float32Array>()(ctx.empty('float16', 1).readSync());
is<DeviceBuffer<'int8'>>()(ctx.from([[1], [2]], { dtype: 'int8' }));
is<DeviceBuffer<'float32'>>()(ctx.from([new Float32Array(1), new Float32Array(1)]));
is<Promise<NestedNumbers>>()(i64.toArray());
is<Promise<DeviceBuffer<'float32'>>>()(ctx.scopeAsync(async () => add(f32, await f32.item())));

declare const any: DeviceBuffer;
if (any.dtype === 'uint64') is<BigUint64Array>()(any.readSync());
is<DeviceBuffer>()(zero(any));

// @ts-expect-error
add(f32, f64);
// @ts-expect-error
add(f32, f32, { out: f64 });
// @ts-expect-error
add(f32, 1n);
// @ts-expect-error
add(1, 2);
// @ts-expect-error
add(ctx.empty('bool', 1), 1);
// @ts-expect-error
fill(f32, 1n);
// @ts-expect-error
zero(f32, { out: f32 });
// @ts-expect-error
f32.write(new Float64Array(1));
// @ts-expect-error
f32.copyFrom(f64);
// @ts-expect-error
ctx.from([1, 2]);
// @ts-expect-error
ctx.from([[1], [2]]);
// @ts-expect-error
where(true, f32, f64);
// @ts-expect-error
export const wrong: (a: string) => unknown = add;

const { indices, scores } = knn(ctx.empty('float16', [2, 2]), ctx.empty('float16', 2), {
  k: 1,
  metric: 'l2',
});
is<DeviceBuffer<'int64'>>()(indices);
is<DeviceBuffer<'float32'>>()(scores);
is<DeviceBuffer<'float64'>>()(gather(f64, topk(f32, { k: 1 }).indices));
// @ts-expect-error
knn(f64, f64, { k: 1 });
// @ts-expect-error
knn(f32, f32, { k: 1, mask: f32 });
// @ts-expect-error
topk(f32);
