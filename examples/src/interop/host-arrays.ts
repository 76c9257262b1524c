// The library allocates and copies on each call. It works; the benchmark shows what that costs.
import assert from 'node:assert/strict';
import { createContext } from '@warpdock/core';

import { openPlain } from './plain.js';

const ctx = createContext({ device: 'cuda' });
const plain = openPlain(ctx);

const a = Float32Array.from({ length: 100_000 }, Math.random);
const b = a.map(Math.random);
const c = new Float32Array(a.length);
plain.cuda_sum(a, b, c);
assert.deepEqual(
  c,
  a.map((value, index) => value + (b[index] as number)),
);
console.log('cuda_sum works on host arrays.');
