import { knn, normalize } from '@warpdock/kernels-search';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  ctx,
  expectNearest,
  filled,
  KINDS,
  maskOf,
  matrix,
  noise,
  resultOf,
  valuesOf,
  wholeNumbers,
} from './support.js';

describe.each(['float32', 'float16', 'bfloat16'])('%s', (dtype) => {
  test.each(['dot', 'cosine', 'l2'])('%s agrees with float64 for every width of batch', (metric) => {
    for (const [rows, dimension, count, k] of [
      [3001, 384, 1, 10],
      [17_000, 136, 1, 10],
      [1300, 101, 13, 1],
      [2500, 50, 32, 2048],
      [700, 72, 70, 30],
    ]) {
      ctx.scope(() => {
        const queries = filled(dtype, [count, dimension], (at) => noise(-1 - at));
        expectNearest(filled(dtype, [rows, dimension], noise), queries, { k, metric });
      });
    }
  });

  test.each(['dot', 'cosine', 'l2'])('%s agrees with float64 for a few long rows', (metric) => {
    for (const dimension of [40_000, 140_001]) {
      ctx.scope(() => {
        const [vectors, queries] = [
          filled(dtype, [5, dimension], (at) => Math.round(3 * noise(at))),
          filled(dtype, [3, dimension], (at) => Math.round(3 * noise(-1 - at))),
        ];
        const mask = ctx.from([1, 0, 1, 1, 1], { dtype: 'bool' });
        expectNearest(vectors, queries, { k: 5, metric, mask });
      });
    }
  });

  test('equal rows tie, and go by index', () => {
    const vectors = filled(dtype, [9000, 33], (at) => noise(at % 33));
    for (const metric of ['dot', 'cosine', 'l2']) {
      const [indices] = resultOf(knn(vectors, vectors.subarray(7, 9), { k: 600, metric }));
      expect(indices).toEqual([...Array(600).keys(), ...Array(600).keys()]);
    }
  });

  test('NaN comes after every number, then the padding', () => {
    const vectors = matrix(
      [
        [Number.NaN, 0],
        [-2, 0],
        [0, 0],
        [3, 4],
        [9, 9],
      ],
      dtype,
    );
    const mask = ctx.from([1, 1, 1, 1, 0], { dtype: 'bool' });
    const find = (metric) => resultOf(knn(vectors, matrix([[2, 0]], dtype), { k: 5, metric, mask }));
    expect(find('dot')).toEqual([
      [3, 2, 1, 0, -1],
      [6, 0, -4, Number.NaN, -Infinity],
    ]);
    expect(find('cosine')).toEqual([
      [3, 2, 1, 0, -1],
      [Math.fround(0.6), 0, -1, Number.NaN, -Infinity],
    ]);
    expect(find('l2')).toEqual([
      [2, 1, 3, 0, -1],
      [4, 16, 17, Number.NaN, Infinity],
    ]);
  });

  test('a few numbers are found among many NaNs', () => {
    const vectors = filled(dtype, [20_000, 2], (at) =>
      at >> 1 === 3333 || at >> 1 === 900 ? -at : Number.NaN,
    );
    expect(resultOf(knn(vectors, matrix([[1, 1]], dtype), { k: 4 }))[0]).toEqual([900, 3333, 0, 1]);
  });
});

test('any shape and mask agrees with float64', () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  const call = fc.record({
    kind: fc.constantFrom(...KINDS),
    sizes: fc.tuple(upTo(3000), upTo(70), upTo(40), upTo(60)),
    maskAxes: fc.nat(2),
    share: fc.constantFrom(0, 0.02, 0.5),
    offset: fc.nat(3),
  });
  fc.assert(
    fc.property(
      call,
      ({ kind: [dtype, metric], sizes: [rows, dimension, count, k], maskAxes, share, offset }) =>
        ctx.scope(() => {
          const [vectors, queries] = [
            wholeNumbers(dtype, [rows, dimension], 0, offset),
            wholeNumbers(dtype, [count, dimension], -1e6),
          ];
          expectNearest(vectors, queries, { k, metric, mask: maskOf(maskAxes, count, rows, share) });
        }),
    ),
    { numRuns: 60 },
  );
});

test.each([
  ['float32', 10_000, 1],
  ['float16', 1500, 2],
  ['bfloat16', 200_000, 1500],
])('%s distances stay accurate far from the origin', (dtype, centre, spread) => {
  const far = (at) => centre + spread * noise(at);
  const vectors = filled(dtype, [5000, 256], far);
  // Every third query is near the origin, and needs no such care.
  const queries = filled(dtype, [70, 256], (at) => ((at >> 8) % 3 ? far(-1 - at) : noise(at)));
  for (const count of [5, 70])
    expectNearest(vectors, queries.subarray(0, count), { k: 5, metric: 'l2' }, { step: 2 });
});

