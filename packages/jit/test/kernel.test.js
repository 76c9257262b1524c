import { describe, expect, test } from 'vitest';
import { deviceFunction, elementwise, fma, grid, kernel, rsqrt } from '../dist/index.js';
import { ctx, doubles, failure, pattern, positionsOf, upload, valuesOf, viewOf } from './support/context.js';

const zeros = (dtype, shape) =>
  upload(dtype, new Array([shape].flat().reduce((a, b) => a * b)).fill(0), shape);
const range = (length) => Array.from({ length }, (_, index) => index);
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Checks and then launches a function whose first argument is a new buffer, and gives that buffer's values. */
async function resultOf(fn, [dtype, shape], args, options) {
  const [out, launch] = [zeros(dtype, shape), kernel(fn)];
  await launch.check(out, ...args, options);
  launch(out, ...args, options);
  return valuesOf(out);
}

describe('positions', () => {
  test('count along x, y and z', async () => {
    const place = (
      { threadIdx: t, blockIdx: b, blockDim: d, gridDim: g, globalIdx: i, globalDim: n, lane },
      out,
    ) => {
      const all = [
        t.x,
        t.y,
        t.z,
        b.x,
        b.y,
        b.z,
        d.x * d.y * d.z,
        g.x + 10 * g.y + 100 * g.z,
        n.x * n.y * n.z,
        lane,
      ];
      for (let k = 0; k < all.length; k++) out[i.z][i.y][i.x][k] = all[k];
    };
    const expected = positionsOf([6, 9, 10]).flatMap(([z, y, x]) => {
      const thread = (x % 5) + 5 * (y % 3) + 15 * (z % 3);
      return [x % 5, y % 3, z % 3, ...[x / 5, y / 3, z / 3].map(Math.floor), 45, 232, 540, thread % 32];
    });
    expect(
      await resultOf(place, ['int32', [6, 9, 10, 10]], [], { block: [5, 3, 3], grid: [2, 3, 2] }),
    ).toEqual(expected);
  });

  test.each([
    [0, 0],
    [1, 256],
    [256, 256],
    [257, 512],
    [[257, 3], 1536],
  ])('%j threads are rounded up to %i', async (threads, count) => {
    expect(
      await resultOf(({ atomicAdd }, out) => atomicAdd(out, 0, 1), ['int32', 1], [], { threads }),
    ).toEqual([count]);
  });

  test('stay exact beside float32 beyond 2^24', () => {
    const out = zeros('float32', 2);
    kernel(({ globalIdx: { x } }, out) => {
      if (x / 2 > 2 ** 23 && x < 2 ** 24 + 3) out[x - 2 ** 24 - 1] = (x / 2) % 1;
    })(out, { threads: 2 ** 24 + 3 });
    expect(valuesOf(out)).toEqual([0.5, 0]);
  });
});

