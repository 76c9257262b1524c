import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { here, isReal, resultOf, runRank, sharingOneCard, temporaryFolder } from './support.js';

const python = process.env.WARPDOCK_PYTHON ?? 'python3';
const hasCuPy = isReal && spawnSync(python, ['-c', 'import cupy']).status === 0;

test.skipIf(!hasCuPy)('one of three ranks is written in CuPy', async () => {
  const folder = temporaryFolder();
  const scenario = async ({ ctx, joinGroup, idFile, rank, size }) => {
    const group = await joinGroup(ctx, { idFile, rank, size, checkCalls: false, timeout: 60_000 });
    const x = ctx.from(Float32Array.of(rank, 1));
    const results = [await group.allReduce(x), await group.allGather(x)];
    if (rank === 0) await group.send(x, { to: 2 });
    return Promise.all(results.map((result) => result.toArray()));
  };
  const results = await Promise.all([
    ...[0, 1].map((rank) => runRank(scenario, { rank, size: 3, folder })),
    resultOf(python, [here('fixtures/cupy_rank.py'), `${folder}/id`, '2', '3'], sharingOneCard(2)),
  ]);
  const shared = [
    [11, 22.5],
    [
      [0, 1],
      [1, 1],
      [10, 20.5],
    ],
  ];
  expect(results).toEqual([shared, shared, [...shared, [0, 1]]]);
});
