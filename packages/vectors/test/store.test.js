import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { createContext } from '@warpdock/core';
import { describe, expect, test } from 'vitest';
import { openStore } from '../dist/index.js';
import { ctx, expectRefusal, idsOf, LINE, open, points, temporaryPath } from './support.js';

test('records are stored, found, and there after reopening with no options', async () => {
  const path = temporaryPath('file:a b?%41#.db');
  const first = await open(path, { dimension: 2, metric: 'dot', dtype: 'float16' });
  const metadata = { text: 'é\0😀\ud800', list: [1, { deep: null }], when: new Date(0), absent: undefined };
  await first.upsert([
    { id: "'; DROP TABLE records; --😀", vector: [0.1, 2049], metadata },
    { id: '__proto__', vector: Int8Array.of(1, -1) },
  ]);
  await first.close();
  const store = await open(pathToFileURL(path));
  const stored = { text: metadata.text, list: metadata.list, when: '1970-01-01T00:00:00.000Z' };
  expect([store.dimension, store.metric, store.dtype, store.quantize, store.size]).toEqual([
    2,
    'dot',
    'float16',
    false,
    2,
  ]);
  expect(await store.search([0, 1])).toEqual([
    { id: "'; DROP TABLE records; --😀", score: 2048, metadata: stored },
    { id: '__proto__', score: -1, metadata: {} },
  ]);
  expect((await store.get("'; DROP TABLE records; --😀")).vector).toEqual(
    Float32Array.of(0.0999755859375, 2048),
  );
  expect(await store.get('toString')).toBeUndefined();
});

test.each(['float32', 'float16', 'bfloat16'])('get gives %s values as the device has them', async (dtype) => {
  const vector = Float32Array.of(0, -0, 1 / 3, -65504, 6e-8, 3e-5, 1e-40);
  const store = await open(':memory:', { dimension: vector.length, dtype });
  await store.upsert([{ id: 'a', vector }]);
  expect((await store.get('a')).vector).toEqual(await ctx.scope(() => ctx.from(vector, { dtype }).read()));
});

test('deleted rows are not found', async () => {
  const store = await open(':memory:', LINE);
  expect(await store.search([0])).toEqual([]);
  await store.upsert(points(10));
  expect(await store.delete(['0', '1', '2', '2', 'unknown'])).toBe(3);
  expect(idsOf(await store.search([0], { k: 2 }))).toEqual(['3', '4']);
  expect(store.size).toBe(7);
});

test('of one id twice in a batch, the last wins', async () => {
  const path = temporaryPath();
  const first = await open(path, LINE);
  await first.upsert([1, 2, 3].map((at) => ({ id: 'a', vector: [at], metadata: { at } })));
  const expected = [{ id: 'a', score: 9, metadata: { at: 3 } }];
  expect([first.size, await first.search([0])]).toEqual([1, expected]);
  await first.close();
  expect(await (await open(path)).search([0])).toEqual(expected);
});

test.each([
  ['arrays', (values) => [values]],
  ['typed arrays', (values) => [Float32Array.from(values)]],
  ['buffers', (values) => [ctx.from(values, { dtype: 'float32' })]],
  ['one buffer', (values) => ctx.from([values], { dtype: 'float32' })],
])('vectors in %s, and metadata, may be changed as soon as a call returns', async (_, make) => {
  const store = await open(':memory:', LINE);
  const [vectors, metadata] = [make([0]), { nested: { at: 0 } }];
  const target = vectors[0] ?? vectors;
  const callsOf = (call) =>
    [1, 2, 3].map((at) => {
      if (target.write) target.write([at]);
      else target[0] = at;
      metadata.nested.at = at;
      return call(`${at}`);
    });
  await Promise.all(callsOf((id) => store.upsert({ ids: [id], vectors, metadata: [metadata] })));
  expect(await Promise.all(callsOf(() => store.search(vectors, { k: 1 })))).toEqual(
    [1, 2, 3].map((at) => [[{ id: `${at}`, score: 0, metadata: { nested: { at } } }]]),
  );
});

