// node examples/dist/delays.js FLIGHTS OUTPUT: the mean delay at each airport, from a table with the columns origin and delay.
// Either file may be Parquet, Arrow, CSV or JSON Lines. The package vega-datasets has such a table, flights-3m.parquet.
import { createContext } from '@warpdock/core';
import { readTable, writeTable } from '@warpdock/io';
import { groupBy } from '@warpdock/kernels-table';

const [flights, output] = process.argv.slice(2);
if (!flights || !output) throw new Error('Name a table of flights, and a file to write.');

const ctx = createContext();
await ctx.scopeAsync(async () => {
  // Among floats a missing delay is NaN, which the mean can skip.
  const table = await readTable(ctx, flights, { columns: ['origin', 'delay'], dtypes: { delay: 'float64' } });
  const { origin, delay } = table.columns;
  if (!origin || !delay) throw new Error('The columns must be called origin and delay, in lower case.');
  const means = await groupBy(origin.values, delay.values, { op: 'mean', skipNaN: true }).trimmed();
  await writeTable(output, { origin: { values: means.keys, labels: origin.labels }, delay: means.values });
  console.log(`${table.rows} flights from ${means.keys.length} airports, on ${ctx.device.name}`);
});
