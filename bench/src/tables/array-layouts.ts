// The array kernels on shapes and dtypes that the rows beside the peers don't have.
import type { DeviceBuffer } from '@warpdock/core';
import { concat, slice, transpose } from '@warpdock/kernels-shape';
import { histogram, quantile } from '@warpdock/kernels-stats';
import { add, cumsum, sum } from '@warpdock/kernels-sum';
import type { Table } from '../table.js';
import { type Case, measureLayouts, pair, single } from './layouts.js';

/** The cases choose dtypes at run time, where the kernels' types can't follow. */
const call =
  (kernel: unknown, options = {}) =>
  (...inputs: unknown[]): DeviceBuffer =>
    (kernel as (...args: unknown[]) => DeviceBuffer)(...inputs, options);

const joined = (axis: number) => (a: DeviceBuffer, b: DeviceBuffer) => call(concat, { axis })([a, b]);
const medians = (axis: number) => call(quantile, { q: 0.5, axis });

const CASES: Readonly<Record<string, Case>> = {
  '`add`, 2.6M × 101 with a column': pair(call(add), 'float32', [2_600_000, 101], [2_600_000, 1]),
  '`add`, 80M × 3 with a column': pair(call(add), 'float32', [8e7, 3], [8e7, 1]),
  '`add`, a column of 16,384 with a row': pair(call(add), 'float32', [16_384, 1], [16_384]),
  '`add`, 1,024 × 512 × 512 with 1,024 × 1 × 512': pair(
    call(add),
    'float32',
    [1024, 512, 512],
    [1024, 1, 512],
  ),
  '`add`, 40M × 2 × 3 with 40M × 1 × 3': pair(call(add), 'float32', [4e7, 2, 3], [4e7, 1, 3]),
  '`add`, float16, 512 × 256 × 56 × 56 with 256 × 1 × 1': pair(
    call(add),
    'float16',
    [512, 256, 56, 56],
    [256, 1, 1],
  ),
  '`add`, uint8, 300M × 3 with a column': pair(call(add), 'uint8', [3e8, 3], [3e8, 1]),
  '`transpose`, 16,001 × 16,003': single(call(transpose), 'float32', 16_001, 16_003),
  '`transpose`, 80M × 3': single(call(transpose), 'float32', 8e7, 3),
  '`transpose`, 3 × 80M': single(call(transpose), 'float32', 3, 8e7),
  '`transpose`, float16, 16,384 × 32,768': single(call(transpose), 'float16', 16_384, 32_768),
  '`transpose`, uint8, 32,768²': single(call(transpose), 'uint8', 32_768, 32_768),
  '`transpose` of the first two axes of 8,192 × 8,192 × 3': single(
    call(transpose, { axes: [1, 0, 2] }),
    'float32',
    8192,
    8192,
    3,
  ),
  '`slice`, uint8, all but a column of 1M × 1,001': single(
    call(slice, { axis: 1, begin: 1 }),
    'uint8',
    1e6,
    1001,
  ),
  '`concat`, end to end, of odd lengths': pair(joined(0), 'float32', [2 ** 27 + 1], [2 ** 27 - 1]),
  '`concat`, 1M × 129 beside 1M × 130': pair(joined(1), 'float32', [1e6, 129], [1e6, 130]),
  '`concat`, 80M × 2 beside a column': pair(joined(1), 'float32', [8e7, 2], [8e7, 1]),
  '`cumsum` along axis 1 of 65,536 × 1,024': single(call(cumsum, { axis: 1 }), 'float32', 65_536, 1024),
  '`cumsum` along axis 0 of 65,536 × 1,024': single(call(cumsum, { axis: 0 }), 'float32', 65_536, 1024),
  '`cumsum` along axis 1 of 20M × 3': single(call(cumsum, { axis: 1 }), 'float32', 2e7, 3),
  '`cumsum` along axis 0 of 20M × 3': single(call(cumsum, { axis: 0 }), 'float32', 2e7, 3),
  '`sum` with `skipNaN`, 2^28': single(call(sum, { skipNaN: true }), 'float32', 2 ** 28),
  '`histogram` that finds its range, 2^28': single(call(histogram, { bins: 256 }), 'float32', 2 ** 28),
  'Medians of the columns of 3M × 20': single(medians(0), 'float32', 3e6, 20),
  'Medians of the rows of 65,536 × 1,000': single(medians(1), 'float32', 65_536, 1000),
  'Medians of the rows of 600,000 × 100': single(medians(1), 'float32', 600_000, 100),
};

export const ARRAY_LAYOUTS: Table = { id: 'arrays-layouts', measure: () => measureLayouts(CASES) };
