import { chmodSync, chownSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { joinGroup } from '@warpdock/nccl';
import { describe, expect, test } from 'vitest';
import {
  failure,
  runRank,
  runRanks,
  STAND_INS,
  temporaryFolder,
  SHORT_TIMEOUT as timeout,
} from './support.js';

const tryJoining = async ({ ctx, joinGroup, idFile, rank, size, timeout, attempt }) => {
  const x = ctx.from(Int32Array.of(7));
  const outcome = await attempt(() => joinGroup(ctx, { idFile, rank, size, timeout }));
  return (await x.clone().item()) === 7 && outcome;
};

/** A folder with the id file of a rank 0 that was killed while it waited. */
async function folderWithStaleId(size) {
  const folder = temporaryFolder();
  const die = async ({ ctx, joinGroup, idFile, size, waitFor }) => {
    joinGroup(ctx, { idFile, rank: 0, size });
    await waitFor('id');
    process.kill(process.pid, 'SIGKILL');
  };
  expect(await runRank(die, { rank: 0, size, folder })).toBe('SIGKILL');
  return folder;
}

test('an id can be passed by any means', async () => {
  const results = await runRanks(
    2,
    async ({ ctx, createGroupId, joinGroup, rank, size, fs, folder, meet }) => {
      if (rank === 0) fs.writeFileSync(`${folder}/note`, createGroupId());
      await meet('written');
      const group = await joinGroup(ctx, { id: fs.readFileSync(`${folder}/note`, 'utf8'), rank, size });
      return [group.rank, group.size, await (await group.allGather(ctx.from(Int8Array.of(rank)))).toArray()];
    },
  );
  expect(results).toEqual([0, 1].map((rank) => [rank, 2, [[0], [1]]]));
});

test("the id file is the user's alone, is removed afterwards, and can be used again at once", async () => {
  const folder = temporaryFolder();
  const [[mode, sums]] = await runRanks(
    2,
    async ({ ctx, joinGroup, idFile, rank, size, fs, waitFor, meet }) => {
      process.umask(0);
      const joining = rank === 0 && joinGroup(ctx, { idFile, rank, size });
      await waitFor('id');
      const { mode } = fs.statSync(idFile);
      await meet('seen');
      const groups = [await (joining || joinGroup(ctx, { idFile, rank, size }))];
      groups.push(await joinGroup(ctx, { idFile, rank, size }));
      const sums = [];
      for (const group of groups) sums.push(await (await group.allReduce(ctx.from(Int8Array.of(2)))).item());
      return [mode & 0o777, sums];
    },
    { folder },
  );
  expect([mode, sums, readdirSync(folder).filter((name) => /^id(\.|$)/.test(name))]).toEqual([
    0o600,
    [4, 4],
    [],
  ]);
});

test.each([
  ['torchrun', 'RANK', 'WORLD_SIZE'],
  ['Open MPI', 'OMPI_COMM_WORLD_RANK', 'OMPI_COMM_WORLD_SIZE'],
  ['MPICH', 'PMI_RANK', 'PMI_SIZE'],
  ['Slurm', 'SLURM_PROCID', 'SLURM_STEP_NUM_TASKS'],
])('rank and size come from the variables of %s', async (_, rankName, sizeName) => {
  const folder = temporaryFolder();
  const scenario = async ({ ctx, joinGroup, idFile }) => {
    const { rank, size } = await joinGroup(ctx, { idFile });
    return [rank, size];
  };
  const results = [0, 1].map((rank) => {
    // A launcher that srun has started inherits its variables.
    const env = { SLURM_PROCID: '0', SLURM_STEP_NUM_TASKS: '1', [rankName]: `${rank}`, [sizeName]: '2' };
    return runRank(scenario, { rank, folder, env });
  });
  expect(await Promise.all(results)).toEqual([
    [0, 2],
    [1, 2],
  ]);
});

describe('a group that cannot form ends in an error, and the context survives', () => {
  test.each([
    [0, /the group of 2 did not form within the timeout of/],
    [1, /id did not appear within the timeout of/],
  ])('when only rank %i arrives', async (rank, message) => {
    const folder = temporaryFolder();
    expect(await runRank(tryJoining, { rank, size: 2, folder, timeout })).toEqual(
      failure('ERR_DRIVER', message),
    );
    expect(existsSync(join(folder, 'id'))).toBe(false);
  });

  test('when the ranks disagree on the size', async () => {
    const results = await runRanks(
      2,
      async ({ createGroupId, join, rank, attempt, fs, folder, meet }) => {
        const withFile = await attempt(() => join({ size: 2 + rank }));
        if (rank === 0) fs.writeFileSync(`${folder}/note`, createGroupId());
        await meet('written');
        const id = fs.readFileSync(`${folder}/note`, 'utf8');
        return [withFile, await attempt(() => join({ size: 2 + rank, idFile: undefined, id }))];
      },
      { timeout },
    );
    const late = failure('ERR_DRIVER', /the same size|Another rank may have failed/);
    expect(results).toEqual([
      [late, late],
      [failure('ERR_ARGUMENT', /given the size 3, but rank 0 wrote the size 2/), late],
    ]);
  });

  test('when the id file is stale', async () => {
    const outcome = await runRank(tryJoining, {
      rank: 1,
      size: 2,
      folder: await folderWithStaleId(2),
      timeout,
    });
    expect(outcome).toEqual(failure('ERR_DRIVER', /id is left from an earlier job/));
  });
});

test.each([2, 5])('a stale id file for %i ranks does no harm once rank 0 arrives', async (staleSize) => {
  const results = await runRanks(
    2,
    async ({ ctx, joinGroup, idFile, rank, size, meet, sleep }) => {
      await meet('started');
      if (rank === 0) await sleep(1000);
      const group = await joinGroup(ctx, { idFile, rank, size });
      return (await group.allReduce(ctx.from(Int8Array.of(2)))).item();
    },
    { folder: await folderWithStaleId(staleSize) },
  );
  expect(results).toEqual([4, 4]);
});

describe.each([0, 1])('rank %i refuses, and leaves alone, a file', (rank) => {
  const id = `${'ab'.repeat(128)} 2\n`;
  const cases = [
    ['that is not an id file', 'my notes\n', () => {}, /something other than a group id/],
    ['that others can read', id, (path) => chmodSync(path, 0o644), /open to other users/],
    ['of another user', id, (path) => chownSync(path, 1, 1), /belongs to another user/],
  ];
  test.each(cases.slice(0, process.getuid() === 0 ? 3 : 2))('%s', async (_, contents, spoil, message) => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'id'), contents, { mode: 0o600 });
    spoil(join(folder, 'id'));
    expect(await runRank(tryJoining, { rank, size: 2, folder })).toEqual(failure('ERR_FILE', message));
    expect(readFileSync(join(folder, 'id'), 'utf8')).toBe(contents);
  });
});

