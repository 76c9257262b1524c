// jit's interpreter beside a plain JavaScript loop over the same function.
import { type Context, createContext } from '@warpdock/core';
import { elementwise, grid } from '@warpdock/jit';
import { checkEach, checkSample, randomFloats } from '../data.js';
import {
  axisOf,
  formula,
  mandelbrot,
  mandelbrotInFloat32,
  squaredDifference,
  stencil,
} from '../functions.js';
import type { Figures, Table } from '../table.js';
import { compare } from './beside-javascript.js';

const SIDE = 4096;
const LENGTH = SIDE ** 2;

function formulaLoop(a: Float32Array, b: Float32Array, c: Float32Array): void {
  for (let i = 0; i < c.length; i++) c[i] = formula(a[i] as number, b[i] as number);
}

function affineLoop(a: Float32Array, b: Float32Array, c: Float32Array): void {
  for (let i = 0; i < c.length; i++) c[i] = (a[i] as number) * (b[i] as number) + 1;
}

function sumLoop(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += squaredDifference(a[i] as number, b[i] as number);
  return total;
}

/** As one would write it for speed, on a flat array. */
function stencilLoop(a: Float32Array, c: Float32Array): void {
  for (let y = 0, i = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++, i++) {
      const vertical = (y > 0 ? (a[i - SIDE] as number) : 0) + (y < SIDE - 1 ? (a[i + SIDE] as number) : 0);
      const horizontal = (x > 0 ? (a[i - 1] as number) : 0) + (x < SIDE - 1 ? (a[i + 1] as number) : 0);
      c[i] = 0.2 * ((a[i] as number) + vertical + horizontal);
    }
  }
}

function mandelbrotLoop(xs: Float32Array, ys: Float32Array, c: Float32Array): void {
  for (let y = 0; y < SIDE; y++)
    for (let x = 0; x < SIDE; x++) c[y * SIDE + x] = mandelbrot(xs[x] as number, ys[y] as number);
}

function* comparisons(ctx: Context): Generator<Figures[number]> {
  const [a, b, c] = [randomFloats(LENGTH, 'a'), randomFloats(LENGTH, 'b'), new Float32Array(LENGTH)];
  const shape = [SIDE, SIDE];
  const [x, y, out] = [ctx.from(a).reshape(shape), ctx.from(b).reshape(shape), ctx.empty('float32', shape)];
  const checkOut = (): void => checkSample(out.readSync(), (index) => c[index] as number, 1e-6);

  const affine = elementwise((u, v) => u * v + 1);
  yield compare(
    ctx,
    '`a * b + 1`',
    1,
    () => affine(x, y, { out }),
    () => affineLoop(a, b, c),
  );
  checkOut();
  const fused = elementwise(formula);
  yield compare(
    ctx,
    '`a * b + sin(a)`',
    1,
    () => fused(x, y, { out }),
    () => formulaLoop(a, b, c),
  );
  checkOut();
  const squared = elementwise(squaredDifference);
  yield compare(
    ctx,
    'Sum of `(a - b) ** 2`',
    1,
    () => squared.sum(x, y),
    () => sumLoop(a, b),
  );
  checkEach(squared.sum(x, y).readSync(), () => sumLoop(a, b), 2 ** -22);
  const smooth = grid(stencil);
  yield compare(
    ctx,
    'Five-point stencil',
    1,
    () => smooth(x, { out }),
    () => stencilLoop(a, c),
  );
  checkOut();

  const [xs, ys] = [axisOf(SIDE, -2, 1), axisOf(SIDE, -1.5, 1.5)];
  const [re, im, steps] = [ctx.from(xs), ctx.from(ys).reshape([SIDE, 1]), elementwise(mandelbrot)];
  yield compare(
    ctx,
    'Mandelbrot set',
    0.33,
    () => steps(re, im, { out }),
    () => mandelbrotLoop(xs, ys, c),
  );
  const expected = (index: number): number =>
    mandelbrotInFloat32(xs[index % SIDE] as number, ys[Math.floor(index / SIDE)] as number);
  checkSample(out.readSync(), expected, 0);
}

export const JIT_CPU: Table = {
  id: 'jit-cpu',
  measure() {
    using ctx = createContext({ device: 'cpu' });
    return [...comparisons(ctx)];
  },
};
