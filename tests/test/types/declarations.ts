import type { DeviceBuffer } from '@warpdock/core';
import { defineKernel } from '@warpdock/core/extend';
import { is } from './is.js';

declare const i8: DeviceBuffer<'int8'>;
declare const f32: DeviceBuffer<'float32'>;
declare const mask: DeviceBuffer<'bool'>;

const pick = defineKernel(import.meta.url, {
  name: 'pick',
  summary: 'Has one of everything.',
  dtypes: ['int8', 'float32'],
  inputs: [{ name: 'mask', dtype: 'bool' }, { name: 'x' }],
  options: {
    k: { type: 'integer' },
    axis: { type: 'integer', optional: true },
    mode: { type: 'enum', values: ['near', 'far'], default: 'near' },
    to: { type: 'dtype', values: ['int32', 'float64'], default: 'int32' },
    weights: { type: 'buffer' },
  },
  outputs: { total: { dtype: { int8: 'int64' } }, converted: { dtype: { option: 'to' } } },
  shape({ x }, { k, axis, mode }) {
    is<number | undefined>()(axis);
    is<'near' | 'far'>()(mode);
    return { total: [k], converted: x };
  },
});

is<DeviceBuffer<'int64'>>()(pick(mask, i8, { k: 1 }).total);
is<DeviceBuffer<'float32'>>()(pick(mask, f32, { k: 1, weights: f32, out: { total: f32 } }).total);
is<DeviceBuffer<'int32'>>()(pick(mask, f32, { k: 1 }).converted);
is<DeviceBuffer<'float64'>>()(pick(mask, f32, { k: 1, to: 'float64' }).converted);
pick(mask, f32, { k: 1 }).dispose();

// @ts-expect-error
pick(mask, f32);
// @ts-expect-error
pick(f32, f32, { k: 1 });
// @ts-expect-error
pick(mask, f32, { k: 1, mode: 'mid' });
// @ts-expect-error
pick(mask, f32, { k: 1, weights: i8 });
// @ts-expect-error
pick(mask, i8, { k: 1, out: { total: i8 } });

const mix = defineKernel(import.meta.url, {
  name: 'mix',
  summary: 'Has inputs that broadcast, and a second dtype.',
  dtypes: ['float32'],
  inputs: [
    { name: 'first', kind: 'broadcast' },
    { name: 'second', kind: 'broadcast' },
  ],
  options: { to: { type: 'dtype', values: ['int32', 'float64'], default: 'int32' } },
  outputs: { out: { dtype: { option: 'to' } } },
});

is<DeviceBuffer<'float64'>>()(mix(1, f32, { to: 'float64' }));
is<DeviceBuffer<'int32'>>()(mix(1, f32));

const ported = defineKernel(import.meta.url, {
  name: 'ported',
  summary: 'Has an input with dtypes of its own, a list of buffers and a list of numbers.',
  dtypes: ['float32', 'float64'],
  inputs: [
    { name: 'indices', dtypes: ['int32', 'int64'] },
    { name: 'A', kind: 'list' },
  ],
  options: { axes: { type: 'integers', default: [0] } },
  outputs: { out: {} },
  shape: ({ A, indices }, { axes }) => [A.length, A[0]?.[0] ?? 0, ...indices, ...axes],
  reference: { all: ({ A, indices }) => A.map(({ data }) => data.length + indices.data.length) },
});
declare const positions: DeviceBuffer<'int32'>,
  single: DeviceBuffer<'float32'>,
  double: DeviceBuffer<'float64'>;
is<DeviceBuffer<'float32'>>()(ported(positions, [single, single], { axes: [1, 0] }));
// @ts-expect-error: float64 is not among the input's own dtypes
ported(double, [single]);
// @ts-expect-error: a list is an array
ported(positions, single);
