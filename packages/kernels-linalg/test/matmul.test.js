import { createContext } from '@warpdock/core';
import { matmul } from '@warpdock/kernels-linalg';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const ctx = createContext();
const DTYPES = ['float16', 'bfloat16', 'float32', 'float64'];
const from = (dtype, values, shape) => ctx.from(values, { dtype, shape });
const filled = (dtype, shape, valueAt) =>
  from(
    dtype,
    new Float64Array(shape.reduce((a, b) => a * b, 1)).map((_, at) => valueAt(at)),
    shape,
  );

/** Whole numbers, whose sums stay small enough to be exact in every dtype. */
function expectProduct(dtype, [batch, rows, depth, columns], transposeA, transposeB, offset) {
  const ofA = (matrix, row, k) => ((matrix + 3 * row + 7 * k) % 5) - 2;
  const ofB = (matrix, column, k) =>
    k >= depth - 2 || (k + column + matrix) % Math.ceil(depth / 50) === 0 ? ((column + k) % 3) - 1 : 0;
  const factor = (side, isDepthLast, valueAt) => {
    const values = new Float64Array(offset + batch * side * depth).fill(Number.NaN);
    for (let matrix = 0, at = offset; matrix < batch; matrix++, at += side * depth) {
      for (let line = 0; line < side; line++)
        for (let k = 0; k < depth; k++)
          values[at + (isDepthLast ? line * depth + k : k * side + line)] = valueAt(matrix, line, k);
    }
    return from(dtype, values)
      .subarray(offset)
      .reshape([batch, ...(isDepthLast ? [side, depth] : [depth, side])]);
  };
  const out = ctx
    .empty(dtype, offset + batch * rows * columns)
    .subarray(offset)
    .reshape([batch, rows, columns]);
  const actual = matmul(factor(rows, !transposeA, ofA), factor(columns, transposeB, ofB), {
    transposeA,
    transposeB,
    out,
  }).readSync();
  const productRow = (matrix, row) =>
    Array.from({ length: columns }, (_, column) => {
      let sum = 0;
      for (let k = 0; k < depth; k++) sum += ofA(matrix, row, k) * ofB(matrix, column, k);
      return sum;
    });
  let wrong = -1;
  for (let matrix = 0, at = 0; matrix < batch; matrix++) {
    // A result depends only on its row modulo 5, so few sums need working out.
    const known = Array.from({ length: Math.min(rows, 5) }, (_, row) => productRow(matrix, row));
    for (let row = 0; row < rows; row++)
      for (let column = 0; column < columns; column++, at++)
        if (wrong < 0 && actual[at] !== known[row % 5][column]) wrong = at;
  }
  expect(wrong, `${dtype} ${[batch, rows, depth, columns]} ${[transposeA, transposeB, offset]}`).toBe(-1);
}

function expectEachLayout(dtype, lengths) {
  for (const layout of [0, 1, 2, 3])
    ctx.scope(() => expectProduct(dtype, lengths, layout % 2 === 1, layout > 1, layout === 3 ? 1 : 0));
}

describe.each(DTYPES)('%s', (dtype) => {
  test('any small product is right', () => {
    const length = fc.oneof(
      fc.integer({ min: 1, max: 9 }),
      fc.integer({ min: 1, max: 140 }),
      fc.constantFrom(16, 64, 128),
    );
    const lengths = fc.tuple(fc.constantFrom(1, 1, 3), length, length, length);
    const property = fc.property(lengths, fc.boolean(), fc.boolean(), fc.nat(2), (...call) =>
      ctx.scope(() => expectProduct(dtype, ...call)),
    );
    fc.assert(property, { numRuns: 150 });
  });

  // Between them, these reach every tile on a large card, with and without a split of the depth.
  test.each([
    [1, 2041, 392, 1789],
    [1, 1784, 385, 2040],
    [2, 250, 3000, 264],
    [1, 3000, 136, 14],
    [1, 40, 20_001, 24],
    [1, 3, 100_000, 2],
    [1, 1, 2000, 1000],
  ])('%i of %i × %i by %i columns, in each layout', (...lengths) => expectEachLayout(dtype, lengths));

  test('an infinity or a NaN reaches only its own row', () => {
    const a = filled(dtype, [70, 37], (at) => ({ 37: Infinity, 110: Number.NaN })[at] ?? 1);
    const result = matmul(
      a,
      filled(dtype, [37, 21], () => 1),
    ).readSync();
    expect([...result]).toEqual(
      Array.from(result, (_, at) => [37, Infinity, Number.NaN][Math.floor(at / 21)] ?? 37),
    );
  });
});

