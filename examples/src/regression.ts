// node examples/dist/regression.js TABLE TARGET PREDICTOR...: fits one column as a constant plus multiples of the others.
// The package vega-datasets has a table to try, cars.json, which comes from the StatLib Datasets Archive:
// node examples/dist/regression.js cars.json Miles_per_Gallon Weight_in_lbs Horsepower
import { createContext } from '@warpdock/core';
import { readArray } from '@warpdock/io';
import { matmul } from '@warpdock/kernels-linalg';
import { isFinite as isFiniteElement, subtract } from '@warpdock/kernels-math';
import { concat, slice } from '@warpdock/kernels-shape';
import { leastSquares } from '@warpdock/kernels-solve';
import { min, variance } from '@warpdock/kernels-stats';
import { filter } from '@warpdock/kernels-table';
import { fill } from '@warpdock/kernels-zero';

const [input, target, ...predictors] = process.argv.slice(2);
if (!input || !target || predictors.length === 0)
  throw new Error('Name a table, the column to fit, and the columns to fit it with.');

const ctx = createContext();
await ctx.scopeAsync(async () => {
  // A null is read as NaN, and one NaN would spoil the whole fit, so only the complete rows are kept.
  const table = await readArray(ctx, input, {
    dtype: 'float64',
    columns: [target, ...predictors],
    missing: Number.NaN,
  });
  const { values: complete } = await filter(table, min(isFiniteElement(table), { axis: 1 })).trimmed();
  const [rows = 0] = complete.shape;

  const observed = slice(complete, { axis: 1, end: 1 });
  const ones = fill(ctx.empty('float64', [rows, 1]), 1);
  const terms = concat([ones, slice(complete, { axis: 1, begin: 1 })], { axis: 1 });
  const coefficients = leastSquares(terms, observed);
  const residuals = subtract(observed, matmul(terms, coefficients));

  const fitted = await coefficients.read();
  if (fitted.some(Number.isNaN))
    throw new Error('One of the predictors is constant, or follows from the others. Leave it out.');
  for (const [index, name] of ['Constant', ...predictors].entries())
    console.log(`${name}: ${fitted[index]?.toPrecision(6)}`);
  const explained = 1 - (await variance(residuals).item()) / (await variance(observed).item());
  console.log(`R² is ${explained.toFixed(4)}, on ${rows} of ${table.shape[0]} rows.`);
});
