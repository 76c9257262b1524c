// The subset of JavaScript, on cases whose answers can be read off the page.
import { describe, expect, test } from 'vitest';
import { elementwise, erf, grid } from '../dist/index.js';
import { ctx, doubles, upload, valuesOf } from './support/context.js';

/** The kernel must give, in float64, exactly what the function gives. */
function expectSame(fn, columns, options) {
  const result = elementwise(fn, { to: 'float64', ...options })(...columns.map((column) => doubles(column)));
  expect(valuesOf(result)).toEqual(
    columns[0].map((_, row) => Number(fn(...columns.map((column) => column[row])))),
  );
}

describe('control flow', () => {
  test('each element takes its own branch', () => {
    expect(valuesOf(elementwise((x) => (x > 0 ? Math.sqrt(x) : -1))(upload('float32', [4, -4])))).toEqual([
      2, -1,
    ]);
  });

  test('each element loops its own number of times', () => {
    const collatz = elementwise(
      (start) => {
        let steps = 0;
        for (let n = start; n !== 1; n = n % 2 === 0 ? n / 2 : 3 * n + 1) steps++;
        return steps;
      },
      { to: 'int32' },
    );
    expect(valuesOf(collatz(upload('int32', [1, 2, 6, 27, 97, 871])))).toEqual([0, 1, 8, 111, 118, 178]);
  });

  test('break, continue, labels and an early return', () => {
    const countPrimes = (limit) => {
      if (limit < 2) return -1;
      let count = 0;
      candidates: for (let n = 2; ; n++) {
        if (n > limit) break;
        for (let d = 2; d * d <= n; d++) if (n % d === 0) continue candidates;
        count++;
      }
      return count;
    };
    expect(valuesOf(elementwise(countPrimes)(doubles([0, 2, 10, 100, 1000])))).toEqual([-1, 1, 4, 25, 168]);
  });

  test('a loop that is the same for all elements may hold branches that are not', () => {
    const fold = (x, rounds) => {
      let [value, flips, step] = [x, 0, 1];
      for (let i = 0; i < rounds; i++) {
        if (i === 1) continue;
        step *= 2;
        if (value > 20) {
          value -= step * flips;
          flips++;
        } else value += step;
      }
      return 1000 * value + flips;
    };
    const xs = Array.from({ length: 203 }, (_, i) => i % 41);
    expect(valuesOf(elementwise(fold)(upload('float32', xs), 6))).toEqual(xs.map((x) => fold(x, 6)));
  });

  test('a variable may start whole and become a fraction', () => {
    const harmonic = (n) => {
      let total = 0;
      for (let i = 1; i <= n; i++) total += 1 / i;
      return total;
    };
    expectSame(harmonic, [[0, 1, 2, 50]]);
  });
});

describe("JavaScript's corners", () => {
  const CORNERS = [
    -2.5,
    2.5,
    0.49999999999999994,
    -0.2,
    -7,
    3,
    33,
    -1,
    0,
    -0,
    Number.NaN,
    Infinity,
    -Infinity,
    2 ** 31,
    2 ** 32 + 5,
    -(2 ** 53),
    1e21,
    5e-324,
  ];
  const pairs = [CORNERS.flatMap((a) => CORNERS.map(() => a)), CORNERS.flatMap(() => CORNERS)];

  test.each([
    (a, _) => Math.round(a),
    (a, _) => Math.sign(a),
    (a, _) => Math.trunc(a),
    (a, _) => Math.fround(a),
    (a, _) => Math.clz32(a),
    (a, _) => ~a,
    (a, _) => !a,
    (a, _) => Number.isInteger(a),
    (a, b) => a % b,
    (a, b) => a / b,
    (a, b) => a << b,
    (a, b) => a >> b,
    (a, b) => a >>> b,
    (a, b) => Math.max(a, b),
    (a, b) => Math.min(a, b),
    (a, b) => Math.imul(a, b),
    (a, b) => a || b,
    (a, b) => a && b,
    (a, b) => a !== b,
    (a, b) => !(a < b),
  ])('%s', (fn) => expectSame(fn, pairs));

  test('the complement of a value that a branch has shown to be 0', () => {
    const countDown = (a, n) => {
      let left = n & 7;
      while (left-- > 0) if (!left) return a << ~left;
      return 5;
    };
    expect(valuesOf(elementwise(countDown)(upload('int32', [1, 2]), 3))).toEqual([-(2 ** 31), 0]);
  });

  test('powers that C defines otherwise', () => {
    expectSame(
      (a, b) => a ** b,
      [
        [1, -1, 1, Number.NaN, -8, 0],
        [Infinity, -Infinity, Number.NaN, 0, 1 / 3, -1],
      ],
    );
  });

  test.each([
    [(a, b) => a / b, 7, 2, 3.5],
    [(a, b) => a % b, -7, 3, -1],
    [(a, b) => a % b, 7, 0, Number.NaN],
    [(a, b) => a % b, -(2 ** 31), -1, 0],
    [(a, b) => a << b, 1, 33, 2],
    [(a, b) => a >>> b, -1, 0, 4294967295],
    [(a, b) => a * b, 2 ** 31 - 1, 2 ** 20, 2251799812636672],
    [(a, b) => Math.floor(a / b), -7, 2, -4],
  ])('on int32, %s of %i and %i is %d', (fn, a, b, expected) => {
    expect(elementwise(fn)(upload('int32', [a]), upload('int32', [b])).itemSync()).toBe(expected);
  });
});

