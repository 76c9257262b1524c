// node examples/dist/principal-components.js INPUT [COUNT] [COLUMNS]: the directions in which a table varies most.
import { createContext, type DeviceBuffer } from '@warpdock/core';
import { readArray } from '@warpdock/io';
import { matmul } from '@warpdock/kernels-linalg';
import { abs, divide, maximum, multiply, sign, sqrt, subtract } from '@warpdock/kernels-math';
import { normal } from '@warpdock/kernels-random';
import { concat } from '@warpdock/kernels-shape';
import { gather } from '@warpdock/kernels-sort';
import { argmax, mean } from '@warpdock/kernels-stats';
import { sum } from '@warpdock/kernels-sum';

type Doubles = DeviceBuffer<'float64'>;

const SQUARINGS = 20;
const [input, count = '2', columns] = process.argv.slice(2);
if (!input) throw new Error('Name an input file.');

const ctx = createContext();
const normalised = (x: Doubles): Doubles => divide(x, maximum(sqrt(sum(multiply(x, x))), Number.MIN_VALUE));

/** A high power of a matrix turns any vector towards its first eigenvector. Each squaring doubles the power. */
function firstEigenvector(matrix: Doubles): Doubles {
  let power = normalised(matrix);
  for (let step = 0; step < SQUARINGS; step++) power = normalised(matmul(power, power));
  const vector = normalised(matmul(power, normal(ctx.empty('float64', matrix.shape.slice(1)))));
  // Either sign would do, so the largest element is made positive.
  return multiply(vector, sign(gather(vector, argmax(abs(vector)))));
}

using table = await readArray(ctx, input, { dtype: 'float64', columns });
const { shares, components } = ctx.scope(() => {
  const centred = subtract(table, mean(table, { axis: 0 }));
  const total = sum(multiply(centred, centred));
  let unexplained = matmul(centred, centred, { transposeA: true });
  const found = Array.from({ length: Number(count) }, () => {
    const row = ctx.scope(() => firstEigenvector(unexplained)).reshape([1, -1]);
    const explained = matmul(matmul(row, unexplained), row, { transposeB: true });
    unexplained = subtract(unexplained, multiply(explained, matmul(row, row, { transposeA: true })));
    return { row, share: divide(explained, total) };
  });
  return { shares: concat(found.map(({ share }) => share)), components: concat(found.map(({ row }) => row)) };
});

const directions = (await components.toArray()) as number[][];
for (const [index, share] of (await shares.read()).entries()) {
  const direction = directions[index]?.map((value) => value.toFixed(3)).join(', ');
  console.log(`${(100 * share).toFixed(2)}% of the variance, along ${direction}`);
}