describe('effects are as in JavaScript', () => {
  const one = { grid: 1, block: 1 };

  test.each([
    (_, a) => {
      a[0] += 1;
      a[0] += 1;
      a[1] = a[0];
    },
    (_, a, b) => {
      const old = b[2];
      a[2] = 9;
      a[3] = old + b[2];
      b[0] = a[3];
    },
    (_, a) => {
      let i = 0;
      a[i++] += 10;
      a[i++]++;
      a[i] = i;
      a[3] = --a[0];
    },
    (_, a) => {
      [a[0], a[1]] = [a[1], a[0]];
      a[2] ||= 7;
      a[3] &&= 8;
    },
    (_, a) => {
      a[3] = 9;
      for (let i = 0; i < 4; i++) a[i] += 1;
    },
    (_, a, b) => {
      for (let i = 1; i < a.length; i++) a[i] += b[i - 1];
    },
    (_, a, b) => {
      for (let i = 0; i < 4; i++) a[i] = b[3 - i] * 2;
    },
    (_, a) => {
      a[0] = 300;
      a[1] = -1.9;
      a[2] = Number.NaN;
      a[3] = a[0] + a[1];
    },
    (_, a) => {
      const pick = (c) => (c ? a[0]-- : a[1]++);
      a[2] = pick(a[3] > 9) + a[0];
    },
  ])('%s', (fn) => {
    for (const [dtype, Type] of Object.entries({
      int8: Int8Array,
      uint8: Uint8Array,
      uint32: Uint32Array,
      float64: Float64Array,
    })) {
      for (const isPassedTwice of [false, true]) {
        const arrays = [Type.of(1, 2, 0, 4), Type.of(5, 6, 7, 8)];
        const buffers = arrays.map((array) => upload(dtype, array));
        const argsOf = ([a, b]) => [a, isPassedTwice ? a : b].slice(0, fn.length - 1);
        kernel(fn)(...argsOf(buffers), one);
        fn(undefined, ...argsOf(arrays));
        expect(buffers.map(valuesOf)).toEqual(arrays.map((array) => [...array]));
      }
    }
  });

  test.each(['bool', 'int16', 'float16', 'bfloat16', 'float32', 'int64', 'uint64'])(
    '%s goes through shared memory whole',
    async (dtype) => {
      const x = upload(
        dtype,
        pattern(96).map((value) => (dtype === 'bool' ? value % 2 : value)),
      );
      const reverse = ({ threadIdx, shared, syncThreads }, out, x) => {
        const tile = shared(x.dtype, 96);
        for (let k = 0; k < 16; k++) tile[16 * threadIdx.x + k] = x[16 * threadIdx.x + k];
        syncThreads();
        for (let k = 0; k < 16; k++) out[16 * threadIdx.x + k] = tile[95 - 16 * threadIdx.x - k];
      };
      expect(await resultOf(reverse, [dtype, 96], [x], { grid: 1, block: 6 })).toEqual(valuesOf(x).reverse());
    },
  );

  test('a write outside an array or a row changes nothing', () => {
    const whole = zeros('int32', 12);
    kernel(({ threadIdx, shared, syncThreads }, a) => {
      const [tile, next, own, other] = [
        shared('int32', 4),
        shared('int32', 4),
        new Int32Array(2),
        new Int32Array(2),
      ];
      for (const index of [-1, 4, 1.5, Number.NaN, 2 ** 32, 4 + threadIdx.x])
        a[0][index] = a[index][0] = tile[index] = own[index] = 1;
      syncThreads();
      a[0][threadIdx.x] +=
        tile[threadIdx.x] + next[threadIdx.x] + own[threadIdx.x & 1] + other[threadIdx.x & 1];
    })(whole.subarray(4, 8).reshape([1, 4]), { grid: 1, block: 4 });
    expect(valuesOf(whole)).toEqual(new Array(12).fill(0));
  });

  test('buffers that partly overlap are refused if one is written', () => {
    const x = zeros('int32', 4);
    const copy = kernel(({ threadIdx }, from, to) => {
      to[threadIdx.x] = from[threadIdx.x];
    });
    expect(() => copy(x.subarray(1), x.subarray(0, 3), { grid: 1 })).toThrow(failure('ERR_OVERLAP'));
  });
});

