import { createContext } from '@warpdock/core';
import { argsort, gather, sort, topk } from '@warpdock/kernels-sort';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const ctx = createContext();
const from = (dtype, values, shape) => ctx.from(values, { dtype, shape });
const valuesOf = (buffer) => [...buffer.readSync()];
const code = (value) => expect.objectContaining({ code: value });

function noise(index) {
  const mixed = Math.imul(index ^ (index >>> 9), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

/** Holds each row's result to the typed array's own sort, and its ties to rising indices. */
function expectRanked(x, { values, indices }, isDescending) {
  const [length, kept] = [x.shape.at(-1), indices.shape.at(-1)];
  const [data, got, order] = [x, values, indices].map((buffer) => buffer.readSync());
  for (let row = 0; row * length < data.length; row++) {
    const line = data.subarray(row * length, (row + 1) * length);
    const sorted = isDescending ? line.toSorted().reverse() : line.toSorted();
    let next = 0;
    for (let rank = 0; rank < kept; rank++) {
      if (!Object.is(sorted[rank], sorted[rank - 1])) next = 0;
      const index = Number(order[row * kept + rank]);
      // Only the last value's ties can be cut short, and then none before may be skipped.
      const isLast = Object.is(sorted[rank], sorted[kept - 1]);
      while (isLast && next < length && !Object.is(line[next], sorted[rank])) next++;
      const isNext = isLast ? index === next : index >= next;
      if (
        !isNext ||
        !Object.is(line[index], sorted[rank]) ||
        !Object.is(got[row * kept + rank], sorted[rank])
      )
        expect.fail(`row ${row}, rank ${rank}: ${got[row * kept + rank]} at ${index}, not ${sorted[rank]}`);
      next = index + 1;
    }
  }
}

function expectSorts(x, descending) {
  expectRanked(x, { values: sort(x, { descending }), indices: argsort(x, { descending }) }, descending);
}

test.each(['float16', 'bfloat16', 'float32', 'float64'])(
  '%s: -0 is before 0, and NaN is greatest',
  (dtype) => {
    const x = from(dtype, [Number.NaN, 0, -0, Infinity, -1, 0, Number.NaN]);
    expect(valuesOf(sort(x))).toEqual([-1, -0, 0, 0, Infinity, Number.NaN, Number.NaN]);
    expect(valuesOf(argsort(x, { descending: true }))).toEqual([0n, 6n, 3n, 1n, 5n, 2n, 4n]);
    expect(valuesOf(topk(x, { k: 2, largest: false }).values)).toEqual([-1, -0]);
  },
);

test('ties in topk go to the lowest index', () => {
  const { values, indices } = topk(from('float32', [5, 5, 1]), { k: 2 });
  expect([valuesOf(values), valuesOf(indices)]).toEqual([
    [5, 5],
    [0n, 1n],
  ]);
});

test('any floats sort as a typed array does', () => {
  const floats = fc.float64Array({ minLength: 1, maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(floats, fc.boolean(), fc.nat(), (values, descending, count) =>
      ctx.scope(() => {
        const [x, k] = [ctx.from(values), 1 + (count % values.length)];
        expectSorts(x, descending);
        expectRanked(x, topk(x, { k, largest: descending }), descending);
      }),
    ),
  );
});

// Random bits hold NaNs of both signs, and the shapes reach each of the card's methods.
describe.each(['int8', 'uint16', 'float16', 'int32', 'float32', 'uint64', 'float64'])(
  'random %s',
  (dtype) => {
    const width = Number(/\d+/.exec(dtype)) / 8;
    const random = (shape) => {
      const bytes = new Uint8Array(shape.reduce((a, b) => a * b, width)).map((_, at) => 256 * noise(at));
      // Zeros of both signs.
      for (let at = 0; at < bytes.length; at += 37 * width)
        bytes.fill(0, at, at + width)[at + width - 1] = at & (8 * width) ? 128 : 0;
      return ctx.fromBytes(bytes, dtype, shape);
    };

    test.each([[[70, 64]], [[70, 65]], [[3, 4096]], [[3, 4097]], [[2, 12_288]], [[70_001]]])(
      '%j sorts both ways',
      (shape) =>
        ctx.scope(() => {
          for (const descending of [false, true]) expectSorts(random(shape), descending);
        }),
    );

    test.each([
      [[40, 129], 129],
      [[40, 100], 11],
      [[99, 3], 3],
      [[99, 601], 10],
      [[3, 20_001], 7],
      [[100_003], 2048],
      [[2, 50_003], 2048],
      [[2, 140_001], 2049],
    ])('topk of %j, k = %i', (shape, k) =>
      ctx.scope(() => {
        const x = random(shape);
        for (const largest of [false, true]) expectRanked(x, topk(x, { k, largest }), largest);
      }),
    );
  },
);

test('rows long enough to be sorted one by one', () =>
  ctx.scope(() => {
    const values = new Int32Array(2 ** 24 + 2).map((_, at) => 2 ** 24 * noise(at));
    expectSorts(ctx.from(values, { shape: [2, values.length / 2] }), true);
  }));

// A card sorts 2^26 elements at a time, and the CPU has no batches.
test.skipIf(ctx.device.kind === 'cpu')('more rows than one batch holds', () =>
  ctx.scope(() => {
    const [rows, length] = [13_500, 5000];
    const x = ctx.from(
      new Int16Array(rows * length).map((_, at) => 65536 * noise(at)),
      { shape: [rows, length] },
    );
    const [values, indices] = [sort(x), argsort(x)].map((result) => result.subarray(-200));
    expectRanked(x.subarray(-200), { values, indices }, false);
  }),
);

test.each([
  ['rising', (at) => at],
  ['falling', (at) => -at],
  ['constant', () => 3],
  ['mostly tied', (at) => (noise(at) < 1e-5 ? 4 : 3)],
])('topk of three million that are %s', (_, valueAt) =>
  ctx.scope(() => {
    const x = ctx.from(new Int32Array(3_000_002).map((_, at) => valueAt(at))).subarray(1);
    for (const k of [100, 2000, 5000]) expectRanked(x, topk(x, { k }), true);
  }),
);

// Under ThreadSanitizer, 4 GiB take minutes, and under an emulator far longer.
test.skipIf(process.env.WARPDOCK_EMULATOR)(
  'topk and gather reach past 2^32',
  { tags: 'large', timeout: 600_000 },
  () =>
    ctx.scope(() => {
      const x = ctx.empty('uint8', 2 ** 32 + 9);
      const zeros = ctx.from(new Uint8Array(2 ** 26));
      for (let at = 0; at < 2 ** 32; at += 2 ** 26) x.subarray(at, at + 2 ** 26).copyFrom(zeros);
      x.subarray(2 ** 32).write(Uint8Array.of(0, 0, 7, 0, 0, 0, 0, 0, 9));
      const { indices } = topk(x, { k: 3 });
      expect(valuesOf(indices)).toEqual([2n ** 32n + 8n, 2n ** 32n + 2n, 0n]);
      expect(valuesOf(gather(x, indices))).toEqual([9, 7, 0]);
    }),
);

test('gather gives zeros for an index out of range', () => {
  const x = from('int16', [1, 2, 3, 4], [2, 2]);
  const picked = gather(x, from('int64', [1, -1, 2, 2n ** 63n - 1n, -(2n ** 63n), 0], [2, 3]));
  expect([picked.shape, valuesOf(picked)]).toEqual([
    [2, 3, 2],
    [3, 4, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2],
  ]);
  expect(valuesOf(gather(from('float32', [], [0, 2]), from('int64', [0])))).toEqual([0, 0]);
});

test('gather puts fill where an index has no row, for every dtype, width and offset', () => {
  const FILLS = {
    bool: 1,
    int8: -128,
    uint8: 255,
    int16: -300,
    uint16: 65535,
    int32: -70_000,
    uint32: 2 ** 32 - 1,
    int64: -(2n ** 63n) + 1n,
    uint64: 2n ** 64n - 3n,
    float16: -1.5,
    bfloat16: -Infinity,
    float32: Number.NaN,
    float64: 0.1,
  };
  const calls = [fc.integer({ min: 1, max: 17 }), fc.nat(3), fc.array(fc.integer({ min: -2, max: 4 }))];
  for (const [dtype, fill] of Object.entries(FILLS)) {
    const typed = typeof fill === 'bigint' ? BigInt : Number;
    const check = (width, offset, indices) =>
      ctx.scope(() => {
        const data = Array.from({ length: offset + 3 * width }, (_, at) => typed(dtype === 'bool' ? 0 : at));
        const rows = [0, 1, 2].map((row) => data.slice(offset + row * width, offset + (row + 1) * width));
        const x = from(dtype, data).subarray(offset).reshape([3, width]);
        expect(valuesOf(gather(x, from('int32', indices), { fill }))).toEqual(
          indices.flatMap((index) => rows[index] ?? Array(width).fill(fill)),
        );
      });
    fc.assert(fc.property(...calls, check), { numRuns: 20 });
  }
});

test('gather refuses a fill that its dtype would change', () => {
  const indices = from('int32', [-1]);
  expect(() => gather(from('int32', [1]), indices, { fill: Number.NaN })).toThrow(code('ERR_RANGE'));
  expect(() => gather(from('uint8', [1]), indices, { fill: -1 })).toThrow(/option fill.*from 0 to 255/);
  expect(() => gather(from('int64', [1]), indices, { fill: 2 ** 60 })).toThrow(/pass a bigint/);
});

test('nothing sorts to nothing, and what has no answer is refused', () => {
  const x = from('int8', [1, 2, 3, 4], [2, 2]);
  expect(argsort(from('int8', [], [3, 0])).shape).toEqual([3, 0]);
  expect(topk(x, { k: 0 }).values.shape).toEqual([2, 0]);
  expect(() => topk(x, { k: 3 })).toThrow(/expected at most 2, the length of a row, got 3/);
  expect(() => sort(from('int8', [1], []))).toThrow(code('ERR_SHAPE'));
  expect(() => sort(x, { out: x })).toThrow(code('ERR_OVERLAP'));
  expect(() => gather(x, from('float32', [0]))).toThrow(code('ERR_DTYPE'));
});
