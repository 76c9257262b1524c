import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { createContext } from '@warpdock/core';
import { readChunks, writeArray, writeTable } from '@warpdock/io';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ctx, failure, folder, freshContext, header, npy, rowsOf, saved } from './support.js';

async function chunksOf(path, options) {
  const chunks = [];
  for await (const chunk of readChunks(ctx, path, options))
    chunks.push(await (chunk.columns ? rowsOf(chunk) : chunk.toArray()));
  return chunks;
}

test.each(['npy', 'json', 'jsonl', 'npz', 'safetensors', 'bin'])(
  '.%s comes as buffers of whole rows',
  async (extension) => {
    const path = join(folder, `rows.${extension}`);
    await writeArray(path, ctx.from([1, 2, 3, 4, 5, 6], { dtype: 'int16', shape: [3, 2] }));
    const options = extension === 'bin' ? { dtype: 'int16', shape: [3, 2] } : {};
    expect(await chunksOf(path, { rows: 2, ...options })).toEqual([
      [
        [1, 2],
        [3, 4],
      ],
      [[5, 6]],
    ]);
  },
);

test('so does a .npy in Fortran order', async () => {
  const path = saved('f.npy', npy(header('<i2', '3, 2', 'True'), Int16Array.of(1, 3, 5, 2, 4, 6)));
  expect(await chunksOf(path, { rows: 2 })).toEqual([
    [
      [1, 2],
      [3, 4],
    ],
    [[5, 6]],
  ]);
});

test.each(['csv', 'jsonl', 'parquet', 'arrow'])(
  '.%s comes as tables whose codes keep their labels',
  async (extension) => {
    const path = join(folder, `labels.${extension}`);
    await writeTable(path, {
      s: { values: ctx.from(Int32Array.of(0, 1, 2, -1, 0)), labels: ['a', 'b', 'c'] },
      n: ctx.from(Int8Array.of(1, 2, 3, 4, 5)),
    });
    const codes = [];
    for await (const { columns } of readChunks(ctx, path, { rows: 2 }))
      codes.push([...(await columns.s.values.read())]);
    expect(codes).toEqual([[0, 1], [2, -1], [0]]);
    expect((await chunksOf(path, { rows: 2 })).map(({ s }) => s)).toEqual([
      ['text', 'a', 'b'],
      ['text', 'c', null],
      ['text', 'a'],
    ]);
  },
);

test.each(['npy', 'csv', 'parquet', 'arrows'])(
  'a .%s larger than memoryLimit is summed',
  async (extension) => {
    const [path, length] = [join(folder, `large.${extension}`), 400_000];
    await writeArray(path, ctx.from(Float64Array.from({ length }, (_, index) => index + 0.5)));
    const small = createContext({ memoryLimit: 2 ** 20 });
    onTestFinished(() => small.dispose());
    let total = 0;
    for await (const chunk of readChunks(small, path, { rows: 90_000 })) {
      const values = chunk.columns ? Object.values(chunk.columns)[0].values : chunk;
      total += (await values.read()).reduce((sum, value) => sum + value);
    }
    expect([total, small.memory().used]).toEqual([length ** 2 / 2, 0]);
  },
);

test('the next chunk is read while the last is in use, and no more than that', async () => {
  const path = join(folder, 'ahead.npy');
  await writeArray(path, ctx.empty('uint8', 1_000_000));
  let done = 0;
  const chunks = readChunks(ctx, path, { rows: 100_000, onProgress: (bytes) => (done = bytes) });
  await chunks.next();
  await vi.waitUntil(() => done >= 200_000);
  await chunks.return();
  expect(done).toBeLessThan(300_000);
});

test('leaving the loop closes the file and frees the chunk', async () => {
  const [fresh, path] = [freshContext(), saved('left.csv', 'a\n1\n2\n3\n')];
  const open = () => readdirSync('/proc/self/fd').length;
  const before = open();
  for await (const _ of readChunks(fresh, path, { rows: 1 })) break;
  expect([open(), fresh.memory().used]).toEqual([before, 0]);
});

test("a column keeps the first chunk's dtype, or the error says how to", async () => {
  // A file of this size would be decoded at once, and be floats from the start.
  const stream = () => Readable.from([`a\n${'1234567\n'.repeat(400_000)}0.5\n`]);
  const count = async (options) => {
    let rows = 0;
    for await (const table of readChunks(ctx, stream(), { rows: 100_000, ...options })) rows += table.rows;
    return rows;
  };
  await expect(count()).rejects.toEqual(
    failure('ERR_FILE', /"a" is int64 in the first \d+ rows, and float64 later.*dtypes/),
  );
  expect(await count({ dtypes: { a: 'float64' } })).toBe(400_001);
});
