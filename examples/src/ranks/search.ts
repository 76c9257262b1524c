// LAUNCHER node examples/dist/ranks/search.js ID_FILE K QUERIES FILE...: finds each query's K nearest rows of the files, by
// cosine. Each rank searches its own rows, and the best of all rows are among the best of each rank.
import { readArray } from '@warpdock/io';
import { grid } from '@warpdock/jit';
import { knn } from '@warpdock/kernels-search';
import { transpose } from '@warpdock/kernels-shape';
import { topk } from '@warpdock/kernels-sort';
import { join, readShare } from './start.js';

const [idFile, count, queriesFile, ...files] = process.argv.slice(2);
if (!idFile || !queriesFile || !/^[1-9]\d*$/.test(count ?? ''))
  throw new Error('Name an id file, a number of rows, a file of queries, and the files to search.');
const k = Number(count);

await using group = await join(idFile);
const { context: ctx, rank, size } = group;
const vectors = await readShare(group, files);
const queries = await readArray(ctx, queriesFile, { dtype: 'float32' });

const own = knn(vectors, queries, { k, metric: 'cosine' });
const [indices, scores, rowCounts] = await Promise.all([
  group.allGather(own.indices),
  group.allGather(own.scores),
  group.allGather(ctx.from([vectors.shape[0] as number], { dtype: 'int64' })),
]);

/** A place counts through the k results of every rank. A rank's rows are numbered after those of the ranks before it. */
const rowsAt = grid(
  ([query, position], places, indices, rowCounts, k) => {
    const owner = Math.floor(places[query][position] / k);
    let row = indices[owner][query][places[query][position] % k];
    if (row < 0) return row;
    for (let earlier = 0; earlier < owner; earlier++) row += rowCounts[earlier][0];
    return row;
  },
  { to: 'int64' },
);

if (rank === 0) {
  const best = topk(transpose(scores, { axes: [1, 0, 2] }).reshape([-1, size * k]), { k });
  for (const rows of (await rowsAt(best.indices, indices, rowCounts, k).toArray()) as number[][])
    console.log(rows.join());
}