describe('many points of a few elements', () => {
  test.each([
    ['float32', 'dot', 3],
    ['float32', 'l2', 4],
    ['float16', 'l2', 1],
    ['bfloat16', 'dot', 2],
  ])('of %s each find their nearest by %s, with %i elements', (dtype, metric, dimension) =>
    ctx.scope(() => {
      const [vectors, queries] = [
        filled(dtype, [530, dimension], noise),
        filled(dtype, [700, dimension], (at) => noise(at + 9999)),
      ];
      expectNearest(vectors, queries, { k: 1, metric });
    }),
  );

  test('pass over NaN, take the first of equal rows, and survive a sum that overflows on its way', () => {
    const big = 2 ** 127;
    const rows = [[Number.NaN, 0, 0], ...Array(300).fill([1, 0, 0]), [big, big, -big], [big, big, -big]];
    const kinds = [
      [1, 1, 1],
      [-1, 0, 0],
      [Number.NaN, 0, 0],
    ];
    const queries = Array.from({ length: 900 }, (_, at) => kinds[at % 3]);
    const repeated = (values) => queries.map((_, at) => values[at % 3]);
    expect(resultOf(knn(matrix(rows), matrix(queries), { k: 1, metric: 'dot' }))).toEqual([
      repeated([301, 1, 0]),
      repeated([big, -1, Number.NaN]),
    ]);
  });
});

test('multiples of one vector tie by cosine', () => {
  const vectors = filled('float32', [30_000, 2], (at) => (1 + ((at >> 1) % 97)) * (1 + (at & 1)));
  expect(resultOf(knn(vectors, matrix([[1, 2]]), { k: 3, metric: 'cosine' }))).toEqual([
    [0, 1, 2],
    [1, 1, 1],
  ]);
});

test('many rows and queries need at most 64 MiB', () =>
  ctx.scope(() => {
    const [vectors, queries] = [
      filled('float32', [600_000, 2], noise),
      filled('float32', [260, 2], (at) => noise(-at)),
    ];
    ctx.synchronizeSync();
    ctx.trim();
    const { reserved } = ctx.memory();
    expectNearest(vectors, queries, { k: 1024, metric: 'l2' }, { step: 37 });
    const scratch = ctx.memory().reserved - reserved - 260 * 1024 * 12;
    expect(scratch).toBeGreaterThan(2 ** 20);
    expect(scratch).toBeLessThanOrEqual(64 * 2 ** 20);
  }));

test('one query may have one axis, and there may be no rows', () => {
  const query = ctx.from(Float32Array.of(1, 0));
  expect(
    knn(
      matrix([
        [0, 1],
        [1, 0],
      ]),
      query,
      { k: 1 },
    ).indices.shape,
  ).toEqual([1]);
  expect(resultOf(knn(ctx.empty('float32', [0, 2]), query, { k: 2 }))).toEqual([
    [-1, -1],
    [-Infinity, -Infinity],
  ]);
  expect(knn(matrix([[0, 1]]), ctx.empty('float32', [0, 2]), { k: 3 }).scores.shape).toEqual([0, 3]);
});

test('what does not fit is refused with its shape', () => {
  const x = matrix([
    [1, 2],
    [3, 4],
    [5, 6],
  ]);
  expect(() => knn(x, matrix([[1, 2, 3]]), { k: 1 })).toThrow(/\[queries, 2\].*got the shape \[1, 3\]/);
  expect(() => knn(x.reshape([6]), x, { k: 1 })).toThrow(/vectors: expected \[n, dimension\]/);
  expect(() => knn(x, x, { k: 1, mask: ctx.empty('bool', [2, 3]) })).toThrow(/\[3\] or \[3, 3\]/);
  for (const k of [0, 2049])
    expect(() => knn(x, x, { k })).toThrow(expect.objectContaining({ code: 'ERR_RANGE' }));
});

test('bits and int8 take their own metrics, up to the longest rows whose sums are exact', () => {
  const [bits, numbers] = [
    matrix(
      [
        [0b1011, 255],
        [0, 0],
      ],
      'uint8',
    ),
    matrix([[1, 2]]),
  ];
  expect(resultOf(knn(bits, matrix([[0b0011, 0]], 'uint8'), { k: 3, metric: 'hamming' }))).toEqual([
    [1, 0, -1],
    [2, 9, Infinity],
  ]);
  expect(() => knn(bits, bits, { k: 1 })).toThrow(
    expect.objectContaining({ code: 'ERR_DTYPE', message: expect.stringContaining("'hamming'") }),
  );
  expect(() => knn(numbers, numbers, { k: 1, metric: 'hamming' })).toThrow(/bits packed in uint8/);

  const ends = filled('int8', [200, 2 ** 15], (at) => (at >> 15 === 7 ? 127 : -128));
  expect(
    resultOf(knn(ends, ends.subarray(0, 1), { k: 200, metric: 'l2' })).map((values) => values.at(-1)),
  ).toEqual([7, 255 ** 2 * 2 ** 15]);
  const longer = ctx.empty('int8', [1, 2 ** 15 + 1]);
  expect(() => knn(longer, longer, { k: 1 })).toThrow(/at most 32768 elements/);
});

test('normalize keeps zeros, spreads NaN, and neither overflows nor vanishes', () => {
  const x = matrix([
    [3 * 2 ** 100, 4 * 2 ** 100],
    [0, 0],
    [Number.NaN, 1],
    [0, -(2 ** -149)],
  ]);
  expect(valuesOf(normalize(x, { out: x }))).toEqual(
    [0.6, 0.8, 0, 0, Number.NaN, Number.NaN, 0, -1].map(Math.fround),
  );
});

test.each([129, 257, 1025])('normalize takes rows of %i squared', (side) =>
  ctx.scope(() => {
    const length = side ** 2;
    const values = normalize(filled('float32', [2, length], (at) => (at < length ? 3 : -5))).readSync();
    expect([...new Set(values.subarray(0, length)), ...new Set(values.subarray(length))]).toEqual(
      [1 / side, -1 / side].map(Math.fround),
    );
  }),
);