test.each([
  [
    { WARPDOCK_NCCL: '/nowhere/libnccl.so.2' },
    /could not be loaded from \/nowhere.*Install NCCL 2\.18.*WARPDOCK_NCCL/,
  ],
  [{ WARPDOCK_NCCL: 'libc.so.6' }, /ncclGetVersion.*Install NCCL/],
  [{ STAND_IN_NCCL_VERSION: '21205' }, /only 21205.*Install NCCL 2\.18/],
])('with %j, the error gives the remedy', async (env, message) => {
  const results = await runRanks(
    1,
    async ({ attempt, createGroupId, join }) => [await attempt(createGroupId), await attempt(join)],
    { env: { ...STAND_INS, ...env } },
  );
  expect(results).toEqual([Array(2).fill(failure('ERR_UNSUPPORTED', message))]);
});

test.each([
  [undefined, 'ERR_ARGUMENT', /either id or idFile, got neither/],
  [{ id: 'ab'.repeat(128), idFile: 'id' }, 'ERR_ARGUMENT', /got both/],
  [{ id: 'abc', rank: 0, size: 1 }, 'ERR_ARGUMENT', /the string that createGroupId gave/],
  [{ idFile: 'id' }, 'ERR_ARGUMENT', /torchrun, mpirun or srun/],
  [{ idFile: 'id', rank: 2, size: 2 }, 'ERR_RANGE', /rank: expected a whole number from 0 to 1/],
  [{ idFile: 'id', rank: '0', size: 2 }, 'ERR_ARGUMENT', /rank/],
  [{ idFile: 'id', rank: 0, size: 1, timeout: Infinity }, 'ERR_RANGE', /timeout/],
  [{ idFile: 'id', rank: 0, worldSize: 1 }, 'ERR_ARGUMENT', /worldSize/],
  [{ idFile: 'id', rank: 0, size: 1 }, 'ERR_UNSUPPORTED', /needs an NVIDIA card/],
])('joining with %j on the CPU is refused', async (options, code, message) => {
  await expect(joinGroup(createContext({ device: 'cpu' }), options)).rejects.toEqual(failure(code, message));
});
