import { Readable } from 'node:stream';
import { createContext } from '@warpdock/core';
import { readChunks, readTable, recode } from '@warpdock/io';
import { elementwise, grid } from '@warpdock/jit';
import { cast, equal, multiply, notEqual, where } from '@warpdock/kernels-math';
import { concat, scatter, slice } from '@warpdock/kernels-shape';
import { gather, sort } from '@warpdock/kernels-sort';
import { mean } from '@warpdock/kernels-stats';
import { add } from '@warpdock/kernels-sum';
import { filter, groupBy, lookup, unique } from '@warpdock/kernels-table';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';

const ctx = createContext();
afterAll(() => ctx.dispose());

const linesOf = (records) => Readable.from([records.map((record) => JSON.stringify(record)).join('\n')]);
const columnsOf = async (records) => (await readTable(ctx, linesOf(records), { format: 'jsonl' })).columns;
const columnOf = async (names) => (await columnsOf(names.map((name) => ({ name })))).name;
const fruit = () => Promise.all([columnOf(['apple', 'pear', 'plum']), columnOf(['plum', 'kiwi', 'apple'])]);
const REFUSAL = expect.objectContaining({
  code: 'ERR_ARGUMENT',
  message: expect.stringMatching(/"apple".*"plum".*recode/),
});

test('a null is not 0', async () => {
  const { x } = await columnsOf([10, 20, null, 30].map((x) => ({ x })));
  expect(await mean(x.values, { skipNaN: true }).item()).toBe(20);
  const { k, v } = await columnsOf([{ k: 0, v: 10 }, { v: 500 }, { k: 2, v: 4 }, { k: 2 }]);
  expect(await groupBy(k.values, v.values, { op: 'mean', skipNaN: true }).values.toArray()).toEqual([
    10, 4, 500,
  ]);
});

test.each([
  ['lookup', lookup],
  ['equal', equal],
  ['concat', (a, b) => concat([a, b])],
  ['where', (a, b) => where(equal(a, 0), a, b)],
  ['scatter', (a, b) => scatter(a, ctx.from(Int32Array.of(0, 1, 2)), b)],
  ['elementwise', elementwise((a, b) => a === b)],
  ['a helper', elementwise('(a, b) => (same(a, b) ? 1 : 2)', { uses: { same: (x, y) => x === y } })],
  ['grid', grid(([i], a, b) => a[i] !== b[i])],
])('%s refuses codes of different labels', async (_, call) => {
  const [a, b] = await fruit();
  expect(() => call(a.values, b.values)).toThrow(REFUSAL);
  expect(() => call(a.values, recode(b, a).values)).not.toThrow();
});

test.each([
  ['a view', (x) => x.subarray(1).reshape(2)],
  ['clone', (x) => x.clone()],
  ['filter', (x) => filter(x, notEqual(x, 1)).values],
  ['gather', (x) => gather(x, ctx.from(Int32Array.of(2)))],
  ['sort', (x) => sort(x, { out: x.clone() })],
  ['unique', (x) => unique(x).values],
  ['groupBy', (x) => groupBy(x, x).keys],
  ['slice and concat', (x) => concat([slice(x, { end: 1 }), x])],
  ['where', (x) => where(equal(x, 0), -1, x)],
  ['scatter', (x) => scatter(x, ctx.from(Int32Array.of(0)), ctx.from(Int32Array.of(-1)))],
])('what %s gives is still codes', async (_, select) => {
  const [a, b] = await fruit();
  expect(() => lookup(a.values, select(b.values))).toThrow(REFUSAL);
});

test.each([
  ['a write', (x) => x.write(Int32Array.of(2, 9, 0)) ?? x],
  ['a copy', (x) => x.copyFrom(ctx.from(Int32Array.of(2, 9, 0))) ?? x],
  ['an output', (x) => add(ctx.from(Int32Array.of(2, 9, 0)), 0, { out: x })],
  ['a cast', (x) => cast(x, { to: 'int32' })],
  ['new memory', (x) => x.dispose() ?? ctx.empty('int32', 3)],
])('%s gives plain numbers', async (_, change) => {
  const [a, b] = await fruit();
  expect(() => lookup(a.values, change(b.values))).not.toThrow();
});

test('two keys can be packed into one', async () => {
  const [a, b] = await fruit();
  expect(await add(multiply(a.values, 3), b.values).toArray()).toEqual([0, 4, 8]);
  expect(await elementwise((x, y) => x * 3 + y)(a.values, b.values).toArray()).toEqual([0, 4, 8]);
  expect(await groupBy(a.values, b.values, { op: 'count' }).values.toArray()).toEqual([1, 1, 1]);
});

test('equal labels are the same, from two reads or from two chunks', async () => {
  const [[a], [again]] = [await fruit(), await fruit()];
  expect(await equal(a.values, again.values).toArray()).toEqual([1, 1, 1]);
  const kept = [];
  for await (const { columns } of readChunks(ctx, linesOf([...'abac'].map((name) => ({ name }))), {
    rows: 2,
    format: 'jsonl',
  }))
    kept.push(ctx.keep(columns.name.values.clone()));
  expect(await lookup(...kept).toArray()).toEqual([0, -1]);
});

test('recode keeps every text, and makes codes comparable', async () => {
  const names = fc.array(fc.constantFrom('a', 'b', 'c', 'd', '', null)).map((list) => [...list, 'a']);
  const property = fc.asyncProperty(names, names, (table, keys) =>
    ctx.scopeAsync(async () => {
      const first = await columnOf(table);
      const { values, labels } = recode(await columnOf(keys), first);
      const both = await concat([first.values, values]).toArray();
      expect(both.map((code) => labels[code] ?? null)).toEqual([...table, ...keys]);
      expect((await lookup(first.values, values).toArray()).map(Number)).toEqual(
        keys.map((key) => table.indexOf(key)),
      );
    }),
  );
  await fc.assert(property, { numRuns: 30 });
});
