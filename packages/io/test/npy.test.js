import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { DTYPES } from '@warpdock/core/extend';
import { readArray, writeArray } from '@warpdock/io';
import fc from 'fast-check';
import * as np from 'numpy-ts';
import { describe, expect, test } from 'vitest';
import { ctx, failure, folder, freshContext, header, mutated, npy, plain, read, saved } from './support.js';

const SIX = { dtype: 'float32', shape: [2, 3], data: [1, 2, 3, 4, 5, 6] };
const six = Float32Array.from(SIX.data);

describe.each(DTYPES.filter((dtype) => dtype !== 'bfloat16'))('%s, against numpy-ts', (dtype) => {
  const numbers = dtype === 'bool' ? [1, 0, 1, 1, 0, 0] : [1, 2, 3, 40, 50, 127];
  const data = dtype.endsWith('int64') ? numbers.map(BigInt) : numbers;

  test('reads what it writes', async () => {
    const file = np.serializeNpy(np.array([data.slice(0, 3), data.slice(3)], dtype));
    expect(await read('theirs.npy', file)).toEqual({ dtype, shape: [2, 3], data });
  });

  test('writes what it reads', async () => {
    await writeArray(join(folder, 'ours.npy'), ctx.from(data, { dtype, shape: [3, 2] }));
    const parsed = np.parseNpy(new Uint8Array(readFileSync(join(folder, 'ours.npy'))));
    expect([parsed.dtype, [...parsed.shape], [...parsed.data].map(Number)]).toEqual([dtype, [3, 2], numbers]);
  });
});

test.each([
  ['version 2', npy(header('<f4', '2, 3'), six, 2), SIX],
  ['version 3', npy(header('<f4', '2, 3'), six, 3), SIX],
  ['big-endian', npy(header('>f4', '2, 3'), Buffer.from(six.slice().buffer).swap32()), SIX],
  ['Fortran order', npy(header('<f4', '2, 3', 'True'), Float32Array.of(1, 4, 2, 5, 3, 6)), SIX],
  [
    "Python 2's longs, in another order",
    npy(`{"shape":(2L,3L),"descr":"<f4","fortran_order":False}`, six),
    SIX,
  ],
  ['no axes', npy(header('<f8', ''), Float64Array.of(7.5)), { dtype: 'float64', shape: [], data: [7.5] }],
  ['no rows', npy(header('<f4', '0, 3', 'True')), { dtype: 'float32', shape: [0, 3], data: [] }],
  ['bfloat16', npy(header('<V2', '1,'), [0xc0, 0x3f]), { dtype: 'bfloat16', shape: [1], data: [1.5] }],
])('reads %s, from a file and byte by byte from a stream', async (_, file, expected) => {
  expect(await read('form.NPY', file)).toEqual(expected);
  expect(await plain(readArray(ctx, Readable.from([...file].map((byte) => Buffer.of(byte)))))).toEqual(
    expected,
  );
});

test.each([
  [npy(header('<f4', '2, 3'), six.subarray(1)), /expected 24 bytes.*found 20.*cut short/],
  [npy(header('<f4', '2, 2'), six), /expected 16 bytes.*found 24/],
  [npy(header('<f4', '2, 2', 'True'), six), /expected 16 bytes.*found 24/],
  [npy(header('<c8', '1,'), six), /"<c8" \(complex\)/],
  [npy(header('|O', '1,')), /Python objects/],
  [npy(header('|V2', '1,'), [0, 0]), /raw records/],
  [npy("{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1,)}"), /structured/],
  [npy(header('<f4', '4294967296, 4294967296')), /shape \(4294967296, 4294967296\)/],
  [npy(header('<f4', '-1,')), /shape/],
  [npy(header('<f4', '1,'.repeat(33))), /at most 32 axes/],
  [npy("{'descr': '<f4'}"), /header is damaged/],
  [npy(' '.repeat(70_000), [], 2), /at most 65535 bytes/],
  [npy(header('<f4', '1,'), [], 4), /version/],
  [npy(header('<f4', '1,')).subarray(0, 30), /bytes of header/],
])('refuses bad file %#, and leaves nothing behind', async (file, message) => {
  const fresh = freshContext();
  await expect(readArray(fresh, saved('bad.npy', file))).rejects.toEqual(failure('ERR_FILE', message));
  await expect(readArray(fresh, Readable.from([file]))).rejects.toEqual(failure('ERR_FILE', message));
  expect(fresh.memory().used).toBe(0);
});

