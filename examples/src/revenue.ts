// node examples/dist/revenue.js ORDERS CUSTOMERS: the revenue of each region, from the orders that weren't returned.
// ORDERS has the columns customer, amount and returned, and CUSTOMERS has id and region. In SQL it would be:
//   SELECT region, SUM(amount) FROM orders JOIN customers ON customer = id WHERE returned = 0 GROUP BY region
import { type BufferOf, createContext, type DType } from '@warpdock/core';
import { readArray } from '@warpdock/io';
import { and, greaterEqual, not } from '@warpdock/kernels-math';
import { gather } from '@warpdock/kernels-sort';
import { filter, groupBy, lookup } from '@warpdock/kernels-table';

const [orders, customers] = process.argv.slice(2);
if (!orders || !customers) throw new Error('Name a file of orders and a file of customers.');

const ctx = createContext();
const column = async <D extends DType>(file: string, name: string, dtype: D) =>
  (await readArray(ctx, file, { columns: name, dtype })).reshape(-1) as BufferOf<D>;

using revenue = await ctx.scopeAsync(async () => {
  const rows = lookup(await column(customers, 'id', 'int64'), await column(orders, 'customer', 'int64'));
  const isWanted = and(greaterEqual(rows, 0), not(await column(orders, 'returned', 'bool')));
  // Orders of unknown customers are dropped before the gather, so that none of them gets a region.
  const regions = gather(await column(customers, 'region', 'int32'), filter(rows, isWanted).values);
  const amounts = filter(await column(orders, 'amount', 'float64'), isWanted).values;
  return groupBy(regions, amounts, { op: 'sum' });
});

const [regions, totals] = [await revenue.keys.read(), await revenue.values.read()];
for (const [index, region] of regions.entries())
  console.log(`Region ${region}: ${totals[index]?.toFixed(2)}`);
