import fc from 'fast-check';
import sift from 'sift';
import { expect, test } from 'vitest';
import { ctx, expectRefusal, idsOf, LINE, open, points } from './support.js';

async function storeOf(metadata) {
  const store = await open(':memory:', LINE);
  await store.upsert(points(metadata.length, (at) => metadata[at]));
  return async (filter) => idsOf(await store.search([0], { k: 2048, filter })).map(Number);
}

test('a narrow filter finds the farthest rows', async () => {
  const store = await open(':memory:', LINE);
  await store.upsert(points(1000, (at) => ({ isFar: at >= 997 })));
  expect(idsOf(await store.search([0], { k: 5, filter: { isFar: true } }))).toEqual(['997', '998', '999']);
});

test('random filters agree with sift, which implements the queries of MongoDB', async () => {
  const number = fc.oneof(
    fc.integer({ min: -2, max: 2 }),
    fc.constantFrom(0.5, -1e300, 5e-324, 2 ** 53, 1 + 2 ** -52),
  );
  const string = fc.string({ unit: fc.constantFrom('a', 'b', '\0', '\uffff', '😀'), maxLength: 2 });
  const scalar = fc.oneof(number, string, fc.boolean());
  const value = fc.oneof(scalar, fc.constant(null));
  const field = fc.oneof(value, fc.array(scalar, { minLength: 1, maxLength: 3 }));
  const optional = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const rows = fc.sample(optional({ a: value, b: field, c: optional({ d: value }) }), 300);
  const operator = (names, operand) =>
    fc.tuple(fc.constantFrom(...names), operand).map(([name, given]) => ({ [name]: given }));
  const test = fc.oneof(
    operator(['$eq', '$ne'], value),
    operator(['$in', '$nin'], fc.array(scalar, { maxLength: 5 })),
    operator(['$gt', '$gte', '$lt', '$lte'], fc.oneof(number, string)),
    operator(['$exists'], fc.boolean()),
  );
  const { filter } = fc.letrec((tie) => ({
    filter: fc.oneof(
      { maxDepth: 3 },
      fc.dictionary(fc.constantFrom('a', 'b', 'c.d'), fc.oneof(value, test), {
        minKeys: 1,
        noNullPrototype: true,
      }),
      operator(['$and', '$or'], fc.array(tie('filter'), { minLength: 1, maxLength: 3 })),
      operator(['$not'], tie('filter')),
    ),
  }));
  const find = await storeOf(rows);
  await fc.assert(
    fc.asyncProperty(filter, async (given) => {
      const matches = sift(given);
      expect(await find(given)).toEqual([...rows.keys()].filter((at) => matches(rows[at])));
    }),
    { numRuns: 400 },
  );
});

test('each form of filter means what the manual says', async () => {
  const long = 'x'.repeat(4096);
  const find = await storeOf([
    { author: { name: 'Ann', born: 1970 }, tags: ['a', 'b'], date: '2024-03-01', n: 0 },
    { author: [{ name: 'Bo' }, { name: 'Cy' }], tags: [], date: new Date('2023-12-31'), n: '0' },
    { 'author.name': 'Ann', tags: 'a', n: null, text: long },
    JSON.parse(`{ "__proto__": 1, "constructor": 2, "'); --": 3, "n": false, "text": "${long}yz" }`),
  ]);
  for (const [filter, expected] of [
    [{}, [0, 1, 2, 3]],
    [{ 'author.name': 'Ann' }, [0, 2]],
    [{ author: { name: 'Ann', born: { $lt: 2000 } } }, [0]],
    [{ 'author.name': 'Cy' }, [1]],
    [{ 'tags.1': 'b' }, [0]],
    [{ 'tags.length': 2 }, []],
    [{ tags: { $exists: true } }, [0, 1, 2]],
    [{ tags: { $ne: 'a' } }, [1, 3]],
    [{ $and: [{ tags: 'a' }, { tags: 'b' }] }, [0]],
    [{ tags: null }, [3]],
    [{ tags: { $in: [null, 'b'] } }, [0, 3]],
    [{ tags: { $nin: [null, 'b'] } }, [1, 2]],
    [{ date: { $gte: '2024' } }, [0]],
    [{ date: { $gt: new Date('2023-01-01'), $lt: new Date('2024-01-01') } }, [1]],
    [{ n: -0 }, [0]],
    [{ n: { $lt: Infinity } }, [0]],
    [{ n: { $not: { $gte: 0 } } }, [1, 2, 3]],
    [{ n: { $or: [false, { $gte: '' }] } }, [1, 3]],
    [{ $or: [] }, []],
    [{ $or: [{}, { n: 0 }] }, [0, 1, 2, 3]],
    [{ $not: {} }, []],
    [JSON.parse('{ "__proto__": { "$exists": true } }'), [3]],
    [{ constructor: { $exists: true } }, [3]],
    [{ "'); --": 3 }, [3]],
    [{ text: long }, [2]],
    [{ text: { $gt: long } }, [3]],
    [{ n: { $in: Array.from({ length: 10_000 }, (_, at) => 5000 - at) } }, [0]],
  ])
    expect(await find(filter), JSON.stringify(filter).slice(0, 80)).toEqual(expected);
});

