import { defineKernel } from '@warpdock/core/extend';
import { bytesOf } from '../tables.js';
import { scanSlowly } from './reference.js';
import { JSON_STATE_CELLS } from './tape.js';

const SAMPLE = new TextEncoder().encode(
  '{"id": 9007199254740993, "e": [1.5, -2e-3, -0, 1e999, null], "\\u00e9": {"id": 18446744073709551615},\n' +
    '"t": "a\\n\\ud83d\\ude00 é", "u": ["\\ud83d", "\\x", true, false, NaN, {}]}\r\n',
);

/**
 * Commas and colons are checked, and get no token. The scan stops at a fault, when `tokens` is full, or before a token that may go
 * on in the next piece. `state` says where and why, and carries the open brackets to the next call. It starts as zeros. The escapes
 * of a string that isn't a key are decoded in place. tape.ts has the layout of `tokens` and `state`.
 */
export const scanJson = defineKernel(import.meta.url, {
  name: 'scanJson',
  summary: 'Cuts a piece of JSON into tokens, checks their order, and parses the numbers.',
  backends: ['cpu'],
  dtypes: ['uint8'],
  inputs: [
    { name: 'text', kind: 'inout', shape: ['n'] },
    { name: 'state', kind: 'inout', dtype: 'int64', shape: [JSON_STATE_CELLS] },
  ],
  options: {
    room: { type: 'integer', min: 1, max: 2 ** 24, summary: 'The most tokens to give' },
    isLast: { type: 'boolean', default: false, summary: 'Whether the whole text ends with this piece' },
  },
  outputs: {
    tokens: { dtype: 'uint32', shape: ['room', 4], count: 'count' },
    count: { dtype: 'int64', shape: [] },
  },
  examples: (size) =>
    [
      { options: { room: size + 1 }, text: (index: number) => SAMPLE[index % SAMPLE.length] as number },
      {
        options: { room: 7, isLast: true },
        text: (index: number) => SAMPLE[index % SAMPLE.length] as number,
      },
      { options: { room: size + 1, isLast: true }, text: (index: number) => SAMPLE[index % 61] as number },
    ].map(({ options, text }) => ({ shapes: { text: [size] }, options, values: { text, state: () => 0 } })),
  reference: { all: ({ text }, { room, isLast }) => scanSlowly(bytesOf(text), room, isLast) },
});