describe('atomics', () => {
  const DTYPES = ['int32', 'uint32', 'int64', 'uint64', 'float32', 'float64'];

  test.each(DTYPES)('of %s give the old values, in a buffer and in shared memory', async (dtype) => {
    const count = ({ threadIdx, shared, syncThreads, atomicAdd }, out) => {
      const total = shared(out.dtype, 1);
      out[threadIdx.x] = atomicAdd(out, 4, 1);
      out[5 + threadIdx.x] = atomicAdd(total, 0, 1);
      syncThreads();
      if (threadIdx.x === 0) out[9] = total[0];
    };
    const values = (await resultOf(count, [dtype, 10], [], { grid: 1, block: 4 })).map(Number);
    expect([values.slice(0, 5).sort(), values.slice(5).sort()]).toEqual([range(5), range(5)]);
  });

  test.each(DTYPES)('of %s keep extremes, and exchange', (dtype) => {
    const values = dtype.startsWith('u') ? [50, 2 ** 31 + 1, 3, 60] : [-50, -8, -3, -60];
    const out = upload(dtype, [values[0], values[0], 1, 1, 0, 0]);
    kernel(
      ({ threadIdx, atomicMin, atomicMax, atomicExchange, atomicCompareExchange, atomicAdd }, out, x) => {
        atomicMin(out, 0, x[threadIdx.x]);
        atomicMax(out, 1, x[threadIdx.x]);
        if (atomicCompareExchange(out, 2, 1, 7) === 1) atomicAdd(out, 4, 1);
        atomicAdd(out, 5, atomicExchange(out, 3, 10));
      },
    )(out, upload(dtype, values.slice(1)), { grid: 100, block: 3 });
    expect(valuesOf(out).map(Number)).toEqual([Math.min(...values), Math.max(...values), 7, 10, 1, 2991]);
  });

  test('of floats keep a NaN, and put -0 below 0', () => {
    const out = upload('float32', [1, -Number.NaN, 0, -0]);
    kernel(({ atomicMin, atomicMax }, out) => {
      atomicMax(out, 0, Number.NaN);
      atomicMax(out, 1, 5);
      atomicMin(out, 2, -0);
      atomicMax(out, 3, 0);
    })(out, { grid: 2 });
    expect(valuesOf(out)).toEqual([Number.NaN, Number.NaN, -0, 0]);
  });

  test('set and clear all 64 bits', () => {
    const out = upload('uint64', [0n, 2n ** 64n - 1n]);
    kernel(({ threadIdx, atomicOr, atomicAnd }, out) => {
      atomicOr(out, 0, 1n << BigInt(2 * threadIdx.x + 1));
      atomicAnd(out, 1, ~(1n << BigInt(2 * threadIdx.x + 1)));
    })(out, { grid: 1, block: 32 });
    expect(valuesOf(out)).toEqual([0xaaaaaaaaaaaaaaaan, 0x5555555555555555n]);
  });

  test('count a two-dimensional histogram from many blocks', async () => {
    const [xs, ys] = [pattern(50_000, 1), pattern(50_000, 77)];
    const expected = new Array(121).fill(0);
    for (const [i, x] of xs.entries()) expected[11 * Math.floor(ys[i] / 10) + Math.floor(x / 10)]++;
    const count = ({ globalIdx: { x: i }, atomicAdd }, out, xs, ys) => {
      if (i < xs.length) atomicAdd(out[Math.floor(ys[i] / 10)], Math.floor(xs[i] / 10), 1);
    };
    expect(
      await resultOf(count, ['int32', [11, 11]], [doubles(xs), doubles(ys)], { threads: 50_000 }),
    ).toEqual(expected);
  });
});

