import { defineKernel } from '@warpdock/core/extend';
import { draw, type Words } from './philox.js';

const fraction24 = (word: number): number => (word >>> 8) * 2 ** -24;
const fraction53 = (high: number, low: number): number => high * 2 ** -32 + (low >>> 11) * 2 ** -53;

function boxMuller(aboveZero: number, turns: number): number[] {
  const radius = Math.sqrt(-2 * Math.log(aboveZero));
  return [radius * Math.cos(2 * Math.PI * turns), radius * Math.sin(2 * Math.PI * turns)];
}

function declare(
  name: string,
  summary: string,
  floats: (words: Words) => number[],
  doubles: (words: Words) => number[],
  tolerance = {},
) {
  return defineKernel(import.meta.url, {
    name,
    summary,
    dtypes: ['float32', 'float64'],
    inputs: [{ name: 'buffer', kind: 'inout' }],
    options: {
      seed: {
        type: 'uint64',
        default: 0,
        summary:
          'Chooses the sequence. uniform and normal are correlated at one seed, so give them different ones',
      },
      offset: { type: 'uint64', default: 0, summary: 'How many numbers of the sequence to skip' },
    },
    examples: () => [{}, { options: { seed: 2n ** 63n + 5n, offset: 2n ** 34n - 3n } }],
    reference: {
      all: ({ buffer }, { seed, offset }, dtype) =>
        dtype === 'float32'
          ? draw(seed, offset, buffer.data.length, 4, floats)
          : draw(seed, offset, buffer.data.length, 2, doubles),
      ...tolerance,
    },
  });
}

/** Fills and returns the buffer. Element i depends only on the seed, offset + i and the dtype. */
export const uniform = declare(
  'uniform',
  'Fills with random numbers in [0, 1), with the same bits on every device.',
  (words) => words.map(fraction24),
  ([a, b, c, d]) => [fraction53(a, b), fraction53(c, d)],
);

/** Fills and returns the buffer. Element i depends only on the seed, offset + i and the dtype. */
export const normal = declare(
  'normal',
  'Fills with random numbers of mean 0 and variance 1.',
  ([a, b, c, d]) =>
    [a, c].flatMap((word, pair) =>
      boxMuller(Math.fround(Math.fround(word) + 1) * 2 ** -32, fraction24(pair ? d : b)),
    ),
  ([a, b, c, d]) => boxMuller(1 - fraction53(a, b), fraction53(c, d)),
  { ulps: 4, absolute: 1e-14 },
);
