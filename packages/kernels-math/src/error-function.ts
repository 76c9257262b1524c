// The reference for `erf`, which JavaScript lacks.

/** The exact series works on integers with this many bits of fraction, which outlast its cancellation. */
const BITS = 128n;
/** 2 / √π, to 40 places. */
const FACTOR = (11283791670955125738961589031215451716881n << BITS) / 10n ** 40n;
const STEPS = 64;

const toNumber = (fixed: bigint): number => Number(fixed) / 2 ** Number(BITS);
const atSteps: number[] = [];

/** By the Maclaurin series, which is too slow for every element. */
function exactlyAt(step: number): number {
  const x = (BigInt(step) << BITS) / BigInt(STEPS);
  let total = 0n;
  for (let n = 0n, power = x; power > 0n; power = ((power * x * x) >> (2n * BITS)) / ++n)
    total += (n % 2n === 0n ? power : -power) / (2n * n + 1n);
  return toNumber((total * FACTOR) >> BITS);
}

/** By a short Taylor series from the step below. From 6 on, the result rounds to 1. */
export function errorFunction(x: number): number {
  if (!(Math.abs(x) < 6) || x === 0) return Math.sign(x);
  const step = Math.floor(Math.abs(x) * STEPS);
  const [start, rest] = [step / STEPS, Math.abs(x) - step / STEPS];
  // These are the terms of the slope at start + rest, over the slope at start.
  let [earlier, term, tail] = [0, 1, 0];
  for (let n = 1; n < 12; n++) {
    [earlier, term] = [term, (-2 * rest * (start * term + rest * earlier)) / n];
    tail += term / (n + 1);
  }
  atSteps[step] ??= exactlyAt(step);
  const rise = toNumber(FACTOR) * Math.exp(-start * start) * rest;
  return Math.sign(x) * (atSteps[step] + (rise + rise * tail));
}
