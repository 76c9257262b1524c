import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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

test.each([
  ['store', 2, 'import'],
  ["store search none.db '[1]' --filter '{a: 1}'", 2, 'Expected JSON'],
  ["store search none.db '[1]'", 1, 'there is no store there'],
  ["store import none.db '[[1,2]]' --dtype int8", 1, 'float16'],
])('warpdock %s fails with the status %i', (words, status, message) => {
  expect(shell(`warpdock ${words}`)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(existsSync(join(folder, 'none.db'))).toBe(false);
});
