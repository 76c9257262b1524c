// Each of these would hang a plain NCCL program.
import { expect, test } from 'vitest';
import { failure, runRanks, SHORT_TIMEOUT as timeout } from './support.js';

test('ranks that disagree on a collective are all told, and the group goes on', async () => {
  const results = await runRanks(3, async ({ ctx, join, rank, attempt }) => {
    const group = await join();
    const [x, isOdd] = [ctx.from(Int32Array.of(1, 2)), rank === 2];
    return [
      await attempt(() => group.allReduce(isOdd ? x.subarray(1) : x)),
      await attempt(() => group.allGather(isOdd ? ctx.empty('float32', 2) : x)),
      await attempt(() => group.allReduce(x, { op: isOdd ? 'max' : 'sum' })),
      await attempt(() => group.broadcast(x, { root: isOdd ? 1 : 0 })),
      await (await group.allReduce(x)).toArray(),
    ];
  });
  expect(results[0][0].message).toBe(
    'allReduce on rank 0: rank 2 made another call: expected allReduce by sum of int32 [2], got allReduce by sum of int32 [1].',
  );
  const errors = ['ERR_SHAPE', 'ERR_DTYPE', 'ERR_ARGUMENT', 'ERR_ARGUMENT'].map((code) =>
    failure(code, /another call/),
  );
  expect(results).toEqual(Array(3).fill([...errors, [3, 6]]));
});

test.each([
  ['float32', 4, 'ERR_DTYPE'],
  ['int32', 100_000, 'ERR_SHAPE'],
])('receiving int32 [4] as %s [%i] is an error', async (dtype, length, code) => {
  const results = await runRanks(
    2,
    async ({ ctx, join, rank, attempt, dtype, length }) => {
      const group = await join();
      return attempt(() =>
        rank === 0 ? group.send(ctx.empty('int32', 4), { to: 1 }) : group.receive(dtype, length, { from: 0 }),
      );
    },
    { dtype, length, timeout },
  );
  expect(results[1]).toEqual(failure(code, /got a transfer of int32 \[4\]/));
});

test.each([
  ['dies', true, /another rank/i],
  ['dies', false, /another rank/i],
  ['stalls', true, /did not end within the timeout/],
  ['stalls', false, /did not end within the timeout/],
])(
  'when a rank %s, with checkCalls %s, the others get an error and keep their buffers',
  async (fate, checkCalls, why) => {
    const results = await runRanks(
      3,
      async ({ ctx, join, joinGroup, rank, attempt, fate, checkCalls, fs, folder, waitFor }) => {
        const group = await join({ checkCalls });
        const x = ctx.from(Int32Array.of(rank, 5));
        (await group.allReduce(x)).dispose();
        if (rank === 2) {
          await Promise.all(
            [0, 1].map((other) => waitFor(`${fate === 'dies' ? 'summed' : 'failed'}-${other}`)),
          );
          process.kill(process.pid, 'SIGKILL');
        }
        fs.writeFileSync(`${folder}/summed-${rank}`, '');
        const errors = await Promise.all([
          attempt(() => group.allReduce(x)),
          attempt(() => group.allGather(x)),
        ]);
        fs.writeFileSync(`${folder}/failed-${rank}`, '');
        await group.dispose();
        const survivors = await joinGroup(ctx, { idFile: `${folder}/second-id`, rank, size: 2 });
        return [errors, await x.toArray(), await (await survivors.allReduce(x)).toArray()];
      },
      { fate, checkCalls, timeout },
    );
    const errors = [
      failure('ERR_DRIVER', /another rank/i),
      failure('ERR_DRIVER', /left its group after an error/),
    ];
    expect(results).toEqual([[errors, [0, 5], [1, 10]], [errors, [1, 5], [1, 10]], 'SIGKILL']);
    // The first to give up may be the reason that the other does.
    expect([results[0][0][0], results[1][0][0]]).toContainEqual(failure('ERR_DRIVER', why));
  },
);
