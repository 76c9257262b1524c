// A rank that ends without leaving in order can cut off data that the others still need.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { runRanks, STAND_INS, temporaryFolder } from './support.js';

/** The ranks that the stand-in saw leave in order. */
const finalizedIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => basename(path))
    .filter((name) => name.startsWith('finalized-'))
    .sort();

async function sendAndEnd({ ctx, fs, join, rank, ending }) {
  const group = await join();
  const length = 2 ** 20;
  if (rank === 1) return [...new Set(await (await group.receive('int32', [length], { from: 0 })).read())];
  await group.send(ctx.from(new Int32Array(length).fill(7)), { to: 1 });
  if (ending === 'has nothing left to do') return 'sent';
  if (ending === 'exits while it disposes of the group') void group.dispose();
  fs.writeSync(1, '"sent"\n');
  process.exit();
}

test.each(['has nothing left to do', 'exits', 'exits while it disposes of the group'])(
  'a rank that %s leaves in order',
  async (ending) => {
    const folder = temporaryFolder();
    expect(await runRanks(2, sendAndEnd, { folder, ending, env: STAND_INS })).toEqual(['sent', [7]]);
    expect(finalizedIn(folder)).toEqual(['finalized-0', 'finalized-1']);
  },
);

test('what was sent just before process.exit() arrives', async () => {
  expect(await runRanks(2, sendAndEnd, { ending: 'exits' })).toEqual(['sent', [7]]);
});