test('a shape is checked against the size of the file before anything is allocated', async () => {
  const { peak } = ctx.memory();
  await expect(read('short.npy', npy(header('<f4', '1000000000,')))).rejects.toEqual(
    failure('ERR_FILE', /found 0/),
  );
  expect(ctx.memory().peak).toBe(peak);
});

test('dtype must agree and shape must fit', async () => {
  const file = npy(header('<f4', '2, 3'), six);
  expect(await read('a.npy', file, { dtype: 'float32', shape: 6 })).toEqual({ ...SIX, shape: [6] });
  await expect(read('a.npy', file, { dtype: 'float64' })).rejects.toEqual(
    failure('ERR_DTYPE', /float64.*float32/),
  );
  await expect(read('a.npy', file, { shape: [4] })).rejects.toEqual(failure('ERR_SHAPE'));
});

describe('Fortran order', () => {
  /** Each element holds its own row-major position. */
  function positionsInColumnOrder(Type, shape) {
    const values = new Type(shape.reduce((length, extent) => length * extent, 1));
    const strides = shape.map((_, axis) =>
      shape.slice(axis + 1).reduce((length, extent) => length * extent, 1),
    );
    for (let index = 0; index < values.length; index++) {
      let position = 0;
      for (let axis = 0, rest = index; axis < shape.length; rest = Math.floor(rest / shape[axis++])) {
        position += (rest % shape[axis]) * strides[axis];
      }
      values[index] = position;
    }
    return values;
  }

  async function check(Type, descr, shape) {
    const buffer = await readArray(
      ctx,
      saved('f.npy', npy(header(descr, shape, 'True'), positionsInColumnOrder(Type, shape))),
    );
    const values = await buffer.read();
    buffer.dispose();
    expect(values.findIndex((value, index) => value !== (Type === Uint8Array ? index % 256 : index))).toBe(
      -1,
    );
  }

  test('of any rank and width', async () => {
    const shapes = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 2, maxLength: 5 });
    const types = fc.constantFrom([Uint8Array, '|u1'], [Uint16Array, '<u2'], [Float64Array, '<f8']);
    await fc.assert(
      fc.asyncProperty(shapes, types, (shape, type) => check(...type, shape)),
      { numRuns: 50 },
    );
  });

  test.each([[[2500, 2300]], [[3, 1_500_000]], [[1_500_000, 3]], [[70, 90, 30, 25]]])(
    'of %j, larger than a tile',
    (shape) => check(Float64Array, '<f8', shape),
  );
});

test('a file of many chunks goes both ways, with progress', async () => {
  const values = Uint32Array.from({ length: 9_000_001 }, (_, index) => index);
  const progress = [];
  await writeArray(join(folder, 'big.npy'), ctx.from(values), {
    onProgress: (done, total) => progress.push(done / total),
  });
  const buffer = await readArray(ctx, join(folder, 'big.npy'));
  expect(Buffer.from(values.buffer).equals(await buffer.readBytes())).toBe(true);
  expect([progress.length, progress.at(-1)]).toEqual([5, 1]);
});

test('a damaged file is ERR_FILE, or reads as numpy-ts reads it', async () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.uint8Array({ maxLength: 2 })), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.asyncProperty(edits, async (changes) => {
    const file = mutated(npy(header('<i2', '2, 3'), Int16Array.from(SIX.data)), changes);
    const result = await read('mutant.npy', file).catch((error) => error);
    if (result instanceof Error) return result.code === 'ERR_FILE';
    const tidy = npy(header('<i2', '2, 3'), file.subarray(-12));
    expect(result.data).toEqual([...np.parseNpy(new Uint8Array(tidy)).data]);
  });
  await fc.assert(property, { numRuns: 1000 });
});
