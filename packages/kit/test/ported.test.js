import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { defineKernel, describeKernel, examplesOf } from '@warpdock/core/extend';
import { describe, expect, test } from 'vitest';
import { checkPackage } from '../dist/index.js';
import {
  blend,
  choose,
  columnSums,
  firstHalf,
  pick,
  scale_rows,
  shift,
  squares,
} from './fixtures/ported/index.js';
import { temporaryFolder } from './support.js';

const folder = fileURLToPath(new URL('fixtures/ported', import.meta.url));
const ctx = createContext();
const floats = (values) => ctx.from(values, { dtype: 'float32' });
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

test('the kernels conform, and the report says if the CUDA half did not run', async () => {
  const { failures, warning } = await checkPackage(folder);
  expect(failures).toEqual([]);
  expect(warning).toEqual(
    ctx.device.kind === 'cpu' ? expect.stringMatching(/did not run.*nothing checked columnSums/) : undefined,
  );
}, 600_000);

test('a kernel for CUDA only refuses the CPU, and loses nothing', () => {
  const cpu = createContext({ device: 'cpu' });
  const x = cpu.from([[1, 2]], { dtype: 'float32' });
  expect(() => columnSums(x)).toThrow(failure('ERR_UNSUPPORTED', /columnSums runs only on an NVIDIA card/));
  expect([cpu.memory().peak, [...x.readSync()]]).toEqual([8, [1, 2]]);
});

test('only an input of the kind broadcast is broadcast', async () => {
  const [x, y] = [
    floats([
      [1, 2],
      [3, 4],
    ]),
    floats([8, 9]),
  ];
  expect(await choose(x, y, floats([[1], [-1]]), 0).toArray()).toEqual([
    [1, 2],
    [8, 9],
  ]);
  expect(() => choose(y, y, floats([[1], [-1]]), 0)).toThrow(
    failure('ERR_SHAPE', /input x: expected the shape \[2, 2\], got \[2\]/),
  );
});

test('a raw kernel indexes a number, a row, a column or a whole array alike', () => {
  const x = floats([1, 2, 3, 4, 5, 6]).reshape([2, 3]);
  const column = floats([10, 20]).reshape([2, 1]);
  const forms = [10, floats([10]).reshape([]), floats([10, 20, 30]), column, x];
  expect(forms.map((y) => [...shift(x, y).readSync()])).toEqual([
    [-9, -8, -7, -6, -5, -4],
    [-9, -8, -7, -6, -5, -4],
    [-9, -18, -27, -6, -15, -24],
    [-9, -8, -7, -16, -15, -14],
    [0, 0, 0, 0, 0, 0],
  ]);
});

test('an output with a count has only its valid rows', () => {
  const result = firstHalf(floats([1, 2, 3, 4, 5]));
  expect([[...result.kept.readSync()], result.padded.kept.shape]).toEqual([[1, 2], [5]]);
});

test.each(['uint8', 'float16', 'float64'])("a reducer's own add is used, for %s", (dtype) => {
  const threes = ctx.from(Array(64 * 512).fill(3), { dtype, shape: [64, 512] });
  expect(squares(threes).itemSync()).toBe(9 * 64 * 512);
  expect([...squares(threes, { axis: 0 }).readSync()]).toEqual(Array(512).fill(9 * 64));
});

test.each([
  [{ input: 'x' }, /an input with dtypes of its own/],
  [{ option: 'mode' }, /a dtype option/],
  [{ option: 'k', cases: {} }, /an enum option/],
  [{ option: 'mode', cases: { near: 'int8' } }, /case far/],
  [{ option: 'mode', cases: { near: 'int8', far: {}, mid: {} } }, /"mid"/],
])('the output dtype %j is refused', (dtype, message) => {
  const options = { k: { type: 'integer' }, mode: { type: 'enum', values: ['near', 'far'] } };
  const declaration = {
    name: 'bad',
    summary: 'Bad.',
    dtypes: ['int8'],
    inputs: [{ name: 'x' }],
    options,
    outputs: { out: { dtype } },
  };
  expect(() => defineKernel(import.meta.url, declaration)).toThrow(message);
});