test('vectors may be plain arrays, typed arrays or buffers, one or many', async () => {
  const store = await open(':memory:', { dimension: 2, metric: 'l2' });
  const before = ctx.memory().used;
  const buffer = (values) => ctx.from(values, { dtype: 'float64' });
  await ctx.scope(() =>
    store.upsert({
      ids: ['a', 'b'],
      vectors: buffer([
        [0, 0],
        [5, 5],
      ]),
      metadata: [{ n: 1 }, undefined],
    }),
  );
  await ctx.scope(() =>
    store.upsert([
      { id: 'c', vector: buffer([9, 9]) },
      { id: 'd', vector: BigInt64Array.of(20n, 20n) },
    ]),
  );
  const used = ctx.memory().used;
  for (const make of [() => [4, 4], () => Float64Array.of(4, 4), () => buffer([4, 4])])
    expect(await ctx.scope(() => store.search(make(), { k: 1 }))).toEqual([
      { id: 'b', score: 2, metadata: {} },
    ]);
  for (const make of [
    () => [[8, 8], Uint8Array.of(19, 19)],
    () =>
      buffer([
        [8, 8],
        [19, 19],
      ]),
    () => [buffer([8, 8]), buffer([19, 19])],
  ])
    expect((await ctx.scope(() => store.search(make(), { k: 1 }))).map(idsOf)).toEqual([['c'], ['d']]);
  expect(await store.search([])).toEqual([]);
  expect(ctx.memory().used).toBe(used);
  await store.close();
  expect(ctx.memory().used).toBe(before);
});

test('concurrent searches with their own k and filters each get their own answer', async () => {
  const store = await open(':memory:', LINE);
  await store.upsert(points(1000, (at) => ({ rest: at % 3, [`key${at % 40}`]: at })));
  const cases = Array.from({ length: 400 }, (_, step) => {
    const [at, k] = [100 + step, 1 + (step % 3)];
    const [filter, gap] = [
      [undefined, 1],
      [{ rest: at % 3 }, 3],
      [{ [`key${at % 40}`]: { $gte: 0 } }, 40],
    ][(step % 7) % 3];
    return {
      search: store.search([at + 0.25], { k, filter }),
      ids: [at, at + gap, at - gap].slice(0, k).map(String),
    };
  });
  for (const { search, ids } of cases) expect(idsOf(await search)).toEqual(ids);
  const many = await store.search(
    points(300).map(({ vector }) => vector),
    { k: 1 },
  );
  expect(many.flatMap(idsOf)).toEqual(idsOf(points(300)));
});

test('a search sees all of a batch or none of it, and every batch that has resolved', async () => {
  const store = await open(':memory:', LINE);
  const write = (round) =>
    store.upsert(points(2000).map(({ id }) => ({ id, vector: [round], metadata: { round } })));
  let resolved = 0;
  await write(0);
  const watch = async (filter) => {
    while (resolved < 8) {
      const least = resolved;
      const matches = await store.search([0], { k: 2048, filter });
      const { round } = matches[0].metadata;
      expect(round).toBeGreaterThanOrEqual(least);
      expect(
        matches.filter(({ score, metadata }) => score === round ** 2 && metadata.round === round),
      ).toHaveLength(2000);
      expect([matches.length, store.size]).toEqual([2000, 2000]);
    }
  };
  const writeAll = async () => {
    for (; resolved < 8; resolved++) await write(resolved + 1);
  };
  await Promise.all([watch(), watch({ round: { $gte: 0 } }), writeAll()]);
});

test('writes and gets take effect in the order of their calls, and close waits for them', async () => {
  const path = temporaryPath();
  const store = await open(path, LINE);
  const list = points(3);
  const calls = [store.upsert(list), store.delete(['1']), store.get('1'), store.get('2'), store.close()];
  list.length = 0;
  await expectRefusal(store.search([0]), 'ERR_DISPOSED', 'the store is closed');
  expect(await Promise.all(calls)).toMatchObject([undefined, 1, undefined, { id: '2' }, undefined]);
  expect(idsOf(await (await open(path)).search([0]))).toEqual(['0', '2']);
});