test('long lists of values, asked for at once, each find their own rows', async () => {
  const value = fc.oneof(
    fc.integer({ min: -3000, max: 3000 }),
    fc.string({ unit: fc.constantFrom('a', 'b', '\0', '\ud800'), maxLength: 8, size: 'max' }),
  );
  const values = fc.sample(value, 1500);
  const find = await storeOf(values.map((a) => ({ a })));
  const lists = [0, 1, 32, 33, 512, 513, 1025, 4000].map((length) =>
    fc.sample(value, { numRuns: length, seed: length }),
  );
  const rowsWhere = (holds) => [...values.keys()].filter((at) => holds(values[at]));
  const found = await Promise.all(
    lists.flatMap((list) => [find({ a: { $in: list } }), find({ a: { $nin: list } })]),
  );
  expect(found).toEqual(
    lists.flatMap((list) => [rowsWhere((a) => list.includes(a)), rowsWhere((a) => !list.includes(a))]),
  );
});

test('a filter may be changed as soon as the search is called', async () => {
  const find = await storeOf([{ a: new Date(0) }, { a: new Date(1) }, { a: 5 }, { a: 6 }]);
  const list = [new Date(0), 5, ...Array.from({ length: 5000 }, (_, at) => -at)];
  const found = find({ a: { $in: list } });
  list[0].setTime(1);
  list[1] = 6;
  expect(await found).toEqual([0, 2]);
});

test('a search with a small filter does not wait for those with large ones', async () => {
  const find = await storeOf([{ a: 1 }]);
  await find({ a: 0 });
  const order = [];
  const large = { a: { $in: Array.from({ length: 10_000 }, (_, at) => `${(at * 7919) % 10_000}`) } };
  await Promise.all(
    [...Array(8).fill(large), { a: 1 }].map((filter, at) => find(filter).then(() => order.push(at))),
  );
  expect(order.indexOf(8)).toBeLessThan(order.indexOf(7));
});

test('a filter that is not understood, or is too large, is refused', async () => {
  const find = await storeOf([{}]);
  const cyclic = {};
  cyclic.$not = cyclic;
  const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
  for (const [filter, code, words] of [
    [{ a: { $regex: 'x' } }, 'ERR_ARGUMENT', 'got "$regex"'],
    [{ $nor: [] }, 'ERR_ARGUMENT', 'got "$nor"'],
    [{ $gt: 1 }, 'ERR_ARGUMENT', '{ key: { $gt: … } }'],
    [{ a: undefined }, 'ERR_ARGUMENT', 'got undefined'],
    [{ a: Number.NaN }, 'ERR_ARGUMENT', 'got NaN'],
    [{ a: /x/ }, 'ERR_ARGUMENT', 'a RegExp'],
    [{ a: [1] }, 'ERR_ARGUMENT', 'Use $in'],
    [{ a: {} }, 'ERR_ARGUMENT', 'It is empty'],
    [{ a: { $in: 1 } }, 'ERR_ARGUMENT', 'an array'],
    [{ a: { $gt: null } }, 'ERR_ARGUMENT', 'a number, a string or a Date'],
    [{ a: { $exists: 1 } }, 'ERR_ARGUMENT', 'true or false'],
    [() => true, 'ERR_ARGUMENT', 'a plain object'],
    [null, 'ERR_ARGUMENT', 'a plain object'],
    [cyclic, 'ERR_RANGE', '16 levels'],
    [{ a: 'x'.repeat(4097) }, 'ERR_RANGE', '4096 characters'],
    [{ a: { $in: new Array(1e9) } }, 'ERR_RANGE', '10000 values'],
    [{ $or: many(129, (a) => ({ a })) }, 'ERR_RANGE', '128 conditions'],
    [Object.fromEntries(many(33, (at) => [at, 1])), 'ERR_RANGE', '32 keys'],
  ])
    await expectRefusal(find(filter), code, words);
});

test('filters on ever new keys take bounded memory', async () => {
  const find = await storeOf(points(3000).map(() => ({})));
  const usedAfter = async (first) => {
    await Promise.all(
      points(50)
        .map((_, at) => find({ [first + at]: 1 }))
        .map((found) => expect(found).resolves.toEqual([])),
    );
    return ctx.memory().used;
  };
  expect(await usedAfter(0)).toBe(await usedAfter(100));
});
