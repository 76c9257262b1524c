// The library uploads a matrix: once into our context, and once, by mistake, into its own.
import assert from 'node:assert/strict';
import { createContext } from '@warpdock/core';
import { fill } from '@warpdock/kernels-zero';
import { openPlain } from './plain.js';

const ctx = createContext({ device: 'cuda' });
const plain = openPlain(ctx);

const ours = fill(ctx.empty('float32', [1024, 1024]), 7);
const values = Float32Array.from({ length: ours.length }, Math.random);

using matrix = plain.upload_matrix(values);
assert.deepEqual(matrix.shape, [1024, 1024]);
assert.notEqual(matrix.pointer, ours.pointer);
assert.throws(() => plain.upload_matrix_in_own_context(values), { code: 'ERR_CONTEXT_MISMATCH' });

assert.deepEqual(await matrix.read(), values);
assert.deepEqual(new Set(await ours.read()), new Set([7]));
console.log('The matrix arrived. A context of its own was refused, and our buffers survived.');
