// Data that is hard on floating point: tiny, huge, far from zero, cancelling, or with an outlier anywhere.
import fc from 'fast-check';
import { FORMATS } from './exact.js';

/** In [-1, 1). */
export function noise(index) {
  const mixed = Math.imul(index ^ (index >>> 9), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 31 - 1;
}

/** Each gives a value in [-1, 1] from a random one and the position, from 0 to 1. */
const PATTERNS = {
  noise: (random) => random,
  constant: () => 0.9,
  offset: (random) => 0.7 + random / 1000,
  rising: (_, position) => position,
  step: (_, position) => (position < 0.5 ? 0.1 : 0.7),
  cancelling: (random, position) => (position < 0.5 ? 0.9 : -0.9) + random / 20,
  spread: (random) => random ** 15,
};

/** Exponents of two: anywhere in the range, and often where values or their squares reach its ends. */
export function exponents(dtype) {
  const { least, greatest, precision } = FORMATS[dtype];
  const near = (centre) => fc.integer({ min: Math.round(centre) - 4, max: Math.round(centre) + 4 });
  return fc.oneof(
    fc.integer({ min: least, max: greatest }),
    ...[least + precision, least / 2, 0, greatest / 2, greatest - 4].map(near),
  );
}

/** A recipe for `valuesFrom`. */
export function recipes(dtype) {
  return fc.record({
    pattern: fc.constantFrom(...Object.keys(PATTERNS)),
    exponent: exponents(dtype),
    seed: fc.nat(),
    outlier: fc.option(
      fc.record({
        position: fc.oneof(fc.constantFrom(0, 1), fc.double({ min: 0, max: 1, noNaN: true })),
        exponent: fc.oneof(fc.constantFrom(5, 17, 30), fc.integer({ min: -2000, max: 2000 })),
      }),
      { freq: 2 },
    ),
  });
}

export function valuesFrom({ pattern, exponent, seed, outlier }, dtype, length) {
  const values = Array.from(
    { length },
    (_, index) => PATTERNS[pattern](noise(seed + index), index / length) * 1.9 * 2 ** exponent,
  );
  if (outlier) {
    const power = Math.min(FORMATS[dtype].greatest, exponent + outlier.exponent);
    values[Math.round(outlier.position * (length - 1))] = -1.3 * 2 ** power;
  }
  return values;
}
