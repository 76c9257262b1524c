import type { DeviceBuffer } from '@warpdock/core';
import { matmul } from '@warpdock/kernels-linalg';
import { where } from '@warpdock/kernels-math';
import { concat } from '@warpdock/kernels-shape';
import { gather, topk } from '@warpdock/kernels-sort';
import { quantile } from '@warpdock/kernels-stats';
import { sum } from '@warpdock/kernels-sum';
import { filter, groupBy } from '@warpdock/kernels-table';
import { is } from './is.js';

declare const mask: DeviceBuffer<'bool'>, i32: DeviceBuffer<'int32'>, i64: DeviceBuffer<'int64'>;
declare const f16: DeviceBuffer<'float16'>, f32: DeviceBuffer<'float32'>;

is<DeviceBuffer<'uint8'>>()(where(mask, 1, 0, { dtype: 'uint8' }));
is<DeviceBuffer<'float32'>>()(where(mask, 1, 0, { out: f32 }));
is<DeviceBuffer<'float32'>>()(where(mask, 1, f32, { out: f32 }));
// @ts-expect-error: nothing gives the dtype
where(mask, 1, 0);

is<DeviceBuffer<'float16'>>()(matmul(f16, f16, { transposeA: true }));
is<DeviceBuffer<'float32'>>()(gather(concat([f32, f32]), i32));
is<DeviceBuffer<'int64'>>()(sum(i32, { axis: 0, keepDims: true, skipNaN: true }));
is<DeviceBuffer<'float64'>>()(quantile(i32, { q: 0.5 }));
is<DeviceBuffer<'float32'>>()(quantile(f16, { q: [0.5] }));
// @ts-expect-error: there is no product of integers
matmul(i32, i32);

is<DeviceBuffer<'float16'>>()(filter(f16, mask, { out: filter(f16, mask).padded }).padded.values);
is<DeviceBuffer<'int64'>>()(gather(i64, i32, { fill: -1n }));
// @ts-expect-error: floats take no bigint
gather(f32, i32, { fill: -1n });
is<DeviceBuffer<'int32'>>()(groupBy(i32, f16).keys);
is<DeviceBuffer<'float32'>>()(groupBy(i32, f16).values);
is<DeviceBuffer<'float64'>>()(groupBy(f32, i32, { op: 'mean' }).values);
is<DeviceBuffer<'int32'>>()(groupBy(f32, i32, { op: 'min' }).values);
is<DeviceBuffer<'int64'>>()(groupBy(f32, f16, { op: 'count', out: { keys: f32, values: i64 } }).values);
is<DeviceBuffer<'float16'>>()((await filter(f16, mask).trimmed()).values);
// @ts-expect-error: it has no count
topk(f32, { k: 1 }).trimmed();
// @ts-expect-error: there is no such op
groupBy(i32, f32, { op: 'median' });