describe.each([1, 33, 256, 1024])('in blocks of %i', (block) => {
  const combineAll = ({ globalIdx: { x: i }, blockSum, blockMin, blockMax, blockScan, warpSum }, out, x) => {
    if (i >= x.length) return;
    const results = [blockSum(x[i]), blockMin(x[i]), blockMax(x[i]), blockScan(x[i]), warpSum(x[i])];
    for (let k = 0; k < 5; k++) out[i][k] = results[k];
  };

  test.each(['int32', 'int64', 'float32', 'float64'])(
    'sums, extremes and scans of %s leave out threads that have returned',
    async (dtype) => {
      const values = pattern(2 * block + Math.ceil(block / 3)).map((value) => value - 120);
      const expected = values.flatMap((_, i) => {
        const own = values.slice(i - (i % block), i - (i % block) + block);
        const warp = (i % block) & ~31;
        return [
          sum(own),
          Math.min(...own),
          Math.max(...own),
          sum(own.slice(0, i % block)),
          sum(own.slice(warp, warp + 32)),
        ];
      });
      const got = await resultOf(combineAll, [dtype, [values.length, 5]], [upload(dtype, values)], {
        grid: 3,
        block,
      });
      expect(got.map(Number)).toEqual(expected);
    },
  );

  test('sums of integers and booleans are exact beside float32', async () => {
    const add = ({ threadIdx, blockSum, warpSum }, out, x, _narrow) => {
      const results = [blockSum(x[0]), blockSum(threadIdx.x % 2 === 0), warpSum(1), blockSum(x[0] / 2) * 2];
      if (threadIdx.x === 0) for (let k = 0; k < 4; k++) out[k] = results[k];
    };
    const got = await resultOf(add, ['int64', 4], [upload('int32', [2 ** 31 - 1]), zeros('float32', 1)], {
      grid: 1,
      block,
    });
    expect(got.map(Number)).toEqual([
      block * (2 ** 31 - 1),
      Math.ceil(block / 2),
      Math.min(block, 32),
      block * (2 ** 31 - 1),
    ]);
  });

  test('a float sum has the bits of a fixed order', async () => {
    const values = pattern(block).map((value) => Math.fround(1 / (value + 3)));
    const pairwise = (part, width = 32) =>
      width === 1
        ? (part[0] ?? 0)
        : Math.fround(pairwise(part, width / 2) + pairwise(part.slice(width / 2), width / 2));
    const total = range(Math.ceil(block / 32)).reduce(
      (so, warp) => Math.fround(so + pairwise(values.slice(32 * warp))),
      0,
    );
    const add = ({ threadIdx, blockSum }, out, x) => {
      out[threadIdx.x] = blockSum(x[threadIdx.x]);
    };
    expect(await resultOf(add, ['float32', block], [upload('float32', values)], { grid: 1, block })).toEqual(
      values.map(() => total),
    );
  });
});

describe('barriers', () => {
  test.each([
    'if (threadIdx.x % 2 === 0) §syncThreads();',
    'for (let i = threadIdx.x; i < x.length; i += 256) §syncThreads();',
    'for (let i = 0; i < n; i++) { if (x[threadIdx.x] > i) continue; §syncThreads(); }',
    'for (let i = 0; i < n; i++) { §syncThreads(); if (i === threadIdx.x) break; }',
    'let m = n; if (threadIdx.x > 3) m++; while (m-- > 0) §syncThreads();',
    'const wait = () => { if (threadIdx.x > 3) return; §syncThreads(); }; wait();',
    'x[threadIdx.x] = threadIdx.x < 9 ? §blockSum(1) : 0;',
    'if (atomicAdd(x, 0, 1) > 0) §syncThreads();',
    'if (Math.random() < 0.5) §syncThreads();',
  ])('%s is refused', (marked) => {
    const source = `({ threadIdx, syncThreads, blockSum, atomicAdd }, x, n) => {\n${marked.replace('§', '')}\n}`;
    const launch = () => kernel(source)(zeros('int32', 256), 2, { grid: 1 });
    expect(launch).toThrow(failure('ERR_COMPILE', /all the threads of a block/));
    if (marked.indexOf('§') < 60) expect(launch).toThrow(new RegExp(`\\| {${marked.indexOf('§') + 1}}\\^$`));
  });

  test('are refused when the kernel is defined, if no buffer decides it', () => {
    const half = ({ threadIdx, syncThreads }) => {
      if (threadIdx.x % 2 === 0) syncThreads();
    };
    expect(() => kernel(half)).toThrow(failure('ERR_COMPILE', /all the threads of a block/));
  });

  test('work after an early return, and in a loop whose bound is an argument', async () => {
    const rotate = ({ threadIdx: { x: i }, shared, syncThreads }, out, turns) => {
      const ring = shared('int32', 40);
      if (i >= 40) return;
      let value = i;
      for (let turn = 0; turn < turns; turn++) {
        ring[i] = value;
        syncThreads();
        value = ring[(i + 1) % 40];
        syncThreads();
      }
      out[i] = value;
    };
    expect(await resultOf(rotate, ['int32', 40], [7], { grid: 1, block: 128 })).toEqual(
      range(40).map((i) => (i + 7) % 40),
    );
  });

  test('work in a loop that the block ends together', async () => {
    const halve = ({ threadIdx, blockIdx, blockMax }, out, x) => {
      let [value, rounds] = [x[blockIdx.x] * threadIdx.x, 0];
      for (; blockMax(value) > 0; rounds++) value >>= 1;
      if (threadIdx.x === 0) out[blockIdx.x] = rounds;
    };
    expect(await resultOf(halve, ['int32', 3], [upload('int32', [0, 1, 5])], { grid: 3, block: 64 })).toEqual(
      [0, 6, 9],
    );
  });
});