test("deleted and replaced rows' room is used again", async () => {
  const store = await open(':memory:', LINE);
  const used = [];
  for (let round = 0; round < 12; round++) {
    const records = points(1500, (at) => ({ serial: `${round} ${at}` })).map((record) => ({
      ...record,
      id: `${round}-${record.id}`,
    }));
    await store.upsert(records);
    expect(idsOf(await store.search([0], { filter: { serial: `${round} 7` } }))).toEqual([`${round}-7`]);
    await store.delete(idsOf(records));
    used.push(ctx.memory().used);
  }
  expect(Math.max(...used.slice(6))).toBe(Math.max(...used.slice(0, 6)));
});

describe('scopes', () => {
  test('close a store that they made, once its calls have settled, and the file can be opened at once', async () => {
    const [path, own] = [temporaryPath(), createContext()];
    const { written } = await own.scopeAsync(async () => ({
      written: (await openStore(own, path, LINE)).upsert(points(3)),
    }));
    expect(await own.scopeAsync(async () => (await openStore(own, path)).size)).toBe(3);
    await written;
    expect(own.memory().used).toBe(0);
  });

  test('spare a store that is returned, and what a store allocates during their calls', async () => {
    const store = await ctx.scopeAsync(() => open(':memory:', LINE));
    await ctx.scopeAsync(() => store.upsert(points(50, (at) => ({ at }))));
    for (const at of [7, 8])
      expect(idsOf(await ctx.scopeAsync(() => store.search([0], { filter: { at } })))).toEqual([`${at}`]);
  });
});