// With cuBLAS, these are large enough to be padded with zeros. The CPU has no such step, and would take long.
test.skipIf(ctx.device.kind === 'cpu').each([
  ['float16', [1, 1501, 1403, 1297], 0],
  ['float16', [2, 1203, 1304, 1096], 1],
  ['bfloat16', [2, 1200, 1301, 1097], 2],
  ['bfloat16', [2, 1201, 1303, 1097], 3],
])('a large %s product of %j with unaligned rows is right', (dtype, lengths, layout) =>
  ctx.scope(() => expectProduct(dtype, lengths, layout % 2 === 1, layout > 1, layout === 3 ? 1 : 0)),
);

// On sm_90, these take tiles of both orientations, with and without a split of the depth.
describe.skipIf(ctx.device.kind === 'cpu').each(['float16', 'bfloat16'])('%s on a card', (dtype) => {
  test.each([
    [1, 130, 30_001, 77],
    [1, 40, 2048, 4104],
    [150, 136, 72, 200],
    [3, 700, 520, 258],
  ])('%i of %i × %i by %i columns, in each layout', (...lengths) => expectEachLayout(dtype, lengths));
});

test('a large batch may share its left factor', () =>
  ctx.scope(() => {
    const [batch, side] = [6, 150];
    const reversal = filled('float32', [side, side], (at) =>
      Number(Math.floor(at / side) + (at % side) === side - 1),
    );
    const actual = matmul(
      reversal,
      filled('float32', [batch, side, side], (at) => at),
    ).readSync();
    const rowOf = (at) => Math.floor(at / side) % side;
    expect(actual.findIndex((value, at) => value !== at + (side - 1 - 2 * rowOf(at)) * side)).toBe(-1);
  }));

test.each([1, 10, 300])('float32 is never rounded, with %i columns', (columns) => {
  const value = 1 + 2 ** -23;
  const identity = filled('float32', [300, columns], (at) =>
    Number(Math.floor(at / columns) === at % columns),
  );
  expect(
    new Set(
      matmul(
        filled('float32', [300, 300], () => value),
        identity,
      ).readSync(),
    ),
  ).toEqual(new Set([value]));
});

test.each(['float16', 'bfloat16'])('%s is summed in float32', (dtype) => {
  // In 16 bits, the sum would stop growing at 2,048 or 256, and halfway it would overflow float16.
  const a = filled(dtype, [24, 2 ** 18 + 4096], (at) => (at % (2 ** 18 + 4096) < 2 ** 17 + 4096 ? 1 : -1));
  expect(
    new Set(
      matmul(
        a,
        filled(dtype, [2 ** 18 + 4096, 24], () => 1),
      ).readSync(),
    ),
  ).toEqual(new Set([4096]));
});

test.each([
  [[3], [3], []],
  [[2, 3], [3], [2]],
  [[3], [5, 3, 4], [5, 4]],
  [
    [7, 1, 2, 3],
    [5, 3, 4],
    [7, 5, 2, 4],
  ],
  [
    [2, 0],
    [0, 4],
    [2, 4],
  ],
  [
    [0, 2, 3],
    [3, 4],
    [0, 2, 4],
  ],
])('%j by %j gives %j, as in NumPy', (a, b, shape) => {
  const result = matmul(
    filled('float32', a, () => 1),
    filled('float32', b, () => 2),
  );
  expect([result.shape, [...result.readSync()]]).toEqual([shape, Array(result.length).fill(2 * a.at(-1))]);
});

test.each([
  [[2, 3], [4, 5], {}, /\[2, 3\] and \[4, 5\]/],
  [[2, 3], [3, 5], { transposeB: true }, /\[2, 3\] and \[3, 5\] transposed/],
  [[2, 2, 3], [4, 3, 5], {}, /\[2, 2, 3\] and \[4, 3, 5\]/],
  [[], [3], {}, /at least one axis.*multiply/],
])('%j by %j is ERR_SHAPE', (a, b, options, message) => {
  expect(() => matmul(ctx.empty('float32', a), ctx.empty('float32', b), options)).toThrow(
    expect.objectContaining({ code: 'ERR_SHAPE', message: expect.stringMatching(message) }),
  );
});

test('the result may not be an input', () => {
  const x = ctx.empty('float32', [4, 4]);
  expect(() => matmul(x, x, { out: x })).toThrow(expect.objectContaining({ code: 'ERR_OVERLAP' }));
});
