import { existsSync, statSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { writeArray, writeTable } from '@warpdock/io';
import { expect, test } from 'vitest';
import { importFile } from '../dist/index.js';
import { ctx, expectRefusal, open, temporaryPath } from './support.js';

const PLANE = { dimension: 2, metric: 'l2' };
const streamOf = (text) => Readable.from([text]);
const record = (id, vector, metadata = {}) => ({ id, vector: Float32Array.from(vector), metadata });

test.each(['parquet', 'arrow'])(
  'a table in %s gives ids, vectors and metadata of each kind',
  async (format) => {
    const file = temporaryPath(`docs.${format}`);
    await ctx.scope(() =>
      writeTable(file, {
        id: ctx.from(BigInt64Array.of(2n ** 60n + 1n, -5n)),
        embedding: ctx.from([Float32Array.of(1, 2), Float32Array.of(3, 4)]),
        lang: { values: ctx.from(Int32Array.of(0, 1)), labels: ['en', 'de'] },
        year: { values: ctx.from(Int16Array.of(2024, 0)), valid: ctx.from([true, false], { dtype: 'bool' }) },
        at: { values: ctx.from(BigInt64Array.of(0n, 86_400_000n)), isTime: true },
        weight: ctx.from(Float32Array.of(0.1, Infinity)),
        isNew: ctx.from([true, false], { dtype: 'bool' }),
        big: ctx.from(BigInt64Array.of(7n, 2n ** 60n)),
      }),
    );
    const store = await open(':memory:', PLANE);
    const progress = [];
    expect(await store.import(file, { rows: 1, onProgress: (...bytes) => progress.push(bytes) })).toBe(2);
    expect(progress.at(-1)).toEqual([expect.any(Number), statSync(file).size]);
    expect([await store.get('1152921504606846977'), await store.get('-5')]).toEqual([
      record('1152921504606846977', [1, 2], {
        lang: 'en',
        year: 2024,
        at: '1970-01-01T00:00:00.000Z',
        weight: 0.1,
        isNew: true,
        big: 7,
      }),
      record('-5', [3, 4], {
        lang: 'de',
        at: '1970-01-02T00:00:00.000Z',
        weight: 'Infinity',
        isNew: false,
        big: '1152921504606846976',
      }),
    ]);
  },
);

test('JSON Lines in the form of records is imported as it is', async () => {
  const store = await open(':memory:', PLANE);
  const lines = [
    { id: 'a', vector: [1, 2], metadata: { lang: 'en', by: { name: 'Ann' } } },
    { id: 'b', vector: [3, 4.5], metadata: { lang: 'de' } },
  ];
  await store.import(streamOf(lines.map((line) => `${JSON.stringify(line)}\n`).join('')));
  expect(await store.get('b')).toEqual(record('b', [3, 4.5], { lang: 'de' }));
  expect(await store.search([0, 0], { filter: { by: { name: 'Ann' } } })).toMatchObject([{ id: 'a' }]);
});

test('columns of numbers make the vector, by default or as they are picked', async () => {
  const store = await open(':memory:', PLANE);
  await store.import(streamOf('ID,x,y,kind\n007,1,2,cat\n008,3,4,dog\n'));
  await store.import(streamOf('key,x,y,digit,note\nk,5,6,9,unused\n'), { id: 'KEY', metadata: 'digit' });
  await store.import(streamOf('7,8,3\n9,10,4\n'), { vector: '1-2', idPrefix: 'row-' });
  expect(await Promise.all(['007', 'k', 'row-1'].map((id) => store.get(id)))).toEqual([
    record('007', [1, 2], { kind: 'cat' }),
    record('k', [5, 6], { digit: 9 }),
    record('row-1', [9, 10], { column3: 4 }),
  ]);
});

test('an array makes a store of its dimension, and its row numbers replace nothing unasked', async () => {
  const [file, path] = [temporaryPath('vectors.npy'), temporaryPath()];
  const values = new Float32Array(20_000).map((_, at) => at);
  await ctx.scope(() => writeArray(file, ctx.from(values, { shape: [-1, 2] })));
  expect(await importFile(ctx, path, file, { rows: 9000, store: { metric: 'l2' } })).toEqual({
    rows: 10_000,
    size: 10_000,
    dimension: 2,
  });
  await expectRefusal(importFile(ctx, path, file), 'ERR_FILE', '--id-prefix');
  expect(await importFile(ctx, path, file, { idPrefix: 'b' })).toMatchObject({ size: 20_000 });
  const store = await open(path);
  expect([store.metric, await store.get('9999')]).toEqual(['l2', record('9999', [19_998, 19_999])]);
});

test('a fault names its row, and says how much was imported', async () => {
  const store = await open(':memory:', PLANE);
  for (const [text, options, code, words] of [
    ['id,x,y\na,1,2\nb,3,\n', {}, 'ERR_FILE', 'row 2 has no value for "y"'],
    ['id,x,y\n1,1,2\n,3,4\n', {}, 'ERR_FILE', 'row 2 has no value for "id"'],
    ['id,x,y\n1.5,1,2\n', {}, 'ERR_FILE', 'neither text nor whole numbers'],
    ['id,x,y,z\na,1,2,3\n', {}, 'ERR_SHAPE', 'expected 2 numbers'],
    ['id,x,y\na,1,2\n', { vector: 'embedding' }, 'ERR_FILE', 'no column "embedding"'],
    ['id,n,text\na,1,b\n', {}, 'ERR_FILE', 'Name them with --vector'],
    ['id,u,v\na,"[1,2]","[3,4]"\n', {}, 'ERR_FILE', 'Name them with --vector'],
    ['id,x,y\na,1,2\n', { vectors: 'x' }, 'ERR_ARGUMENT', '"vectors"'],
    [
      'id,x,y\na,1,2.5\nb,3,inf\n',
      { rows: 1 },
      'ERR_RANGE',
      'row 2 ("b") vector element 1: expected a finite number, got Infinity. The first 1 rows were imported.',
    ],
  ])
    await expectRefusal(store.import(streamOf(text), options), code, words);
  expect(store.size).toBe(1);
});

test("a file that can't be imported makes no store", async () => {
  const [file, path] = [temporaryPath('notes.csv'), temporaryPath()];
  await expectRefusal(importFile(ctx, path, file), 'ERR_FILE', 'notes.csv');
  writeFileSync(file, 'id,x,y\n');
  await expectRefusal(importFile(ctx, path, file), 'ERR_FILE', 'no rows');
  expect(existsSync(path)).toBe(false);
});

test('integers and booleans stay what they are beside nulls, in a list of files', async () => {
  const files = [temporaryPath('a.jsonl'), temporaryPath('b.jsonl')];
  writeFileSync(
    files[0],
    '{"id":9007199254740993,"e":[1,2],"owner":9007199254740995,"ok":true}\n{"id":1,"e":[3,4]}\n',
  );
  writeFileSync(files[1], '{"id":2,"e":[5,6],"owner":7,"ok":null}\n');
  const store = await open(':memory:', PLANE);
  expect(await store.import(files)).toBe(3);
  expect(await Promise.all(['9007199254740993', '1', '2'].map((id) => store.get(id)))).toEqual([
    record('9007199254740993', [1, 2], { owner: '9007199254740995', ok: true }),
    record('1', [3, 4]),
    record('2', [5, 6], { owner: 7 }),
  ]);
});