test('shuffles take any numbers, and a lane beyond the warp gives its own', async () => {
  const exchange = ({ lane, threadIdx, shuffle, shuffleDown, shuffleXor, ballot }, out, x) => {
    const [big, isOdd] = shuffleXor([x[threadIdx.x], lane % 2 === 1], 1);
    const results = [big, isOdd, shuffle(threadIdx.x, 33), shuffleDown(lane / 4, 30) * 4, ballot(lane > 29)];
    for (let k = 0; k < 5; k++) out[threadIdx.x][k] = results[k];
  };
  const values = range(64).map((i) => 2n ** 60n + BigInt(i));
  const expected = range(64).flatMap((i) =>
    [values[i ^ 1], 1 - (i % 2), (i & 32) + 1, i % 32 < 2 ? (i % 32) + 30 : i % 32, 0xc0000000].map(BigInt),
  );
  expect(
    await resultOf(exchange, ['int64', [64, 5]], [upload('int64', values)], { grid: 1, block: 64 }),
  ).toEqual(expected);
});

test('each warp leaves a loop when its own ballot says so', async () => {
  const spread = ({ lane, threadIdx, shuffle, ballot }, out) => {
    let value = threadIdx.x;
    while (ballot(value < 100) !== 0) value = (shuffle(value, lane + 1) + 10) | 0;
    out[threadIdx.x] = value;
  };
  const after = (rounds, first) => range(32).map((lane) => first + ((lane + rounds) % 32) + 10 * rounds);
  expect(await resultOf(spread, ['int32', 64], [], { grid: 1, block: 64 })).toEqual([
    ...after(10, 0),
    ...after(7, 32),
  ]);
});

test('a launch is ordered by what it writes, on streams and in graphs', () => {
  const step = kernel(({ globalIdx: { x: i } }, from, to, amount) => {
    if (i < to.length) to[i] = from[i] + amount;
  });
  const [a, b, stream] = [zeros('int32', 100_000), zeros('int32', 100_000), ctx.createStream()];
  const graph = ctx.capture(() => step(b, a, 10, { threads: a.length }));
  for (let round = 0; round < 20; round++) {
    step(a, b, 1, { threads: a.length, stream });
    graph.launch();
  }
  expect(new Set(a.readSync())).toEqual(new Set([220]));
});

test.each([0, 1, 2, 4])(
  'neighbouring elements are right at the offset %i, in rows of any length',
  async (offset) => {
    const double = ({ threadIdx, blockIdx }, out, x) => {
      for (let i = 4 * threadIdx.x; i < x[0].length; i += 8)
        for (let k = 0; k < 4; k++)
          if (i + k < out[0].length) out[blockIdx.x][i + k] = 2 * (x[blockIdx.x][i + k] ?? -1);
    };
    for (const width of [1, 2, 6, 43, 64]) {
      const values = pattern(3 * width);
      const x = viewOf('float32', values, [3, width], offset);
      expect(await resultOf(double, ['float32', [3, width]], [x], { grid: 3, block: 2 })).toEqual(
        values.map((value) => 2 * value),
      );
    }
  },
);

