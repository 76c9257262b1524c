// The functions that the jit rows turn into kernels. Calling them gives the expected values.
import { erf } from '@warpdock/jit';

export const formula = (a: number, b: number): number => a * b + Math.sin(a);

export const squaredDifference = (a: number, b: number): number => (a - b) ** 2;

export const cdf = (x: number): number => 0.5 * (1 + erf(x * Math.SQRT1_2));

export function blackScholes(spot: number, strike: number, years: number): number {
  const [rate, sigma] = [0.02, 0.3];
  const spread = sigma * Math.sqrt(years);
  const d = (Math.log(spot / strike) + (rate + 0.5 * sigma * sigma) * years) / spread;
  return spot * cdf(d) - strike * Math.exp(-rate * years) * cdf(d - spread);
}

export type Image = readonly ArrayLike<number>[];

export function stencil([y, x]: readonly [number, number, ...number[]], image: Image): number {
  const at = (row: number, column: number): number => image[row]?.[column] ?? 0;
  return 0.2 * (at(y, x) + at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1));
}

export function mandelbrot(re: number, im: number): number {
  let [x, y, steps] = [0, 0, 0];
  while (steps < 256 && x * x + y * y <= 4) {
    const next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
    steps++;
  }
  return steps;
}

/** `mandelbrot` with each step rounded to float32, since near the set's edge the rounding changes the count. */
export function mandelbrotInFloat32(re: number, im: number): number {
  const round = Math.fround;
  let [x, y, steps] = [0, 0, 0];
  while (steps < 256 && round(round(x * x) + round(y * y)) <= 4) {
    [x, y] = [round(round(round(x * x) - round(y * y)) + re), round(round(2 * x * y) + im)];
    steps++;
  }
  return steps;
}

/** The middles of `count` equal steps from `from` to `to`. */
export function axisOf(count: number, from: number, to: number): Float32Array {
  return Float32Array.from({ length: count }, (_, index) => from + ((index + 0.5) * (to - from)) / count);
}
