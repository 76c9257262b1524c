// LAUNCHER node examples/dist/ranks/k-means.js ID_FILE COUNT FILE...: divides the rows of the files into COUNT clusters. The
// points stay on their ranks. Only each cluster's sum and size cross between them, once in each step.
import type { DeviceBuffer } from '@warpdock/core';
import { elementwise } from '@warpdock/jit';
import { notEqual } from '@warpdock/kernels-math';
import { knn } from '@warpdock/kernels-search';
import { scatter } from '@warpdock/kernels-shape';
import { sum } from '@warpdock/kernels-sum';
import { groupBy, unique } from '@warpdock/kernels-table';
import { fill, zero } from '@warpdock/kernels-zero';
import { join, readShare } from './start.js';

const MAX_STEPS = 300;
const [idFile, given, ...files] = process.argv.slice(2);
if (!idFile || !/^[1-9]\d*$/.test(given ?? ''))
  throw new Error('Name an id file, a number of clusters, and the files of points.');
const count = Number(given);

await using group = await join(idFile);
const { context: ctx, rank } = group;
const points = await readShare(group, files);
const [rows = 0, dimension = 0] = points.shape;
if (rank === 0 && rows < count) throw new Error(`The first rank has only ${rows} points.`);

// The first points are the first centres.
const centres = await group.broadcast(
  rank === 0 ? points.subarray(0, count) : ctx.empty('float32', [count, dimension]),
);
const labels = fill(ctx.empty('int64', rows), -1);
/** A centre without points stays where it is. */
const meanOr = elementwise((total, size, old) => (size > 0 ? total / size : old));

/** Gives the clusters' sizes, and whether any point of any rank changed its cluster. */
function step(): Promise<{ sizes: DeviceBuffer<'int64'>; hasMoved: boolean }> {
  return ctx.scopeAsync(async () => {
    const nearest = knn(centres, points, { k: 1, metric: 'l2' }).indices.reshape([rows]);
    const ownMoves = sum(notEqual(nearest, labels));
    labels.copyFrom(nearest);
    const [sums, members] = await Promise.all([
      groupBy(labels, points, { op: 'sum' }).trimmed(),
      unique(labels).trimmed(),
    ]);
    const [totals, sizes, moves] = await Promise.all([
      group.allReduce(scatter(zero(ctx.empty('float32', centres.shape)), sums.keys, sums.values)),
      group.allReduce(scatter(zero(ctx.empty('int64', count)), members.values, members.counts)),
      group.allReduce(ownMoves),
    ]);
    meanOr(totals, sizes.reshape([count, 1]), centres, { out: centres });
    return { sizes, hasMoved: (await moves.item()) > 0n };
  });
}

let [steps, last] = [1, await step()];
for (; last.hasMoved && steps < MAX_STEPS; steps++) {
  last.sizes.dispose();
  last = await step();
}

if (rank === 0) {
  const places = (await centres.toArray()) as number[][];
  for (const [at, size] of (await last.sizes.read()).entries()) {
    const place = places[at]?.slice(0, 8).map((value) => value.toFixed(2));
    console.log(`${size} points around ${place?.join(', ')}${dimension > 8 ? ', …' : ''}`);
  }
  console.log(`It took ${steps} steps.`);
}
