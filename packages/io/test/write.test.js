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
import { readArray, writeArray, writeTable } from '@warpdock/io';
import { expect, test } from 'vitest';
import { ctx, failure, folder, freshContext, plain } from './support.js';

function existingFile() {
  const home = mkdtempSync(join(folder, 'out-'));
  writeFileSync(join(home, 'out.csv'), 'old');
  return [home, join(home, 'out.csv')];
}

test('a failure half-way leaves the old file, and nothing else', async () => {
  const [home, path] = existingFile();
  const buffer = ctx.from(new Int8Array(200_000));
  const onProgress = () => {
    throw new RangeError('Stop');
  };
  await expect(writeArray(path, buffer, { onProgress })).rejects.toThrow('Stop');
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

test.each(['npy', 'csv', 'parquet'])('a .%s is written although its scope has ended', async (extension) => {
  const fresh = freshContext();
  const [array, table] = ['array', 'table'].map((name) => join(folder, `scoped-${name}.${extension}`));
  const pending = fresh.scope(() => [
    writeArray(array, fresh.from(Int8Array.of(1, 2, 3))),
    extension !== 'npy' && writeTable(table, { a: fresh.from(Int8Array.of(1, 2, 3)) }),
  ]);
  // These would take over the memory, if it had been freed.
  const others = [0, 1].map(() => fresh.from(Int8Array.of(9, 9, 9)));
  await Promise.all(pending);
  for (const path of extension === 'npy' ? [array] : [array, table])
    expect((await plain(readArray(ctx, path))).data).toEqual([1, 2, 3]);
  for (const other of others) other.dispose();
  expect(fresh.memory().used).toBe(0);
});

test.each(['csv', 'txt', 'csv.gz', 'json', 'jsonl', 'parquet', 'arrow', 'arrows', 'npz', 'safetensors'])(
  'an empty array reads back from .%s',
  async (extension) => {
    const path = join(folder, `empty.${extension}`);
    await writeArray(path, ctx.empty('float32', 0));
    expect(await plain(readArray(ctx, path, { dtype: 'float32' }))).toEqual({
      dtype: 'float32',
      shape: [0],
      data: [],
    });
  },
);

test('a column that is no buffer is named, with what to do about it', async () => {
  const path = join(folder, 'refused.csv');
  const gone = ctx.from(Int32Array.of(0));
  gone.dispose();
  for (const [a, code, message] of [
    [['x'], 'ERR_ARGUMENT', /^writeTable column "a": .*an array of strings.*\{ values, labels \}/],
    [[1], 'ERR_ARGUMENT', /^writeTable column "a": .*Upload it first/],
    [{ values: ctx.from(Int32Array.of(0)), valid: [true] }, 'ERR_ARGUMENT', /^writeTable column "a" valid: /],
    [gone, 'ERR_DISPOSED', /^writeTable column "a": /],
  ])
    await expect(writeTable(path, { a })).rejects.toEqual(failure(code, message));
  await expect(writeArray(path, [1])).rejects.toEqual(failure('ERR_ARGUMENT', /^writeArray: /));
  await writeTable(path, { a: { values: ctx.from(Int32Array.of(0)), labels: ['x'] } });
  expect(readFileSync(path, 'utf8')).toBe('a\n"x"\n');
});
