import { Readable } from 'node:stream';
import { readArray } from '@warpdock/io';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  ctx,
  expectFileErrorOrTable,
  failure,
  freshContext,
  mutated,
  plain,
  read,
  readRows,
} from './support.js';

const VECTORS = { dtype: 'float64', shape: [2, 2], data: [1, 2, 3, 4.5] };

test.each([
  ['a.jsonl', '{"id":"a","e":[1,2]}\r\n\r\n{"e":[3,4.5],"id":"b"}', 'e'],
  ['a.json', '{"id":"a","e":[1,2]}\n{"id":"b","e":[3,4.5]}\n', 'e'],
  ['a.jsonl', '[{"e":[1,2]},\n{"e":[3,4.5]}]'],
  ['a.ndjson', '[1,2]\n[3,4.5]\n'],
  ['a.json', '[{"x":1,"y":2},{"x":3,"y":4.5}]'],
  ['a.json', '[{"t":"]\\"}","m":{"e":[1,2]},"o":[{"a":[]}]},{"m":{"e":[3,4.5]}}]', 'm.e'],
  [
    'a.json',
    '{"object":"list","data":[{"index":0,"embedding":[1,2]},{"index":1,"embedding":[3,4.5]}],"usage":{"n":2}}',
    'embedding',
  ],
  ['a.json', '{"model":"m","embeddings":[[1,2],[3,4.5]]}'],
  ['a.json', '{"texts":["a","b"],"embeddings":{"float":[[1,2],[3,4.5]]}}', 'embeddings'],
  ['a.json', '{"embeddings":[{"values":[1,2]},{"values":[3,4.5]}]}'],
  ['a.json', '{"columns":["x","y"],"index":[0,1],"data":[[1,2],[3,4.5]]}'],
])('%s: %s', async (name, contents, columns) => {
  expect(await read(name, contents, { columns })).toEqual(VECTORS);
  expect(await plain(readArray(ctx, Readable.from([contents]), { columns }))).toEqual(VECTORS);
});

test('a null in an array takes the value of `missing`', async () => {
  expect((await read('a.json', '[1,null]', { missing: 0 })).data).toEqual([1, 0]);
});

test('records make a table, with 64-bit integers exact and absent members null', async () => {
  const contents = '{"id":9007199254740993,"x":1.0,"s":"caf\\u00e9"}\n{"id":2,"x":NaN,"ok":true,"s":1776}\n';
  expect(await readRows('a.jsonl', contents)).toEqual({
    id: ['int64', 9007199254740993n, 2n],
    x: ['float64', 1, Number.NaN],
    s: ['text', 'café', '1776'],
    ok: ['bool', null, 1],
  });
});

test('a member that first appears far down is not lost, picked or not', async () => {
  const contents = `${`{"a":1,"pad":"${'x'.repeat(1000)}"}\n`.repeat(5000)}{"a":2,"late":0.5}\n{"a":3}\n`;
  for (const columns of [undefined, 'late']) {
    const { late } = await readRows('late.jsonl', contents, { columns });
    expect([late.length, late[1], ...late.slice(-2)]).toEqual([5003, null, 0.5, null]);
  }
  await expect(readRows('late.jsonl', contents, { columns: 'never' })).rejects.toEqual(
    failure('ERR_FILE', /no column "never".*"late"/),
  );
});

test("a column that can't be held is refused only if it is asked for", async () => {
  const [contents, warnings] = ['{"n":1,"tags":["a"],"mixed":1}\n{"n":2,"tags":[],"mixed":"x"}\n', []];
  expect(await readRows('a.jsonl', contents, { onWarning: (text) => warnings.push(text) })).toEqual({
    n: ['int64', 1n, 2n],
  });
  expect(warnings).toEqual([
    expect.stringMatching(/"tags".*left out/),
    expect.stringMatching(/"mixed" mixes numbers with text \(line 2/),
  ]);
  await expect(readRows('a.jsonl', contents, { columns: 'tags' })).rejects.toEqual(
    failure('ERR_FILE', /"tags" has a list of/),
  );
  expect(await readRows('a.jsonl', contents, { columns: 'mixed', dtypes: { mixed: 'text' } })).toEqual({
    mixed: ['text', '1', 'x'],
  });
});

test.each([
  ['{"e":[1,2]}\n{"e":[3]}\n', /row 2 has 1 items/],
  ['{"e":[1,2]}\n{"f":1}\n', /row 2 of "e" has no value.*--missing/],
  ['{"e":[1,2]}\n{"e":[3,', /line 2.*the end/],
  ['{"e":[1,2]}\n{"e":[3,4],"t":"cut', /line 2/],
  ['{"e":1,"e":2}\n', /"e" twice/],
  ['{"f":1}\n', /no column "e".*"f"/],
  [`${'{"a":'.repeat(100)}`, /nest deeper/],
])('%j is refused', async (contents, message) => {
  await expect(read('bad.jsonl', contents, { columns: 'e' })).rejects.toEqual(failure('ERR_FILE', message));
});

test('mutated records are ERR_FILE, or read as JSON.parse reads them', async () => {
  const fresh = freshContext();
  const original = Buffer.from('[{"a":1.5,"s":"x\\n","e":[1,2]},{"a":-2,"s":"y","e":[3,4]}]');
  const marks = fc.array(fc.constantFrom(...Buffer.from('0,:."\\\n -e[]{}x')), { maxLength: 2 });
  const property = fc.asyncProperty(
    fc.array(fc.tuple(fc.nat(), fc.nat(2), marks), { minLength: 1, maxLength: 2 }),
    async (edits) => {
      const text = mutated(original, edits);
      await expectFileErrorOrTable(fresh, 'mutant.json', text);
      const [columns, records] = await Promise.all([
        readRows('mutant.json', text, { dtype: 'float64' }),
        (async () => JSON.parse(text))(),
      ]).catch(() => []);
      for (const [name, [, ...rows]] of Object.entries(columns ?? {}))
        expect(rows).toEqual(records.map((record) => record[name] ?? null));
    },
  );
  await fc.assert(property, { numRuns: 500 });
});
