// Transforms of a few values in a thread's registers. Every index here is a constant once the loops are unrolled.
import { deviceFunction, fma } from '@warpdock/jit';
import { type Float, LOCALS, type Local } from '../floats.js';
import { type Complex, multiplyAt, type Root, rootsOf, times } from './complex.js';
import { primesOf } from './factors.js';

export interface Butterfly {
  /** Transforms the complex numbers from `start` on, in place. */
  readonly run: (values: Local, start: number) => void;
  /** Where it leaves each frequency. */
  readonly places: readonly number[];
}

export function butterflyOf(radix: number, dtype: Float): Butterfly {
  const primes = primesOf(radix);
  const root = rootsOf(radix, 'float64');
  const roots = Array.from({ length: radix }, (_, power) => root(power));
  const Floats = LOCALS[dtype];

  const turn = (values: Local, index: number, power: number): void => {
    if (4 * power === radix) {
      const re = values[2 * index];
      values[2 * index] = values[2 * index + 1];
      values[2 * index + 1] = -re;
    } else if (power > 0) multiplyAt(values, index, roots[power]);
  };
  /** Replaces two numbers with their sum and their difference. */
  const fold = (values: Local, first: number, second: number): void => {
    const a = 2 * first;
    const b = 2 * second;
    const re = values[b];
    const im = values[b + 1];
    values[b] = values[a] - re;
    values[b + 1] = values[a + 1] - im;
    values[a] += re;
    values[a + 1] += im;
  };
  /** The frequencies k and prime - k have the same cosines and opposite sines, which halves the work. */
  const odd = (values: Local, start: number, span: number, prime: number): void => {
    for (let j = 1; 2 * j < prime; j++) fold(values, start + j * span, start + (prime - j) * span);
    const folded = new Floats(2 * prime);
    for (let j = 0; j < 2 * prime; j++) folded[j] = values[2 * (start + (j >> 1) * span) + (j & 1)];
    for (let part = 0; part < 2; part++) {
      let total = folded[part];
      for (let k = 1; 2 * k < prime; k++) {
        total += folded[2 * k + part];
        let even = folded[part];
        let uneven = 0;
        for (let j = 1; 2 * j < prime; j++) {
          const [cosine, sine] = roots[((j * k) % prime) * (radix / prime)];
          const difference = folded[2 * (prime - j) + 1 - part];
          even = fma(folded[2 * j + part], cosine, even);
          uneven = j === 1 ? difference * sine : fma(difference, sine, uneven);
        }
        values[2 * (start + (part === 0 ? k : prime - k) * span) + part] = even - uneven;
        values[2 * (start + (part === 0 ? prime - k : k) * span) + part] = even + uneven;
      }
      values[2 * start + part] = total;
    }
  };

  const run = deviceFunction(
    (values: Local, start: number): void => {
      let size = radix;
      for (const prime of primes) {
        const span = size / prime;
        for (let group = start; group < start + radix; group += size) {
          for (let j = 0; j < span; j++) {
            if (prime === 2) fold(values, group + j, group + j + span);
            else odd(values, group + j, span, prime);
            for (let k = 1; k < prime; k++) turn(values, group + j + k * span, (j * k * radix) / size);
          }
        }
        size = span;
      }
    },
    { uses: { radix, primes, roots, Floats, turn, fold, odd, multiplyAt, fma } },
  );
  return { run, places: roots.map((_, frequency) => placeOf(frequency, primes, radix)) };
}

function placeOf(frequency: number, [prime, ...others]: readonly number[], size: number): number {
  if (prime === undefined) return 0;
  return ((frequency % prime) * size) / prime + placeOf(Math.floor(frequency / prime), others, size / prime);
}

/** Multiplies the qth of the complex numbers from `start` on by the root `first + q * step`. */
export type Twiddle = (values: Local, start: number, first: number, step: number) => void;

/** Only about 2 sqrt(radix) roots are computed, and the others are products of two of those. */
export function twiddleOf(radix: number, root: Root, startsAtOne: boolean, dtype: Float): Twiddle {
  const few = Math.ceil(Math.sqrt(radix));
  const Floats = LOCALS[dtype];
  return deviceFunction(
    (values: Local, start: number, first: number, step: number): void => {
      const fine = new Floats(2 * few);
      for (let b = 1; b < few; b++) [fine[2 * b], fine[2 * b + 1]] = root(b * step);
      for (let a = 0; a < radix; a += few) {
        const isOne = startsAtOne && a === 0;
        const coarse: Complex = isOne ? [1, 0] : root(first + a * step);
        if (!isOne) multiplyAt(values, start + a, coarse);
        for (let b = 1; b < few && a + b < radix; b++) {
          const own: Complex = [fine[2 * b], fine[2 * b + 1]];
          multiplyAt(values, start + a + b, isOne ? own : times(coarse, own));
        }
      }
    },
    { uses: { radix, few, root, startsAtOne, Floats, multiplyAt, times } },
  );
}
