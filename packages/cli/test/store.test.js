import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { openStore } from '@warpdock/vectors';
import { expect, onTestFinished, test } from 'vitest';
import { folder, jsonOf, outputOf, shell } from './support.js';

test('a table is imported, described and searched', () => {
  writeFileSync(join(folder, 'pets.csv'), 'name;x;y;age\n"a,""b";0;0,5;3\nc;3;4;11\n');
  const flags = '--id name --vector x,y --metric l2 --dtype float16 --quantize int8';
  expect(outputOf(`warpdock store import pets.db pets.csv ${flags}`)).toBe(
    'Imported 2 rows of dimension 2. pets.db has 2 records.\n',
  );
  expect(jsonOf('warpdock store info pets.db')).toMatchObject({
    size: 2,
    dimension: 2,
    metric: 'l2',
    dtype: 'float16',
    quantize: 'int8',
  });
  expect(outputOf('warpdock store search pets.db pets.csv:x,y -k 1')).toBe(
    'query,id,score,metadata\n0,"a,""b",0.0,"{""age"":3}"\n1,"c",0.0,"{""age"":11}"\n',
  );
  expect(jsonOf(`warpdock store search pets.db '[0,0]' --filter '{"age": {"$gt": 5}}'`)).toEqual([
    { id: 'c', score: 25, metadata: { age: 11 } },
  ]);
});

test('rows and queries may come through pipes', () => {
  expect(jsonOf(`printf 'id,x,y\\n1.50,1,0\\n' | warpdock store import piped.db - --dtype id=text`)).toEqual({
    rows: 1,
    size: 1,
    dimension: 2,
  });
  expect(jsonOf(`warpdock run add '[[0,1]]' 0 -o - | warpdock store search piped.db -`)).toEqual([
    [{ id: '1.50', score: 0, metadata: {} }],
  ]);
});

test('a store is read and backed up beside its writer, and records are deleted once that has closed', async () => {
  const store = await openStore(createContext({ device: 'cpu' }), join(folder, 'live.db'), {
    dimension: 1,
    metric: 'l2',
  });
  onTestFinished(() => store.close());
  await store.upsert(
    Array.from({ length: 20_000 }, (_, at) => ({ id: `r${at}`, vector: [at], metadata: { at } })),
  );
  expect(jsonOf('warpdock store info live.db')).toMatchObject({ size: 20_000 });
  expect(jsonOf(`warpdock store search live.db '[7]' -k 1`)).toEqual([
    { id: 'r7', score: 0, metadata: { at: 7 } },
  ]);
  expect(outputOf(`warpdock store list live.db --filter '{"at": {"$in": [3, 5]}}'`)).toBe(
    '{"id":"r3","metadata":{"at":3}}\n{"id":"r5","metadata":{"at":5}}\n',
  );
  expect(outputOf('warpdock store list live.db | head -1')).toBe('{"id":"r0","metadata":{"at":0}}\n');
  expect(outputOf('warpdock store backup live.db copy.db')).toBe('Copied live.db to copy.db.\n');
  expect(shell('warpdock store delete live.db r1')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('only one writer'),
  });
  await store.close();

  expect(jsonOf('warpdock store delete live.db r1 r2 absent')).toEqual({ deleted: 2, size: 19_998 });
  expect(outputOf(`warpdock store delete live.db --filter '{"at": {"$gt": 0}}'`)).toBe(
    'Deleted 19997 records. live.db has 1 record.\n',
  );
  expect(
    outputOf(
      'warpdock store list live.db --count; warpdock store list copy.db | wc -l; ls live.db* copy.db*',
    ),
  ).toBe('1\n20000\ncopy.db\nlive.db\n');
});

test.each([
  ['store delete none.db', 2, 'either ids or --filter, got neither'],
  ["store delete none.db a --filter '{}'", 2, 'got both'],
  ['store backup none.db -', 2, 'standard output'],
  ['store backup none.db other.db', 1, 'there is no store there'],
  ['store', 2, 'import'],
  ["store search none.db '[1]' --filter '{a: 1}'", 2, 'Expected JSON'],
  ["store search none.db '[1]'", 1, 'there is no store there'],
  ["store import none.db '[[1,2]]' --dtype int8", 1, 'float16'],
])('warpdock %s fails with the status %i', (words, status, message) => {
  expect(shell(`warpdock ${words}`)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(existsSync(join(folder, 'none.db'))).toBe(false);
});

test('an export is imported again, from a file or a pipe', () => {
  const text =
    '{"id":"a","vector":[0.1,2],"metadata":{"tags":["x"],"by":{"name":null}}}\n{"id":"7","vector":[3,4],"metadata":{}}\n';
  writeFileSync(join(folder, 'first.jsonl'), text);
  outputOf('warpdock store import first.db first.jsonl');
  expect(outputOf('warpdock store export first.db all.jsonl.gz')).toBe(
    'Exported 2 records to all.jsonl.gz.\n',
  );
  outputOf('warpdock store import second.db all.jsonl.gz');
  outputOf('warpdock store export second.db - | warpdock store import third.db -');
  expect(outputOf('warpdock store export third.db -')).toBe(text);
});