test('an array has its shape', async () => {
  const measure = ({ shared }, out, x) => {
    [out[0], out[1]] = x.shape;
    out[2] = shared('int8', [2, 7]).shape[1];
  };
  expect(await resultOf(measure, ['int32', 3], [zeros('uint8', [4, 5])], { grid: 1, block: 1 })).toEqual([
    4, 5, 7,
  ]);
});

test('a shared array of float64 makes the call compute in float64', async () => {
  const add = ({ shared }, out, x) => {
    const total = shared('float64', 1);
    for (const value of x) total[0] += value;
    out[0] = total[0] - x[0];
  };
  expect(
    await resultOf(add, ['float32', 1], [upload('float32', [2 ** 30, 1, 1])], { grid: 1, block: 1 }),
  ).toEqual([2]);
});

test('a block can have 60,000 bytes of shared memory, all zeros at each start', async () => {
  const use = ({ threadIdx, blockIdx, shared, blockSum }, out) => {
    const tile = shared('int32', [150, 100]);
    let total = 0;
    for (let row = 0; row < 150; row++) total += ++tile[row][threadIdx.x];
    total = blockSum(total);
    if (threadIdx.x === 0) out[blockIdx.x] = total;
  };
  expect(new Set(await resultOf(use, ['int32', 300], [], { grid: 300, block: 100 }))).toEqual(
    new Set([15_000]),
  );
});

test('helpers with their own `uses` compose, and are told apart', async () => {
  const scaledBy = (FACTOR) => deviceFunction((x) => FACTOR * x, { uses: { FACTOR } });
  const chain = (steps) =>
    deviceFunction(
      (x) => {
        for (const step of steps) x = step(x);
        return x;
      },
      { uses: { steps } },
    );
  const FACTOR = 1000;
  const using = (f) => elementwise((x) => f(x) + FACTOR, { uses: { f, FACTOR } })(doubles([1])).itemSync();
  expect([
    using(chain([scaledBy(2), scaledBy(3)])),
    using(chain([scaledBy(5), deviceFunction('(x) => -x')])),
  ]).toEqual([1006, 995]);
  expect(chain([scaledBy(2)])(4)).toBe(8);
});

test('fma rounds once, in a kernel and in JavaScript', () => {
  const cases = [
    [0.1, 10, -1, 2 ** -54],
    [1 + 2 ** -52, 1 - 2 ** -52, -1, -(2 ** -104)],
    [1e308, 10, -Infinity, -Infinity],
    [2 ** 1023, 2, -(2 ** 1023), 2 ** 1023],
    [2 ** -1074, 1.5, 0, 2 ** -1073],
    [3, 4, -12, 0],
  ];
  const [a, b, c, expected] = range(4).map((column) => cases.map((row) => row[column]));
  expect(valuesOf(elementwise((x, y, z) => fma(x, y, z))(doubles(a), doubles(b), doubles(c)))).toEqual(
    expected,
  );
  expect(cases.map(([x, y, z]) => fma(x, y, z))).toEqual(expected);
  expect(elementwise((x) => fma(x, x, -1))(upload('float32', [1 + 2 ** -12])).itemSync()).toBe(
    2 ** -11 + 2 ** -24,
  );
});

test.each([
  ['float32', 2 ** -22],
  ['float64', 2 ** -51],
])('rsqrt of %s is close', (dtype, error) => {
  const values = [0.25, 3, 2 ** -130, 1e20].map(Math.fround);
  const got = valuesOf(elementwise((x) => rsqrt(x))(upload(dtype, values)));
  for (const [index, value] of values.entries())
    expect(Math.abs(got[index] * Math.sqrt(value) - 1)).toBeLessThanOrEqual(error);
});

