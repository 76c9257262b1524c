// The library returns a CUdeviceptr through an out-parameter, or by mistake doesn't.
import assert from 'node:assert/strict';
import { createContext } from '@warpdock/core';
import { fill } from '@warpdock/kernels-zero';
import { openPlain } from './plain.js';

const ctx = createContext({ device: 'cuda' });
const plain = openPlain(ctx);

using vector = plain.make_vector(3);
assert.deepEqual(await fill(vector, 2).read(), Float32Array.of(2, 2, 2));
assert.throws(() => plain.make_vector_by_value(3), { code: 'ERR_POINTER', message: /never set/ });
console.log('The pointer came back as a buffer. One that was never set was refused.');
