// jit on dtypes, broadcasts and axes that the rows beside the peers don't have.
import { elementwise, grid } from '@warpdock/jit';
import { type Image, squaredDifference, stencil } from '../functions.js';
import type { Table } from '../table.js';
import { type Case, measureLayouts, pair, single } from './layouts.js';

const affine = elementwise((a, b) => a * b + 1);
const squared = elementwise(squaredDifference);
const brighter = elementwise((a, b) => Math.min(a + b, 255), { to: 'uint8' });
const smooth = grid(stencil);
const difference = grid(([i], x) => (x[i + 1] ?? 0) - x[i]);
const transposed = grid(([y, x], image: Image) => image[x]?.[y]);

const sumAlong = (axis: number, ...shape: number[]): Case =>
  pair((a, b) => squared.sum(a, b, { axis }), 'float32', shape);

const CASES: Readonly<Record<string, Case>> = {
  '`a * b + 1`, float16, 2^28': pair(affine, 'float16', [2 ** 28]),
  '`a * b + 1`, float64, 2^26': pair(affine, 'float64', [2 ** 26]),
  '`min(a + b, 255)`, uint8, 2^29': pair(brighter, 'uint8', [2 ** 29]),
  '`a * b + 1`, one input a view at offset 1': pair(
    (a, b) => affine(a.subarray(1), b.subarray(0, -1)),
    'float32',
    [2 ** 27],
  ),
  '`a * b + 1`, 32,768 × 4,096 with a row': pair(affine, 'float32', [32_768, 4096], [4096]),
  '`a * b + 1`, 30,011 × 4,099 with a column': pair(affine, 'float32', [30_011, 4099], [30_011, 1]),
  '`a * b + 1`, 40M × 3 with a row': pair(affine, 'float32', [4e7, 3], [3]),
  '`a * b + 1`, a column of 16,384 with a row': pair(affine, 'float32', [16_384, 1], [16_384]),
  'Sum of squared differences, float16, 2^28': pair(squared.sum, 'float16', [2 ** 28]),
  'Sum of squared differences, float64, 2^26': pair(squared.sum, 'float64', [2 ** 26]),
  'Greatest squared difference, 2^27': pair(squared.max, 'float32', [2 ** 27]),
  'Sum along axis 1 of 150,000 × 768': sumAlong(1, 150_000, 768),
  'Sum along axis 1 of 1M × 101': sumAlong(1, 1e6, 101),
  'Sum along axis 1 of 40M × 3': sumAlong(1, 4e7, 3),
  'Sum along axis 1 of 100 × 1,000,003': sumAlong(1, 100, 1_000_003),
  'Sum along axis 0 of 150,000 × 768': sumAlong(0, 150_000, 768),
  'Sum along axis 0 of 40M × 3': sumAlong(0, 4e7, 3),
  'Sum along axis 0 of 101 × 1,000,003': sumAlong(0, 101, 1_000_003),
  'Sum along axis 1 of 128 × 1,024 × 1,024': sumAlong(1, 128, 1024, 1024),
  'Differences of neighbours, 2^27': single(difference, 'float32', 2 ** 27),
  'Five-point stencil, 10,007 × 12,011': single(smooth, 'float32', 10_007, 12_011),
  'Five-point stencil, float16, 16,384²': single(smooth, 'float16', 16_384, 16_384),
  'Transposing with `grid`, 12,000²': single(transposed, 'float32', 12_000, 12_000),
};

export const JIT_LAYOUTS: Table = { id: 'jit-layouts', measure: () => measureLayouts(CASES) };
