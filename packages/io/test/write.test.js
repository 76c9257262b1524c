import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { writeArray } from '@warpdock/io';
import { expect, test } from 'vitest';
import { ctx, failure, folder } from './support.js';

function existingFile() {
  const home = mkdtempSync(join(folder, 'out-'));
  writeFileSync(join(home, 'out.csv'), 'old');
  return [home, join(home, 'out.csv')];
}

test('a failure half-way leaves the old file, and nothing else', async () => {
  const [home, path] = existingFile();
  const buffer = ctx.from(new Int8Array(200_000));
  await expect(writeArray(path, buffer, { onProgress: () => buffer.dispose() })).rejects.toEqual(
    failure('ERR_DISPOSED'),
  );
  await expect(writeArray(path, ctx.empty('int8', [1, 1, 1]))).rejects.toEqual(
    failure('ERR_SHAPE', /\.npy or \.json/),
  );
  expect([readdirSync(home), readFileSync(path, 'utf8')]).toEqual([['out.csv'], 'old']);
});

test('a link stays a link, and the file keeps its mode', async () => {
  const [home, path] = existingFile();
  chmodSync(path, 0o600);
  symlinkSync('out.csv', join(home, 'link.csv'));
  await writeArray(join(home, 'link.csv'), ctx.from(Int8Array.of(7)));
  expect(lstatSync(join(home, 'link.csv')).isSymbolicLink()).toBe(true);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['7\n', 0o600]);
});

test.each([
  ['out.xlsx', {}, 'ERR_FILE', /extension names no format/],
  ['absent/out.npy', {}, 'ERR_FILE', /no such file or directory/],
  ['out.npy', { dtype: 'int8' }, 'ERR_ARGUMENT', /got "dtype"/],
])('%s with %j is refused', async (name, options, code, message) => {
  await expect(writeArray(join(folder, name), ctx.empty('int8', 1), options)).rejects.toEqual(
    failure(code, message),
  );
});

test.skipIf(process.getuid() !== 0)("overwriting another user's file as root keeps its owner", async () => {
  const path = join(mkdtempSync(join(folder, 'owned-')), 'theirs.csv');
  writeFileSync(path, '0\n', { mode: 0o640 });
  chownSync(path, 1234, 5678);
  await writeArray(path, ctx.from(Int8Array.of(7)));
  const { uid, gid, mode } = statSync(path);
  expect([uid, gid, mode & 0o777, readFileSync(path, 'utf8')]).toEqual([1234, 5678, 0o640, '7\n']);
});