describe('named shapes', () => {
  test('give the outputs their shapes', async () => {
    expect(await scale_rows(floats([[[1, 2]], [[3, 4]]]), floats([10, 100])).toArray()).toEqual([
      [[10, 200]],
      [[30, 400]],
    ]);
    expect(pick(ctx.from(Int32Array.of(0, 0)), floats([1]), { K: 5 }).shape).toEqual([2, 5]);
  });

  test.each([
    [
      () => scale_rows(ctx.empty('float32', [3, 64]), floats([1])),
      /input W: expected the shape \[c\], where c is 64 as in d_in, got \[1\]/,
    ],
    [() => scale_rows(floats([1]), floats([[1]])), /input W: expected the shape \[c\], got \[1, 1\]/],
    [() => scale_rows(ctx.empty('float32', []), floats([1])), /input d_in/],
    [() => scale_rows(floats([1]), floats([1]), { B: floats([1, 2]) }), /option B/],
    [() => blend([floats([1]), floats([1, 2])]), /parts\[1\].*\.\.\. is \[1\]/],
  ])('refuse %s', (call, message) => expect(call).toThrow(failure('ERR_SHAPE', message)));

  test('give examples whose axes differ, with and without the optional buffers', () => {
    expect(examplesOf(describeKernel(scale_rows).declaration, 100).map(({ shapes }) => shapes)).toEqual([
      { d_in: [10, 11], W: [11] },
      { d_in: [2, 17, 3], W: [3], B: [3] },
    ]);
  });
});

test('an input with dtypes of its own takes any of them, and no other', async () => {
  for (const dtype of ['int32', 'int64'])
    expect(await pick(ctx.from([2, 0], { dtype }), floats([5, 6, 7]), { K: 1 }).toArray()).toEqual([
      [7],
      [5],
    ]);
  expect(() => pick(floats([0]), floats([1]))).toThrow(
    failure('ERR_DTYPE', /indices: expected .*int32.*int64, got float32/),
  );
});

describe('lists', () => {
  test('of buffers and of numbers arrive in order', () => {
    const parts = [1, 10, 100].map((value) => floats([value]));
    expect(blend(parts, { weights: [2, 3], offsets: [1000, 5000] }).itemSync()).toBe(6132);
    expect(blend(new Array(200).fill(parts[0])).itemSync()).toBe(200);
  });

  test.each([
    [(x) => blend(x), 'ERR_ARGUMENT', /an array of one or more buffers/],
    [() => blend([]), 'ERR_ARGUMENT', /got none/],
    [(x) => blend([x, 1]), 'ERR_ARGUMENT', /parts\[1\]/],
    [(x) => blend([x, ctx.empty('float64', 1)]), 'ERR_DTYPE', /parts\[1\]/],
    [(x) => blend([floats([1]), x], { out: x }), 'ERR_OVERLAP', /parts/],
    [(x) => blend(new Array(300).fill(x)), 'ERR_RANGE', /at most 252 items/],
    [(x) => blend([x], { weights: 1 }), 'ERR_ARGUMENT', /an array of numbers/],
    [(x) => blend([x], { offsets: [1, -1] }), 'ERR_RANGE', /offsets\[1\]/],
  ])('refuse %s', (call, code, message) => expect(() => call(floats([1]))).toThrow(failure(code, message)));
});

test.each([
  [{ inputs: [{ name: 'x', shape: ['n'] }] }, /out needs a shape/],
  [{ outputs: { out: { shape: ['m'] } } }, /axis m/],
  [{ inputs: [{ name: 'x', shape: ['...', '...'] }] }, /at most one/],
  [{ inputs: [{ name: 'x', dtypes: ['int32'] }] }, /call's dtype/],
  [{ inputs: [{ name: 'a__b' }] }, /single underscores/],
  [{ inputs: [{ name: 'x', kind: 'operand' }] }, /input x.*kind: 'broadcast'.*wd::broadcastTo/],
  [{ options: { comments: { type: 'boolean' } } }, /reserved/],
  [{ outputs: { padded: { count: 'n' }, n: { dtype: 'int64' } } }, /"padded" is reserved/],
  [{ outputs: { out: { count: 'n', limit: 'most' }, n: { dtype: 'int64' } } }, /an integer option/],
  [{ backends: [] }, /backends: expected an array of one or more/],
])('the declaration %j is refused', (change, message) => {
  const declaration = {
    name: 'f',
    summary: 'f',
    dtypes: ['float32'],
    inputs: [{ name: 'x' }],
    outputs: { out: {} },
  };
  expect(() => defineKernel(import.meta.url, { ...declaration, ...change })).toThrow(
    failure('ERR_ARGUMENT', message),
  );
});

test('a linked library travels with the package, whose own libraries name no folder of this machine', () => {
  const moved = temporaryFolder();
  cpSync(join(folder, 'lib'), moved, { recursive: true });
  for (const backend of JSON.parse(readFileSync(join(moved, 'backends.json'), 'utf8'))) {
    const path = join(moved, `${backend}.so`);
    expect(String(execFileSync('ldd', [path]))).toContain(join(moved, 'libhalve.so'));
    expect(readFileSync(path).includes('fixtures/ported')).toBe(false);
  }
});
