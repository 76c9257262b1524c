import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { here, isReal, resultOf, runRank, sharingOneCard, temporaryFolder } from './support.js';

const python = process.env.WARPDOCK_PYTHON ?? 'python3';
const printMaps = "from cupy.cuda import nccl; nccl.get_version(); print(open('/proc/self/maps').read())";
/** All ranks need the same version of NCCL, and Python's may not be the system's. */
const [library] = (isReal && /\/\S*\/libnccl\.so\S*/.exec(spawnSync(python, ['-c', printMaps]).stdout)) || [];

test.skipIf(!library)('one of three ranks is written in CuPy', async () => {
  const folder = temporaryFolder();
  const scenario = async ({ ctx, joinGroup, idFile, rank, size }) => {
    const group = await joinGroup(ctx, { idFile, rank, size, checkCalls: false, timeout: 30_000 });
    const x = ctx.from(Float32Array.of(rank, 1));
    const results = [await group.allReduce(x), await group.allGather(x)];
    if (rank === 0) await group.send(x, { to: 2 });
    return Promise.all(results.map((result) => result.toArray()));
  };
  const results = await Promise.all([
    ...[0, 1].map((rank) => runRank(scenario, { rank, size: 3, folder, env: { WARPDOCK_NCCL: library } })),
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
