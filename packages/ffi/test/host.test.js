import { createContext } from '@warpdock/core';
import { openLibrary } from '@warpdock/ffi';
import { expect, test } from 'vitest';
import { open, PATH } from './fixtures/open.js';

const ctx = createContext();
const library = open(ctx);
const failure = (code, message = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

test('host arrays, lengths and scalars arrive as declared', () => {
  const values = Float32Array.of(9, 1, 2.5);
  expect(library.scale(values.subarray(1), 2, true)).toBe(-7);
  expect([...values]).toEqual([9, -2, -5]);
  expect([library.echo(1), library.echo(-(2n ** 63n))]).toEqual([1n, -(2n ** 63n)]);
  expect(library.status(0)).toBeUndefined();
});

test.each([
  [() => library.scale(new Float64Array(1), 1, false), 'ERR_DTYPE', /scale values: expected Float32Array/],
  [() => library.scale([1], 1, false), 'ERR_ARGUMENT'],
  [
    () => library.scale(new Float32Array(128), 1, false),
    'ERR_RANGE',
    /length of values.*127 \(int8_t\), got 128/,
  ],
  [() => library.scale(new Float32Array(1), 1, 1, false), 'ERR_ARGUMENT', /filled in for you/],
  [() => library.scale(new Float32Array(1), 1, 0), 'ERR_ARGUMENT', /boolean/],
  [() => library.echo(2 ** 53), 'ERR_RANGE'],
  [() => library.status(0.5), 'ERR_RANGE'],
  [() => library.status(1), 'ERR_KERNEL', /status: it returned CUDA error 1/],
  [() => library.status(2), 'ERR_OUT_OF_MEMORY'],
  [() => open(createContext({ device: 'cpu' })).allocate(1), 'ERR_UNSUPPORTED', /on the CPU/],
  [() => openLibrary(ctx, '/nowhere.so', {}), 'ERR_KERNEL_LOAD', /nowhere\.so/],
  [() => openLibrary(ctx, PATH, { absent: { parameters: [] } }), 'ERR_KERNEL_LOAD', /extern "C"/],
])('bad call %# is refused', (call, code, message) => {
  expect(call).toThrow(failure(code, message));
});

const buffer = { kind: 'device', name: 'x', dtype: 'float32', access: 'read', count: 1 };

test.each([
  [{ parameters: [], return: 'int' }, /only the keys.*got "return"/],
  [{ parameters: [], returns: 'void*' }, /echo\.returns/],
  [{ parameters: [], returns: { dtype: 'int8', count: 1 } }, /returns\.free/],
  [{ parameters: ['int'] }, /parameters\[0\]\.kind/],
  [{ parameters: [{ ...buffer, size: 4 }] }, /got "size"/],
  [{ parameters: [{ ...buffer, count: 'n' }] }, /count/],
  [{ parameters: [{ ...buffer, access: undefined }] }, /access/],
  [{ parameters: [buffer, buffer] }, /each name once/],
  [{ parameters: [buffer, { kind: 'length', name: 'n', type: 'int', of: 'y' }] }, /of: expected one of x/],
])('the declaration %j is refused', (echo, message) => {
  expect(() => openLibrary(ctx, PATH, { echo })).toThrow(failure('ERR_ARGUMENT', message));
});
