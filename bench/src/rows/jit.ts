import type { Context, DeviceBuffer } from '@warpdock/core';
import { elementwise, erf, grid } from '@warpdock/jit';
import { uniform } from '@warpdock/kernels-random';
import { checkEach, checkSample, LARGE } from '../data.js';
import {
  axisOf,
  blackScholes,
  cdf,
  formula,
  mandelbrot,
  mandelbrotInFloat32,
  squaredDifference,
  stencil,
} from '../functions.js';
import type { Row, Work } from '../row.js';

const SMALL = 1024;
const OPTIONS = 2 ** 26;
const IMAGE = 16_384;
const PICTURE = 8192;

const between = elementwise((unit, low, high) => low + unit * (high - low));

function random(ctx: Context, length: number, seed: number, low = 0, high = 1): DeviceBuffer<'float32'> {
  const unit = uniform(ctx.empty('float32', length), { seed });
  return between(unit, low, high, { out: unit });
}

function prepareFormula(ctx: Context, length: number): Work {
  const [a, b, out] = [random(ctx, length, 1), random(ctx, length, 2), ctx.empty('float32', length)];
  const kernel = elementwise(formula);
  return {
    run: () => kernel(a, b, { out }),
    check() {
      const [x, y] = [a.readSync(), b.readSync()];
      checkSample(out.readSync(), (index) => formula(x[index] as number, y[index] as number), 1e-6);
    },
  };
}

export const JIT_ROWS: readonly Row[] = [
  {
    id: 'jit-formula',
    title: '`a * b + sin(a)`, 2^28',
    target: 0.98,
    bytes: 12 * LARGE,
    calls: 20,
    prepare: (ctx) => prepareFormula(ctx, LARGE),
  },
  {
    id: 'jit-sum',
    title: 'Sum of `(a - b) ** 2`, 2^28',
    target: 0.97,
    bytes: 8 * LARGE,
    calls: 20,
    prepare(ctx) {
      const [a, b, out] = [random(ctx, LARGE, 1), random(ctx, LARGE, 2), ctx.empty('float32', [])];
      const kernel = elementwise(squaredDifference);
      return {
        run: () => kernel.sum(a, b, { out }),
        check() {
          const [x, y] = [a.readSync(), b.readSync()];
          let total = 0;
          for (let index = 0; index < LARGE; index++)
            total += squaredDifference(x[index] as number, y[index] as number);
          checkEach(out.readSync(), () => total, 2 ** -22);
        },
      };
    },
  },
  {
    id: 'jit-black-scholes',
    title: 'Black-Scholes call price, three inputs of 2^26',
    target: 0.92,
    bytes: 16 * OPTIONS,
    calls: 50,
    prepare(ctx) {
      const spot = random(ctx, OPTIONS, 1, 5, 30);
      const strike = random(ctx, OPTIONS, 2, 1, 100);
      const years = random(ctx, OPTIONS, 3, 0.25, 10);
      const out = ctx.empty('float32', OPTIONS);
      const kernel = elementwise(blackScholes, { uses: { cdf, erf } });
      return {
        run: () => kernel(spot, strike, years, { out }),
        check() {
          const [s, k, t] = [spot.readSync(), strike.readSync(), years.readSync()];
          const price = (index: number): number =>
            blackScholes(s[index] as number, k[index] as number, t[index] as number);
          checkSample(out.readSync(), price, 3e-5);
        },
      };
    },
  },
  {
    id: 'jit-stencil',
    title: 'Five-point stencil, 16,384²',
    target: 0.9,
    bytes: 8 * IMAGE ** 2,
    calls: 20,
    prepare(ctx) {
      const image = random(ctx, IMAGE ** 2, 1).reshape([IMAGE, IMAGE]);
      const out = ctx.empty('float32', image.shape);
      const kernel = grid(stencil);
      return {
        run: () => kernel(image, { out }),
        check() {
          const values = image.readSync();
          const rows = Array.from({ length: IMAGE }, (_, y) => values.subarray(y * IMAGE, (y + 1) * IMAGE));
          checkSample(
            out.readSync(),
            (index) => stencil([Math.floor(index / IMAGE), index % IMAGE], rows),
            1e-6,
          );
        },
      };
    },
  },
  {
    id: 'jit-mandelbrot',
    title: 'Mandelbrot set, 8,192², at most 256 steps',
    target: 0.8,
    calls: 20,
    prepare(ctx) {
      const [xs, ys] = [axisOf(PICTURE, -2, 1), axisOf(PICTURE, -1.5, 1.5)];
      const [re, im] = [ctx.from(xs), ctx.from(ys).reshape([PICTURE, 1])];
      const out = ctx.empty('int32', [PICTURE, PICTURE]);
      const kernel = elementwise(mandelbrot, { to: 'int32' });
      const steps = (index: number): number =>
        mandelbrotInFloat32(xs[index % PICTURE] as number, ys[Math.floor(index / PICTURE)] as number);
      return { run: () => kernel(re, im, { out }), check: () => checkSample(out.readSync(), steps, 0) };
    },
  },
  {
    id: 'jit-first-call',
    title: 'Defining a new function and calling it once',
    target: 2,
    calls: 3,
    prepare(ctx) {
      const [a, b, out] = [random(ctx, SMALL, 1), random(ctx, SMALL, 2), ctx.empty('float32', SMALL)];
      let scale = 1;
      return {
        run() {
          // A new constant makes code that no cache has, in memory or on disk.
          scale = 1 + Math.random();
          elementwise(`(a, b) => a * b + Math.sin(a) * ${scale}`)(a, b, { out });
        },
        check() {
          const [x, y] = [a.readSync(), b.readSync()];
          const expected = (u: number, v: number): number => u * v + Math.sin(u) * scale;
          checkSample(out.readSync(), (index) => expected(x[index] as number, y[index] as number), 1e-6);
        },
      };
    },
  },
  {
    id: 'jit-call',
    title: 'One call on 1,024 elements, `out` given',
    target: 1.5,
    calls: 20_000,
    prepare: (ctx) => prepareFormula(ctx, SMALL),
  },
];