describe('uses', () => {
  test('gives helpers, which may call each other, and constants', () => {
    const SCALE = 3;
    const square = (x) => x * x;
    function norm(x, y = 4) {
      return Math.sqrt(square(x) + square(y));
    }
    expectSame(
      (a, b) => SCALE * norm(a) + norm(b, 0),
      [
        [3, 0],
        [-2, 7],
      ],
      { uses: { SCALE, square, norm } },
    );
  });

  test('gives arrays and objects of constants, copied when the kernel is defined', () => {
    const polynomial = { coefficients: [2, 0, -1] };
    const kernel = elementwise(
      (x) => {
        let value = 0;
        for (let i = 0; i < polynomial.coefficients.length; i++)
          value = value * x + polynomial.coefficients[i];
        return value;
      },
      { uses: { polynomial } },
    );
    polynomial.coefficients[0] = 100;
    expect(valuesOf(kernel(doubles([0, 3])))).toEqual([-1, 17]);
  });

  test('two kernels with one source and different constants stay apart', () => {
    const times = (factor) => elementwise((x) => x * factor, { uses: { factor } });
    expect([2, 5, 2].map((factor) => times(factor)(doubles([7])).itemSync())).toEqual([14, 35, 14]);
  });

  test('erf needs no entry', () => {
    expect(elementwise((x) => erf(x))(doubles([0.5])).itemSync()).toBeCloseTo(0.5204998778130465, 15);
  });
});

describe('named outputs', () => {
  const polar = elementwise(
    (x, y) => ({ radius: Math.sqrt(x * x + y * y), isUpper: y > 0, quadrant: (x < 0) + 2 * (y < 0) }),
    { to: { quadrant: 'uint8' } },
  );

  test('each has its own dtype', () => {
    const result = polar(upload('float32', [3, -5]), upload('float32', [4, -12]));
    expect(Object.entries(result).map(([name, buffer]) => [name, buffer.dtype, valuesOf(buffer)])).toEqual([
      ['radius', 'float32', [5, 13]],
      ['isUpper', 'bool', [1, 0]],
      ['quadrant', 'uint8', [0, 3]],
    ]);
  });

  test('dispose frees those that the call allocated, and no other', () => {
    const [x, radius] = [upload('float32', [3]), ctx.empty('float32', 1)];
    const before = ctx.memory().live;
    const result = polar(x, 4, { out: { radius } });
    expect(result.radius).toBe(radius);
    result.dispose();
    expect([ctx.memory().live, radius.itemSync()]).toEqual([before, 5]);
  });

  test('a scope spares them', () => {
    expect(ctx.scope(() => polar(upload('float32', [3]), 4)).radius.itemSync()).toBe(5);
  });
});

test('the source may be a string, a declaration or a method', () => {
  const { method } = {
    method(x) {
      return x + 1;
    },
  };
  const forms = ['x => x + 1', ' function (x) { return x + 1 };\n', '(x => x + 1) // done', method];
  expect(forms.map((form) => elementwise(form)(doubles([1])).itemSync())).toEqual([2, 2, 2, 2]);
});

describe('grid', () => {
  const image = () => upload('float32', [1, 2, 3, 4, 5, 6], [2, 3]);

  test('a read outside a buffer is absent for ?? and ?., and otherwise NaN, or 0 from integers', () => {
    expect(valuesOf(grid(([y, x], a) => a[y + 1]?.[x - 1] ?? -1)(image()))).toEqual([-1, 4, 5, -1, -1, -1]);
    expect(valuesOf(grid(([y, x], a) => a[y][x + 2])(image()))).toEqual([
      3,
      Number.NaN,
      Number.NaN,
      6,
      Number.NaN,
      Number.NaN,
    ]);
    expect(valuesOf(grid(([i], a) => a[i - 1])(upload('int8', [7, 8])))).toEqual([0, 7]);
  });

  test('no index reads outside, whatever its value', () => {
    const indices = [1, -1, 3, 0.5, Number.NaN, Infinity, 2 ** 32, 2 ** 32 + 1, -(2 ** 32), 2 ** 64, 1e300];
    const inner = doubles([9, 9, 1, 2, 3, 9, 9]).subarray(2, 5);
    const result = grid(([i], at, a) => a[at[i]] ?? 0)(doubles(indices), inner);
    expect(valuesOf(result)).toEqual(indices.map((index) => [1, 2, 3][index] ?? 0));
  });

  test('a NaN element is present', () => {
    expect(grid(([i], a) => a[i] ?? 0)(doubles([Number.NaN])).itemSync()).toBeNaN();
  });

  test('loops over lengths, with rows passed to a helper', async () => {
    const dot = (u, v) => {
      let total = 0;
      for (let k = 0; k < u.length; k++) total += u[k] * v[k];
      return total;
    };
    const gram = grid(([i, j], a) => dot(a[i], a[j]), { uses: { dot } });
    expect(await gram(image(), { shape: [2, 2] }).toArray()).toEqual([
      [14, 32],
      [32, 77],
    ]);
  });

  test('needs no buffer, given a shape and a context, or out', async () => {
    const identity = grid(([y, x], scale) => (y === x ? scale : 0), { to: 'int8' });
    expect(await identity(3, { shape: [2, 2], context: ctx }).toArray()).toEqual([
      [3, 0],
      [0, 3],
    ]);
    expect(await identity(5, { out: ctx.empty('int8', [1, 2]) }).toArray()).toEqual([[5, 0]]);
  });

  test('an empty buffer has no elements to read', () => {
    expect(valuesOf(grid(([i], a) => a[i] ?? a.length - 1)(doubles([]), { shape: 2 }))).toEqual([-1, -1]);
  });
});
