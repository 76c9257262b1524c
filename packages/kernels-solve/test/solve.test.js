import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { failure, open, valuesOf } from '../../core/test/support/context.js';
import { cholesky, eigh, inverse, leastSquares, solve } from '../dist/index.js';

const each = (length, fn) => Array.from({ length }, (_, index) => fn(index));
const matrixOf = (n, fn) => each(n, (i) => each(n, (j) => fn(i, j)));
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const dot = (a, b) => a.reduce((total, value, index) => total + value * b[index], 0);

describe.each(['float32', 'float64'])('%s', (dtype) => {
  test('a singular matrix gives NaN beside one that needs pivoting', () => {
    const ctx = open();
    const a = ctx.from([0, 2, 4, 0, 1, 2, 2, 4], { dtype, shape: [2, 2, 2] });
    expect(valuesOf(solve(a, ctx.from([6, 8, 1, 1], { dtype, shape: [2, 2] })))).toEqual([
      2,
      3,
      Number.NaN,
      Number.NaN,
    ]);
  });

  test('so does one whose last pivot is only rounding, but not one that is badly scaled', () => {
    const ctx = open();
    expect(
      valuesOf(
        inverse(
          ctx.from(
            matrixOf(3, (i, j) => 3 * i + j + 1),
            { dtype },
          ),
        ),
      ),
    ).toEqual(each(9, () => Number.NaN));
    const scaled = ctx.from([1, 1, 2 ** -70, 0], { dtype, shape: [2, 2] });
    expect(valuesOf(solve(scaled, ctx.from([3, 2 ** -70], { dtype })))).toEqual([1, 2]);
  });

  test('a fit does not depend on the scale of its columns, and refuses one that repeats', async () => {
    const ctx = open();
    const [large, small] = dtype === 'float32' ? [2 ** 100, 2 ** -100] : [2 ** 900, 2 ** -900];
    const a = [each(200, (i) => [large, i * small]), each(200, (i) => [Math.sin(i), 3 * Math.sin(i)])];
    const b = each(2, () => each(200, (i) => 5 + 2 * i));
    const [[first, second], repeated] = await leastSquares(
      ctx.from(a, { dtype }),
      ctx.from(b, { dtype }),
    ).toArray();
    expect([first * large, second * small]).toEqual(near([5, 2], 3));
    expect(repeated).toEqual([Number.NaN, Number.NaN]);
  });
});

// The larger size takes the blocked algorithms.
describe.each([4, 70])('matrices of size %i', (n) => {
  const good = (i, j) => (i === j ? n + i : Math.cos(i * j));
  const bad = {
    NaN: (i, j) => (i === 2 && j === 1 ? Number.NaN : good(i, j)),
    Infinity: (i, j) => (i === 2 && j === 2 ? Infinity : good(i, j)),
    singular: (i, j) => good(Math.max(i, 1), Math.max(j, 1)),
  };
  const calls = {
    solve: (a) => solve(a, a),
    leastSquares: (a) => leastSquares(a, a),
    inverse,
    cholesky,
    eigh: (a) => eigh(a).vectors,
  };

  test.each(Object.keys(calls))(
    '%s gives NaN for a bad matrix, and leaves its neighbours alone',
    async (name) => {
      const ctx = open();
      const run = (...all) =>
        calls[name](
          ctx.from(
            all.map((fn) => matrixOf(n, fn)),
            { dtype: 'float32' },
          ),
        ).toArray();
      const [alone] = await run(good);
      expect(alone.flat().every(Number.isFinite)).toBe(true);
      for (const fn of name === 'eigh' ? [bad.NaN, bad.Infinity] : Object.values(bad))
        expect(await run(good, fn, good)).toEqual([alone, matrixOf(n, () => Number.NaN), alone]);
    },
  );

  test('repeated eigenvalues have orthonormal vectors', async () => {
    const { values, vectors } = eigh(
      open().from(
        matrixOf(n, (i, j) => 1 + 2 * (i === j)),
        { dtype: 'float64' },
      ),
    );
    expect(valuesOf(values)).toEqual(
      near(
        each(n, (i) => (i < n - 1 ? 2 : 2 + n)),
        11,
      ),
    );
    const rows = await vectors.toArray();
    expect(matrixOf(n, (i, j) => dot(rows[i], rows[j])).flat()).toEqual(
      near(matrixOf(n, (i, j) => Number(i === j)).flat(), 12),
    );
    expect(rows.map((row) => row.at(-1))).toEqual(
      near(
        each(n, () => n ** -0.5),
        12,
      ),
    );
  });

  test('cholesky and eigh read only the lower triangle', () => {
    const ctx = open();
    const [whole, lower] = [good, (i, j) => (j > i ? Number.NaN : good(i, j))].map((fn) =>
      ctx.from(matrixOf(n, fn), { dtype: 'float32' }),
    );
    for (const run of [cholesky, calls.eigh]) expect(valuesOf(run(lower))).toEqual(valuesOf(run(whole)));
  });

  test('a graph of each solver gives what a call does', () => {
    const ctx = open();
    const a = ctx.from(matrixOf(n, good), { dtype: 'float32' });
    const graph = ctx.capture(() => Object.values(calls).map((call) => call(a)));
    graph.launch();
    expect(graph.result.map(valuesOf)).toEqual(Object.values(calls).map((call) => valuesOf(call(a))));
  });
});

test('solve finds whole solutions, in whatever order the rows come', () => {
  const ctx = open();
  const numbers = (length) =>
    fc.array(fc.integer({ min: -9, max: 9 }), { minLength: length, maxLength: length });
  fc.assert(
    fc.property(
      numbers(25),
      numbers(5),
      fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 }),
      (elements, x, order) => {
        const a = matrixOf(5, (i, j) => (order[i] === j ? 50 : elements[5 * i + j]));
        const [given, b] = [a, a.map((row) => dot(row, x))].map((values) =>
          ctx.from(values, { dtype: 'float64' }),
        );
        expect(valuesOf(solve(given, b))).toEqual(near(x, 12));
      },
    ),
  );
});

test.each([
  [solve, [[3, 2], [3]], 'ERR_SHAPE', /square matrices.*leastSquares/],
  [solve, [[4, 3, 3], [3]], 'ERR_SHAPE', /\[4, 3\] or \[4, 3, columns\]/],
  [
    leastSquares,
    [
      [0, 2 ** 30 + 1, 2],
      [0, 2 ** 30 + 1],
    ],
    'ERR_RANGE',
    /at most 1073741824 rows/,
  ],
  [inverse, [[3]], 'ERR_SHAPE', /last two axes/],
  [eigh, [[2, 3]], 'ERR_SHAPE', /square/],
  [leastSquares, [[2, 3], [2]], 'ERR_SHAPE', /at least as many rows/],
  [cholesky, [[0, 16_385, 16_385]], 'ERR_RANGE', /at most 16384 columns/],
])('bad call %#', (kernel, shapes, code, message) => {
  const ctx = open();
  expect(() => kernel(...shapes.map((shape) => ctx.empty('float32', shape)))).toThrow(failure(code, message));
});
