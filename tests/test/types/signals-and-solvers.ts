import type { DeviceBuffer } from '@warpdock/core';
import { convolve, irfft, rfft, rolling, spectrogram } from '@warpdock/kernels-signal';
import { eigh, leastSquares, solve } from '@warpdock/kernels-solve';
import { add } from '@warpdock/kernels-sum';
import { is } from './is.js';

declare const f16: DeviceBuffer<'float16'>, f32: DeviceBuffer<'float32'>, f64: DeviceBuffer<'float64'>;

is<DeviceBuffer<'float32'>>()(irfft(rfft(f32), { n: 7 }));
is<DeviceBuffer<'float64'>>()(spectrogram(f64, { size: 256, window: 'hamming' }));
is<DeviceBuffer<'float32'>>()(convolve(f32, f32, { mode: 'full', edge: 'reflect' }));
is<DeviceBuffer<'float64'>>()(rolling(f64, { window: 3, op: 'std', ddof: 1 }));
// @ts-expect-error: there is no transform of float16
rfft(f16);
// @ts-expect-error: the window is required
rolling(f32);
// @ts-expect-error: there is no such edge
convolve(f32, f32, { edge: 'constant' });

is<DeviceBuffer<'float64'>>()(leastSquares(f64, f64));
is<DeviceBuffer<'float32'>>()(eigh(f32).values);
is<DeviceBuffer<'float32'>>()(eigh(f32).vectors);
// @ts-expect-error: the dtypes differ
solve(f32, f64);

is<Promise<void>>()(solve.prepare(f32, f32));
is<Promise<void>>()(rolling.prepare(f32, { window: 3 }));
is<Promise<void>>()(add.prepare(f16, 1));
// @ts-expect-error: the dtypes differ
solve.prepare(f32, f64);
// @ts-expect-error: the window is required
rolling.prepare(f32);
