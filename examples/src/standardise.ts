// node examples/dist/standardise.js INPUT OUTPUT [COLUMNS]: gives each column mean 0 and variance 1.
import { createContext } from '@warpdock/core';
import { readArray, writeArray } from '@warpdock/io';
import { divide, equal, sqrt, subtract, where } from '@warpdock/kernels-math';
import { mean, variance } from '@warpdock/kernels-stats';

const [input, output, columns] = process.argv.slice(2);
if (!input || !output) throw new Error('Name an input file and an output file.');

const ctx = createContext();
using table = await readArray(ctx, input, { dtype: 'float64', columns });
using scores = ctx.scope(() => {
  const deviation = sqrt(variance(table, { axis: 0 }));
  // A constant column becomes zeros rather than NaN.
  return divide(subtract(table, mean(table, { axis: 0 })), where(equal(deviation, 0), 1, deviation));
});
await writeArray(output, scores);