describe('is refused before the launch', () => {
  const nothing = kernel((_, _x) => {});
  const x = zeros('int32', 4);

  test.each([
    [() => nothing(x), 'ERR_ARGUMENT', /grid and threads, got neither/],
    [() => nothing(x, { grid: 1, threads: 1 }), 'ERR_ARGUMENT', /got both/],
    [() => nothing({ grid: 1 }), 'ERR_ARGUMENT', /1 input \(_x\), got 0/],
    [() => nothing(x, { grid: 1.5 }), 'ERR_RANGE', /Math\.ceil/],
    [() => nothing(x, { grid: [1, 65_536] }), 'ERR_RANGE', /65535 blocks along y.*longest axis along x/],
    [
      () => nothing(x, { grid: 1, block: [32, 33] }),
      'ERR_RANGE',
      /at most 1024 threads, got 1056.*more blocks/,
    ],
    [() => kernel(() => {}, { block: [1, 1, 65] }), 'ERR_RANGE', /64 threads along z/],
    [() => nothing(x, { grid: 1, seed: -1 }), 'ERR_RANGE', /seed/],
    [
      () => kernel(({ shared }) => void shared('float64', [200, 200])),
      'ERR_COMPILE',
      /320000 bytes.*232448.*smaller tiles/,
    ],
    [
      () =>
        kernel(({ shared }, x) => {
          x[0] = shared('int32', 40_000)[1] + shared('int32', 40_000)[2];
        })(x, {
          grid: 1,
        }),
      'ERR_COMPILE',
      /320000 bytes/,
    ],
    [
      () => kernel(({ shared }, x) => void shared('int32', x.length)),
      'ERR_COMPILE',
      /constant whole number.*`uses`/,
    ],
    [() => kernel(({ shared }) => void shared('float', 4)), 'ERR_COMPILE', /dtype first/],
    [
      () =>
        kernel(({ shared }, n) => {
          while (n-- > 0) shared('int32', 4);
        }),
      'ERR_COMPILE',
      /before the loop/,
    ],
    [
      () => kernel(() => void new Float64Array(2000)),
      'ERR_COMPILE',
      /16000 bytes.*8192.*row for each thread/,
    ],
    [
      () => kernel(({ atomicAdd }, x) => atomicAdd(x, 0, 1))(zeros('uint8', 1), { grid: 1 }),
      'ERR_DTYPE',
      /x is uint8/,
    ],
    [
      () => kernel(({ atomicOr }, x) => atomicOr(x, 0, 1))(zeros('float32', 1), { grid: 1 }),
      'ERR_DTYPE',
      /array of integers/,
    ],
    [
      () =>
        kernel((_, x) => {
          x[0] = 1;
        })(x.reshape([2, 2]), { grid: 1 }),
      'ERR_SHAPE',
      /whole row of x/,
    ],
    [() => kernel(({ globalIdx }, x) => x[globalIdx.x] * 2), 'ERR_COMPILE', /no result/],
    [() => kernel('(_, x) => { x[threadIdx.x] = 1; }'), 'ERR_COMPILE', /first parameter/],
    [() => kernel('(_, x) => other(x)', { uses: { other: nothing } }), 'ERR_COMPILE', /is a kernel/],
    [() => grid(([i], x) => (x[i] = 1)), 'ERR_COMPILE', /grid can't write to a buffer.*use kernel/],
  ])('%s', (step, code, message) => expect(step).toThrow(failure(code, message)));
});

test('a generic kernel is compiled once for all its numbers', async () => {
  const [floats, integers] = [ctx.empty('float64', 1), ctx.empty('int64', 1)];
  const store = kernel('(_, a, b, x, n) => { a[0] = x / 2; b[0] = n - 1n; }', { generic: true, block: 1 });
  const { entries } = await ctx.profile(() => {
    for (const [x, n] of [
      [3, 5n],
      [-0.5, -(2n ** 62n)],
      [2 ** 40, 0n],
    ]) {
      store(floats, integers, x, n, { grid: 1 });
      expect([floats.itemSync(), integers.itemSync()]).toEqual([x / 2, n - 1n]);
    }
  });
  expect(entries.find(({ kind, name }) => kind === 'compile' && name.startsWith('kernel')).calls).toBe(1);
});
