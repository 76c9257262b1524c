// The library launches on the default stream, between two pieces of our own queued work.
import assert from 'node:assert/strict';
import { createContext } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { fill } from '@warpdock/kernels-zero';
import { openPlain } from './plain.js';

const ctx = createContext({ device: 'cuda' });
const plain = openPlain(ctx);

const [first, second] = [ctx.createStream(), ctx.createStream()];
const buffer = ctx.empty('float32', 2 ** 26);
for (let round = 0; round < 100; round++) {
  for (let step = 0; step < 10; step++) fill(buffer, 5, { stream: first });
  plain.zero(buffer, 256);
  const end = buffer.subarray(-1000);
  add(end, 1, { out: end, stream: second });
  assert.deepEqual([await buffer.subarray(0, 1).item(), ...new Set(await end.read())], [0, 1]);
}

// @ts-expect-error: a float64 buffer doesn't even compile.
assert.throws(() => plain.zero(ctx.empty('float64', 4), 256), { code: 'ERR_DTYPE' });
assert.throws(() => plain.zero(ctx.empty('float32', 2 ** 31), 256), { code: 'ERR_RANGE' });
assert.throws(() => plain.zero(buffer, 5000), { code: 'ERR_KERNEL' });
console.log('In order 100 times out of 100. A wrong dtype, and a length beyond int, are refused.');
