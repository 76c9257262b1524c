// The library allocates and copies; a Warpdock kernel works on its memory.
import assert from 'node:assert/strict';
import { createContext } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { openPlain } from './plain.js';

const ctx = createContext({ device: 'cuda' });
const plain = openPlain(ctx);

const values = Float32Array.from({ length: 100_000 }, Math.random);
const back = new Float32Array(values.length);
using buffer = plain.device_alloc(values.length);

plain.copy_in(buffer, values);
plain.copy_out(back, buffer);
assert.deepEqual(back, values);

add(buffer, buffer, { out: buffer });
plain.copy_out(back, buffer);
assert.deepEqual(
  back,
  values.map((value) => 2 * value),
);
console.log("The round trip is exact, and add works on the library's memory.");
