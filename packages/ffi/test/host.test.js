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

test('unsigned, scalars by address, null and strings arrive and come back', () => {
  expect(library.echo_unsigned(2 ** 32 - 1)).toBe(2 ** 32 - 1);
  expect([library.divide(4, 12), library.divide(4, -13n)]).toEqual([
    { value: 3n, isExact: true },
    { value: -3n, isExact: false },
  ]);
  expect([library.sum_through(Int32Array.of(1, 2, 4, 8), 2), library.sum_through(null, 5)]).toEqual([7, -1]);
  expect([library.skip('größe', 2), library.skip(null, 0)]).toEqual(['öße', null]);
});

test('a handle is destroyed once: by dispose, by its scope, or with its context', async () => {
  const own = createContext();
  const { counter_create, counter_clone, counter_next, ticket_take, count_handles } = open(own);
  const kept = own.scope(() => {
    const first = counter_create(10);
    ticket_take();
    expect([counter_next(first), count_handles()]).toEqual([11, 2]);
    return counter_clone(first);
  });
  expect([counter_next(kept), kept.type]).toEqual([12, 'Counter']);
  await expect.poll(count_handles).toBe(1);
  kept.dispose();
  kept.dispose();
  await expect.poll(count_handles).toBe(0);
  expect(() => counter_next(kept)).toThrow(failure('ERR_DISPOSED', /counter_next counter/));
  counter_create(0);
  own.dispose();
  await expect.poll(library.count_handles).toBe(0);
});

test.each([
  [() => library.own_status(1), 'ERR_KERNEL', /^own_status: it returned NOT_INITIALIZED \(1\)\.$/],
  [() => library.own_status(2), 'ERR_KERNEL', /NOT_READY \(2\)/],
  [() => library.own_status(9), 'ERR_KERNEL', /the status 9/],
  [() => library.sum_through(Int32Array.of(1, 2), 2), 'ERR_SHAPE', /at least 3 elements.*last \+ 1/],
  [() => library.scale(null, 1, false), 'ERR_ARGUMENT', /Float32Array/],
  [() => library.skip('a\0b', 0), 'ERR_ARGUMENT', /null character/],
  [() => library.divide(1, 0.5), 'ERR_RANGE'],
  [() => library.counter_next(1n), 'ERR_ARGUMENT', /a handle of the type Counter/],
  [
    () => ctx.scope(() => library.counter_next(library.ticket_take())),
    'ERR_ARGUMENT',
    /Counter, got a Ticket/,
  ],
  [() => library.counter_clone(null), 'ERR_POINTER', /null for a Counter/],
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
  [{ parameters: [], returns: { handle: { name: 'Plan' } } }, /handle\.free/],
  [{ parameters: [], returns: { status: [1] } }, /names of its codes/],
  [{ parameters: ['int'] }, /parameters\[0\]\.kind/],
  [{ parameters: [{ ...buffer, size: 4 }] }, /got "size"/],
  [{ parameters: [{ ...buffer, count: 'n' }] }, /count/],
  [{ parameters: [{ ...buffer, access: undefined }] }, /access/],
  [{ parameters: [buffer, buffer] }, /each name once/],
  [{ parameters: [buffer, { kind: 'length', name: 'n', type: 'int', of: 'y' }] }, /of: expected one of x/],
])('the declaration %j is refused', (echo, message) => {
  expect(() => openLibrary(ctx, PATH, { echo })).toThrow(failure('ERR_ARGUMENT', message));
});