describe('bad input', () => {
  const cyclic = {};
  cyclic.self = cyclic;
  const good = { id: 'b', vector: [1, 2] };

  test('refuses a whole batch, and takes no memory', async () => {
    const store = await open(':memory:', { dimension: 2, dtype: 'float16' });
    await store.upsert([{ id: '0', vector: [3, 4] }]);
    const { used } = ctx.memory();
    const earlier = points(600).map(({ id }) => ({ ...good, id }));
    for (const [record, code, words] of [
      [{ ...good, vector: [1] }, 'ERR_SHAPE', `record 600 ("b") vector: expected 2 numbers`],
      [{ ...good, vector: [1, Number.NaN] }, 'ERR_RANGE', 'element 1: expected a finite number, got NaN'],
      [{ ...good, vector: Float32Array.of(Infinity, 1) }, 'ERR_RANGE', 'finite'],
      [{ ...good, vector: [1, 65520] }, 'ERR_RANGE', 'fits float16'],
      [{ ...good, vector: [1, '2'] }, 'ERR_ARGUMENT', 'got "2"'],
      [{ ...good, vector: [1, null] }, 'ERR_ARGUMENT', 'got null'],
      [{ id: 'b' }, 'ERR_ARGUMENT', 'an array, a typed array or a buffer'],
      [{ ...good, id: 7 }, 'ERR_ARGUMENT', 'record 600 id'],
      [{ ...good, id: '' }, 'ERR_ARGUMENT', 'not empty'],
      [{ ...good, id: 'a\0' }, 'ERR_ARGUMENT', 'NUL'],
      [{ ...good, id: '\ud800' }, 'ERR_ARGUMENT', 'Unicode'],
      [{ ...good, id: 'x'.repeat(1025) }, 'ERR_RANGE', '1024'],
      [{ ...good, meta: {} }, 'ERR_ARGUMENT', '"meta"'],
      [{ ...good, metadata: [1] }, 'ERR_ARGUMENT', 'a plain object'],
      [{ ...good, metadata: { a: [{ b: Number.NaN }] } }, 'ERR_ARGUMENT', 'metadata.a.0.b'],
      [{ ...good, metadata: { a: new Map() } }, 'ERR_ARGUMENT', 'a Map'],
      [{ ...good, metadata: { a: 1n } }, 'ERR_ARGUMENT', '1n'],
      [{ ...good, metadata: cyclic }, 'ERR_RANGE', '32 levels'],
      [{ ...good, metadata: { a: 'é'.repeat(2 ** 19) } }, 'ERR_RANGE', '1048576 bytes'],
      [null, 'ERR_ARGUMENT', '{ id, vector, metadata }'],
    ])
      await expectRefusal(store.upsert([...earlier, record]), code, words);
    await expectRefusal(store.upsert(good), 'ERR_ARGUMENT', 'an array of');
    await expectRefusal(store.upsert({ ids: ['a'], vectors: [] }), 'ERR_SHAPE', 'one for each vector');
    await expectRefusal(store.delete(['0', 5]), 'ERR_ARGUMENT', 'delete id 1');
    await expectRefusal(store.delete('0'), 'ERR_ARGUMENT', 'an array of ids');
    expect([store.size, (await store.get('0')).vector, ctx.memory().used]).toEqual([
      1,
      Float32Array.of(3, 4),
      used,
    ]);
  });

  test('checks a large batch before it writes any of it', async () => {
    const store = await open(':memory:', { dimension: 8192, metric: 'dot' });
    const records = Array.from({ length: 1100 }, (_, at) => ({
      id: `${at}`,
      vector: new Float32Array(8192).fill(1, at, at + 1),
    }));
    const { used } = ctx.memory();
    await expectRefusal(store.upsert([...records, good]), 'ERR_SHAPE', 'record 1100');
    expect([store.size, ctx.memory().used]).toEqual([0, used]);
    await store.upsert(records);
    expect([store.size, await store.search(records[1099].vector, { k: 1 })]).toEqual([
      1100,
      [{ id: '1099', score: 1, metadata: {} }],
    ]);
  });

  test('refuses one search, and not the others of its batch', async () => {
    const store = await open(':memory:', LINE);
    await store.upsert(points(2));
    const fine = store.search([1], { k: 2048 });
    await Promise.all([
      expectRefusal(store.search([1, 2]), 'ERR_SHAPE', 'expected 1 numbers'),
      expectRefusal(store.search([[1], [Number.NaN]]), 'ERR_RANGE', 'search vector 1 element 0'),
      expectRefusal(store.search('1'), 'ERR_ARGUMENT', 'an array'),
      expectRefusal(store.search([1], { k: 2049 }), 'ERR_RANGE', 'from 1 to 2048'),
      expectRefusal(store.search([1], { oversample: 0 }), 'ERR_RANGE', 'oversample'),
      expectRefusal(store.search([1], { topK: 1 }), 'ERR_ARGUMENT', '"topK"'),
    ]);
    expect(idsOf(await fine)).toEqual(['1', '0']);
  });

  test('makes no file', async () => {
    const path = temporaryPath();
    await expectRefusal(openStore(ctx, path), 'ERR_FILE', 'give its dimension');
    await expectRefusal(openStore(ctx, path, { dimension: 0 }), 'ERR_RANGE', 'dimension');
    await expectRefusal(openStore(ctx, path, { dimension: 1, dtype: 'int8' }), 'ERR_DTYPE', 'float16');
    await expectRefusal(openStore(ctx, path, { dimension: 1, metric: 'l1' }), 'ERR_ARGUMENT', 'cosine');
    await expectRefusal(openStore(ctx, `${path}/inner.db`, LINE), 'ERR_FILE', 'folder does not exist');
    await expectRefusal(openStore(path, LINE), 'ERR_ARGUMENT', 'a Context');
    expect(existsSync(path)).toBe(false);
  });

  test("refuses options that aren't the store's", async () => {
    const path = temporaryPath();
    await (await open(path, LINE)).close();
    await expectRefusal(openStore(ctx, path, { dimension: 2 }), 'ERR_SHAPE', 'the dimension 1');
    await expectRefusal(openStore(ctx, path, { metric: 'dot' }), 'ERR_ARGUMENT', 'the metric l2');
    await expectRefusal(openStore(ctx, path, { dtype: 'float16' }), 'ERR_DTYPE', 'the dtype float32');
    expect((await open(path, LINE)).size).toBe(0);
  });
});
