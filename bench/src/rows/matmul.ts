import type { BufferOf, Context } from '@warpdock/core';
import { matmul } from '@warpdock/kernels-linalg';
import { cast, multiply } from '@warpdock/kernels-math';
import { normal } from '@warpdock/kernels-random';
import { slice } from '@warpdock/kernels-shape';
import { sum } from '@warpdock/kernels-sum';
import type { Row } from '../row.js';

type Float = 'float16' | 'float32' | 'float64';

/** A shape is written as 3x4, with a T after it if it is transposed. `same` is the left factor's own memory. */
type Product = readonly [
  title: string,
  dtype: Float,
  a: string,
  b: string,
  calls: number,
  ownTarget?: number,
];

const PRODUCTS: readonly Product[] = [
  ['float16, 8,192³', 'float16', '8192x8192', '8192x8192', 20, 0.55],
  ['float32, 8,192³', 'float32', '8192x8192', '8192x8192', 3, 0.75],
  ['float16, 1M × 768 by 768 × 64', 'float16', '1000000x768', '768x64', 30, 0.9],
  ['float16, XᵀX of 1M × 768', 'float16', '1000000x768T', 'same', 20, 0.5],
  ['float16, 4,097 × 4,099 by 4,099 × 4,095', 'float16', '4097x4099', '4099x4095', 20],
  ['float16, 32 × 4,096 by 4,096 × 32,000', 'float16', '32x4096', '4096x32000', 100],
  ['float16, 256 products of 512 × 64 by 64 × 512', 'float16', '256x512x64', '256x512x64T', 100],
  ['float32, 1,000³', 'float32', '1000x1000', '1000x1000', 100],
  ['float32, 1M × 101 by 101 × 10', 'float32', '1000000x101', '101x10', 50],
  ['float32, 300,000 × 768 by one column', 'float32', '300000x768', '768x1', 50],
  ['float32, 40M × 3 by 3 × 3', 'float32', '40000000x3', '3x3', 5],
  ['float32, XᵀX of 2M × 64', 'float32', '2000000x64T', 'same', 20],
  ['float32, 50,000 products of 32³', 'float32', '50000x32x32', '50000x32x32', 20],
  ['float64, 4,096³', 'float64', '4096x4096', '4096x4096', 5],
];

function randomFactor(ctx: Context, dtype: Float, text: string, seed: number): BufferOf<Float> {
  const shape = text.replace('T', '').split('x').map(Number);
  // Small enough that a million squares fit in float16.
  return ctx.scope(() => cast(multiply(normal(ctx.empty('float32', shape), { seed }), 0.125), { to: dtype }));
}

/** One row or column of one matrix, in float64. */
function lineOf(x: BufferOf<Float>, matrix: number, axis: 0 | 1, position: number): BufferOf<'float64'> {
  const own = x.shape.length > 2 ? x.subarray(matrix, matrix + 1).reshape(x.shape.slice(1)) : x;
  return cast(slice(own, { axis, begin: position, end: position + 1 }), { to: 'float64' }).reshape(-1);
}

function rowOf([title, dtype, left, right, calls, ownTarget]: Product, cublas: 'on' | 'off'): Row {
  return {
    id: [cublas === 'on' ? 'cublas' : 'matmul', dtype, left, right].join('-'),
    title,
    target: ownTarget && (cublas === 'on' ? 0.97 : ownTarget),
    calls,
    cublas,
    prepare(ctx) {
      const a = randomFactor(ctx, dtype, left, 1);
      const b = right === 'same' ? a : randomFactor(ctx, dtype, right, 2);
      const options = { transposeA: left.endsWith('T'), transposeB: right.endsWith('T') };
      const out = matmul(a, b, options);
      const [rows, columns] = out.shape.slice(-2) as [number, number];
      // Sixty-four elements spread over the result, against sums in float64.
      const check = (): void => {
        for (let pick = 0; pick < 64; pick++) {
          const at = Math.floor(((out.length - 1) * pick) / 63);
          const [matrix, row, column] = [
            Math.floor(at / columns / rows),
            Math.floor(at / columns) % rows,
            at % columns,
          ];
          ctx.scope(() => {
            const terms = multiply(
              lineOf(a, matrix, options.transposeA ? 1 : 0, row),
              lineOf(b, matrix, options.transposeB ? 0 : 1, column),
            );
            const [actual, wanted] = [
              out
                .reshape(-1)
                .subarray(at, at + 1)
                .itemSync(),
              sum(terms).itemSync(),
            ];
            const error =
              (dtype === 'float16' ? 2 ** -9 : 2 ** -16) * Math.abs(wanted) + 2 ** -26 * (terms.length + 8);
            if (!(Math.abs(actual - wanted) <= error))
              throw new Error(`element ${at} is ${actual}, not ${wanted}`);
          });
        }
      };
      return { run: () => matmul(a, b, { ...options, out }), check };
    },
  };
}

export const MATMUL_ROWS: readonly Row[] = (['on', 'off'] as const).flatMap((cublas) =>
  PRODUCTS.map((product) => rowOf(product, cublas)),
);
