// node examples/dist/k-means.js INPUT COUNT [COLUMNS]: divides the rows of a table into COUNT clusters.
import { createContext, type DeviceBuffer } from '@warpdock/core';
import { readArray } from '@warpdock/io';
import { isFinite as isFiniteElement, minimum, notEqual } from '@warpdock/kernels-math';
import { knn } from '@warpdock/kernels-search';
import { scatter } from '@warpdock/kernels-shape';
import { gather } from '@warpdock/kernels-sort';
import { argmax } from '@warpdock/kernels-stats';
import { sum } from '@warpdock/kernels-sum';
import { groupBy, unique } from '@warpdock/kernels-table';
import { fill } from '@warpdock/kernels-zero';

type Floats = DeviceBuffer<'float32'>;

const MAX_STEPS = 300;
const [input, count, columns] = process.argv.slice(2);
if (!input || !/^[1-9]\d*$/.test(count ?? ''))
  throw new Error('Name an input file and a number of clusters.');

const ctx = createContext();
const table = await readArray(ctx, input, { dtype: 'float32', columns });
const [rows = 0] = table.shape;
if (rows < Number(count)) throw new Error(`${input} has only ${rows} rows.`);
if (Number(await sum(isFiniteElement(table)).item()) < table.length)
  throw new Error(`${input} has missing or infinite values.`);
const points = table.reshape([rows, -1]);

/** The centres are the rows of the search, and the points are its queries. */
const nearestOf = (centres: Floats) => knn(centres, points, { k: 1, metric: 'l2' });

/** The first centre is the first point, and each of the others is the point farthest from those before it. */
function firstCentres(): Floats {
  const centres = points.subarray(0, Number(count)).clone();
  using distances = fill(ctx.empty('float32', [rows, 1]), Infinity);
  for (let next = 1; next < Number(count); next++) {
    ctx.scope(() => {
      minimum(distances, nearestOf(centres.subarray(next - 1, next)).scores, { out: distances });
      centres.subarray(next, next + 1).copyFrom(gather(points, argmax(distances)));
    });
  }
  return centres;
}

const centres = firstCentres();
const labels = fill(ctx.empty('int64', rows), -1);

/** Gives whether any point changed its cluster. A centre without points stays where it is. */
function step(): Promise<boolean> {
  return ctx.scopeAsync(async () => {
    const nearest = nearestOf(centres).indices.reshape([rows]);
    const moved = sum(notEqual(nearest, labels)).item();
    labels.copyFrom(nearest);
    const means = await groupBy(labels, points, { op: 'mean' }).trimmed();
    scatter(centres, means.keys, means.values);
    return (await moved) > 0n;
  });
}

let steps = 1;
while ((await step()) && steps < MAX_STEPS) steps++;

const clusters = await unique(labels).trimmed();
const places = (await gather(centres, clusters.values).toArray()) as number[][];
for (const [at, size] of (await clusters.counts.read()).entries()) {
  const place = places[at]?.slice(0, 8).map((value) => value.toFixed(2));
  console.log(`${size} points around ${place?.join(', ')}${(points.shape[1] as number) > 8 ? ', …' : ''}`);
}
const spread = await sum(nearestOf(centres).scores).item();
console.log(`After ${steps} steps, the squared distances to the centres add up to ${spread.toPrecision(6)}.`);
