import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { expectRefusal, idsOf, listOf, open, temporaryPath } from './support.js';

const PLANE = { dimension: 2, metric: 'l2' };
const arrow = createRequire(createRequire(import.meta.url).resolve('@warpdock/io'))('apache-arrow');

async function imported(text, options) {
  const store = await open(':memory:', PLANE);
  await store.import(Readable.from([text]), options);
  return store;
}

const metadataIn = async (store) => (await listOf(store)).map(({ metadata }) => metadata);
const matching = async (store, filter) => idsOf(await store.search([0, 0], { filter })).sort();

test('JSON keeps lists, mixed values and the whole of `metadata`', async () => {
  const inner = { none: null, by: { name: 'Ann', more: {} }, 'a.b': 1, a: { b: 2 }, scores: [1, 2] };
  const store = await imported(
    [
      { id: 'a', v: [1, 2], tags: ['x', 'y'], n: 1, parts: [{ at: [1, null] }], gone: null, by: { age: 3 } },
      { id: 'b', v: [3, 4], tags: [], n: 'NaN', empty: {}, half: '\ud83d' },
      { id: 3, v: [5, 6], metadata: inner },
    ]
      .map((record) => JSON.stringify(record))
      .join('\n'),
  );
  expect(await metadataIn(store)).toEqual([
    { tags: ['x', 'y'], n: 1, parts: [{ at: [1, null] }], 'by.age': 3 },
    { tags: [], n: 'NaN', empty: {}, half: '\ud83d' },
    inner,
  ]);
  expect(await matching(store, { tags: 'y' })).toEqual(['a']);
});

test('late rows may have other values and other keys than the first megabytes', async () => {
  const padding = 'x'.repeat(500);
  const lines = Array.from({ length: 12_000 }, (_, id) => ({
    id,
    v: [id, 0],
    price: 10,
    padding,
    [`k${id}`]: id,
  }));
  const late = { price: 9.5, padding: 7, note: 'new' };
  const json = await imported(
    [...lines, { id: 'late', v: [0.5, 1], ...late }].map((line) => JSON.stringify(line)).join('\n'),
  );
  expect([json.size, (await json.get('late')).metadata, (await json.get('11999')).metadata.k11999]).toEqual([
    12_001,
    late,
    11_999,
  ]);

  const rows = lines.map(({ id }) => `${id},${id},0,10,true,,2025-01-01,${padding}\n`).join('');
  const csv = await imported(
    `id,x,y,price,ok,rare,at,padding\n${rows}late,0.5,1,9.5,maybe,12,soon,\n007,1,1,007,,NA,,\n` +
      'b,1,1,1800000000000000001,,,,\nc,1,1,+15550100,,,,\nd,1,1,ask,,,,\n',
    { vector: 'x,y' },
  );
  expect((await metadataIn(csv)).slice(11_999)).toEqual([
    { price: 10, ok: true, at: '2025-01-01', padding },
    { price: 9.5, ok: 'maybe', rare: 12, at: 'soon' },
    { price: '007' },
    { price: '1800000000000000001' },
    { price: '+15550100' },
    { price: 'ask' },
  ]);
  expect((await csv.get('late')).vector).toEqual(Float32Array.of(0.5, 1));
});

test('ids and times in delimited text stay as they are spelled', async () => {
  const text = 'id;x;y;at;price\n+1;0;0,5;2025-01-01T00:00:00Z;1.234,5\n1;0;1;2025-01-01T02:00:00+02:00;2\n';
  const store = await imported(text, { vector: 'x,y' });
  expect(await matching(store, { at: '2025-01-01T00:00:00Z', price: 1234.5 })).toEqual(['+1']);
  expect(await matching(store, { at: '2025-01-01T02:00:00+02:00' })).toEqual(['1']);
  const converted = await imported(text, { vector: 'x,y', dtypes: { at: 'time' } });
  expect(await matching(converted, { at: new Date('2025-01-01') })).toEqual(['+1', '1']);
});

