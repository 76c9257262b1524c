// Complex arithmetic for kernels.
import { deviceFunction, fma } from '@warpdock/jit';
import { type Float, LOCALS, type Local } from '../floats.js';

export type Complex = readonly [re: number, im: number];

export const times = deviceFunction(
  (a: Complex, b: Complex): Complex => [fma(a[0], b[0], -a[1] * b[1]), fma(a[0], b[1], a[1] * b[0])],
  { uses: { fma } },
);

/** Multiplies one of the complex numbers in a local array. */
export const multiplyAt = deviceFunction(
  (values: Local, index: number, factor: Complex): void => {
    const at = 2 * index;
    const product = times([values[at], values[at + 1]], factor);
    values[at] = product[0];
    values[at + 1] = product[1];
  },
  { uses: { times } },
);

/** The terms of the sine and of the cosine that matter within an eighth of a turn. */
const TERMS: Record<Float, number> = { float32: 5, float64: 9 };
/** By how much pi exceeds `Math.PI`. */
const PI_REST = 1.2246467991473532e-16;

/** The coefficients of x^first, x^(first + 2) and so on, with the highest first. */
function taylor(first: number, count: number): number[] {
  const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
  return Array.from({ length: count }, (_, k) => (-1) ** (k + 1) / factorial(first + 2 * k)).reverse();
}

/** Gives e^(-2πi power / n), for a whole power from 0 to n. */
export type Root = (power: number) => Complex;

/**
 * The quarter turns are taken off as integers, so the result is nearly as accurate as a table's. That takes about 20
 * instructions, which a transform can spare while it waits for memory, and leaves no table to make or to keep.
 */
export function rootsOf(n: number, dtype: Float): Root {
  const [step] = new LOCALS[dtype](1).fill(Math.PI / (2 * n));
  const stepRest = (fma(-step, 2 * n, Math.PI) + PI_REST) / (2 * n);
  const [sines, cosines] = [taylor(3, TERMS[dtype] - 1), taylor(2, TERMS[dtype])];
  return deviceFunction(
    (power: number): Complex => {
      const quarters = Math.floor((8 * power + n) / (2 * n));
      const steps = 4 * power - quarters * n;
      const angle = fma(steps, step, steps * stepRest);
      const square = angle * angle;
      const series = (terms: readonly number[]): number => {
        let total = terms[0];
        for (let k = 1; k < terms.length; k++) total = fma(total, square, terms[k]);
        return total;
      };
      const sine = fma(series(sines) * square, angle, angle);
      const cosine = fma(series(cosines), square, 1);
      const re = quarters & 1 ? sine : cosine;
      const im = quarters & 1 ? cosine : sine;
      return [(quarters + 1) & 2 ? -re : re, quarters & 2 ? im : -im];
    },
    { uses: { n, step, stepRest, sines, cosines, fma } },
  );
}
