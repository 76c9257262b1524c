// node examples/dist/principal-components.js INPUT [COUNT] [COLUMNS]: the directions in which a table varies most.
import { createContext } from '@warpdock/core';
import { readArray } from '@warpdock/io';
import { matmul } from '@warpdock/kernels-linalg';
import { divide, subtract } from '@warpdock/kernels-math';
import { transpose } from '@warpdock/kernels-shape';
import { eigh } from '@warpdock/kernels-solve';
import { mean } from '@warpdock/kernels-stats';
import { sum } from '@warpdock/kernels-sum';

const [input, count = '2', columns] = process.argv.slice(2);
if (!input) throw new Error('Name an input file.');

const ctx = createContext();
using table = await readArray(ctx, input, { dtype: 'float64', columns });
const { shares, components } = ctx.scope(() => {
  const centred = subtract(table, mean(table, { axis: 0 }));
  const { values, vectors } = eigh(matmul(centred, centred, { transposeA: true }));
  return { shares: divide(values, sum(values)), components: transpose(vectors) };
});

// The eigenvalues ascend, so the principal components are the last ones.
const largest = (await shares.read()).toReversed().subarray(0, Number(count));
if (largest.some(Number.isNaN)) throw new Error(`${input} has missing or infinite values, or doesn't vary.`);
const directions = ((await components.toArray()) as number[][]).toReversed();
for (const [index, share] of largest.entries()) {
  const direction = directions[index]?.map((value) => value.toFixed(3)).join(', ');
  console.log(`${(100 * share).toFixed(2)}% of the variance, along ${direction}`);
}