test('an integer that became text is compared exactly with numbers', async () => {
  const values = [2n ** 60n - 1n, 2n ** 60n, 2n ** 60n + 1n, 1800000000000000001n, 7n].flatMap((value) => [
    value,
    -value,
  ]);
  const store = await imported(values.map((value) => `{"id":"${value}","v":[0,0],"n":${value}}\n`).join(''));
  const tests = {
    $gt: (a, b) => a > b,
    $gte: (a, b) => a >= b,
    $lt: (a, b) => a < b,
    $lte: (a, b) => a <= b,
    $eq: (a, b) => a === b,
  };
  for (const bound of [1, 2 ** 60, -(2 ** 60), 18e17, 2 ** 60 - 128])
    for (const [operator, passes] of Object.entries(tests))
      expect(await matching(store, { n: { [operator]: bound } })).toEqual(
        values
          .filter((value) => passes(value, BigInt(bound)))
          .map(String)
          .sort(),
      );
  expect(await matching(store, { n: '1800000000000000001' })).toEqual(['1800000000000000001']);
});

test("a column that can't be kept is an error, unless the others are named", async () => {
  const file = temporaryPath('docs.arrow');
  const lists = (values, item) =>
    arrow.vectorFromArray(values, new arrow.List(new arrow.Field('item', item, true)));
  const table = new arrow.Table({
    id: arrow.vectorFromArray(['a', 'b']),
    v: lists(
      [
        [1, 2],
        [3, 4],
      ],
      new arrow.Float32(),
    ),
    tags: lists([['x'], ['y', 'z']], new arrow.Utf8()),
    pages: lists([[1], [2, 3]], new arrow.Int32()),
    boxes: lists([[[1]], []], new arrow.List(new arrow.Field('item', new arrow.Int32(), true))),
  });
  writeFileSync(file, arrow.tableToIPC(table, 'file'));
  const store = await open(':memory:', PLANE);
  await expectRefusal(store.import(file), 'ERR_FILE', 'the column "boxes" holds lists of lists');
  expect(store.size).toBe(0);
  await store.import(file, { metadata: 'tags,pages' });
  expect(await metadataIn(store)).toEqual([
    { tags: ['x'], pages: [1] },
    { tags: ['y', 'z'], pages: [2, 3] },
  ]);
});

test.each([
  ['{"id":"a","v":[1,2],"b.c":1,"b":{"c":2}}', 'ERR_FILE', 'row 1 has two values for "b.c"'],
  ['{"id":"a","v":[1,2]}\n{"id":1.5,"v":[1,2]}', 'ERR_FILE', 'row 2 has the id 1.5'],
  ['{"id":"a","v":[1,"NA"],"p":1,"q":2}', 'ERR_ARGUMENT', 'row 1 ("a") vector element 1'],
  ['{"id":"a","v":[1,2]}\n{"id":"b"}', 'ERR_FILE', 'row 2 has no value for "v"'],
  ['{"id":"a","v":[1,2],"p":1,"q":2}\n{"id":"b","v":[1],"p":1,"q":2}', 'ERR_SHAPE', 'row 2 ("b") vector'],
  [`{"id":"a","v":[1,2],"text":"${'x'.repeat(2 ** 20)}"}`, 'ERR_RANGE', 'row 1 ("a") metadata'],
])('fault %# in JSON names its row', (text, code, words) =>
  expectRefusal(imported(text, { format: 'jsonl' }), code, words),
);

test('`missing` fills the gaps among numbers', async () => {
  const store = await imported('id,x,y,n,note\na,1,,,\nb,3,4,5,hi\n', { vector: 'x,y', missing: 0 });
  expect(await store.get('a')).toEqual({ id: 'a', vector: Float32Array.of(1, 0), metadata: { n: 0 } });
});

test.each([
  ['jsonl', '{"id":"+1","v":[1,2]}\n{"id":1,"v":[3,4]}\n'],
  ['csv', 'id,v\n+1,"[1,2]"\n1,"[3,4]"\n'],
])('a folder named key=value adds to the records of %s', async (format, text) => {
  const folder = join(dirname(temporaryPath()), 'lang=en');
  mkdirSync(folder);
  writeFileSync(join(folder, `part.${format}`), text);
  const store = await open(':memory:', PLANE);
  await store.import(dirname(folder), { metadata: 'lang' });
  expect(await matching(store, { lang: 'en' })).toEqual(['+1', '1']);
});
