import { defineKernel, mismatch, NUMERIC_DTYPES } from '@warpdock/core/extend';

/** Element i is `start + i * step`. Floats are computed in float64 and rounded once; integers are exact, and wrap. */
export const arange = defineKernel(import.meta.url, {
  name: 'arange',
  summary: 'Fills with evenly spaced numbers, in place.',
  dtypes: NUMERIC_DTYPES,
  inputs: [{ name: 'buffer', kind: 'inout' }],
  options: {
    start: { type: 'number', default: 0, summary: 'The first element' },
    step: { type: 'number', default: 1, summary: 'The difference between neighbouring elements' },
  },
  shape({ buffer }, options, dtype) {
    for (const [name, value] of Object.entries(options)) {
      if (dtype.includes('float') || Number.isSafeInteger(value)) continue;
      throw mismatch(
        'ERR_RANGE',
        `arange option ${name}`,
        `a whole number within ±2^53 for ${dtype}`,
        String(value),
      );
    }
    return buffer;
  },
  examples: () => [{}, { options: { start: 100, step: -3 } }],
  reference: {
    all: ({ buffer }, { start, step }) => Array.from(buffer.data, (_, index) => start + index * step),
  },
});
