import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { defineKernel, describeKernel } from '@warpdock/core/extend';
import { describe, expect, test } from 'vitest';
import { libraryFolder } from '../dist/package/library-folder.js';
import { declareKernels } from './fixtures/kernels/declare.js';
import { assign, plus, refuse, reverse, split } from './fixtures/kernels/index.js';
import { failure, ints, open, valuesOf } from './support/context.js';
import { temporaryFolder } from './support/folder.js';

const FIXTURE = new URL('fixtures/kernels/index.js', import.meta.url).href;

describe('a call', () => {
  test('gets the scratch that it plans for, which is not counted as used', () => {
    const ctx = open();
    expect(valuesOf(reverse(ints(ctx, [1, 2, 3])))).toEqual([3, 2, 1]);
    expect(ctx.memory().used).toBe(12);
  });

  test("that the kernel refuses gives the kernel's words, and the context works on", () => {
    const buffer = ints(open(), [1]);
    expect(() => refuse(buffer)).toThrow(failure('ERR_KERNEL', /refuse: this input is not to its taste/));
    expect(valuesOf(plus(buffer, buffer))).toEqual([2]);
  });

  test.each([
    ['too few inputs', (x) => plus(x), 'ERR_ARGUMENT', /2 inputs \(a, b\), got 1/],
    ['out as an input', (x) => plus(x, x, x), 'ERR_ARGUMENT', /`out` go in an object/],
    ['a host array', (x) => plus(x, new Int32Array(3)), 'ERR_ARGUMENT', /input b.*Int32Array.*ctx\.from/],
    ['a misspelt option', (x) => plus(x, x, { output: x }), 'ERR_ARGUMENT', /out, stream, got "output"/],
    ['a missing option', (x) => split(x), 'ERR_ARGUMENT', /option at.*required/],
    ['an option out of range', (x) => split(x, { at: -1 }), 'ERR_RANGE', /an integer from 0, got -1/],
    ['an unknown output', (x) => split(x, { at: 1, out: { body: x } }), 'ERR_ARGUMENT', /head, tail/],
    [
      'an undeclared alias',
      (x) => split(x, { at: 3, out: { head: x } }),
      'ERR_OVERLAP',
      /out\.head overlaps x/,
    ],
    ['a buffer for a scalar', (x) => assign(x, x), 'ERR_ARGUMENT', /a number for int32, got a DeviceBuffer/],
    ['another shape', (x) => plus(x, x.subarray(1)), 'ERR_SHAPE', /\[3\], got \[2\]/],
    ['a stream that is none', (x) => plus(x, x, { stream: 0 }), 'ERR_ARGUMENT', /a Stream, got 0/],
    ['another context', (x) => plus(x, ints(open(), [1, 2, 3])), 'ERR_CONTEXT_MISMATCH', /copyFrom/],
    [
      "another context's stream",
      (x) => plus(x, x, { stream: open().createStream() }),
      'ERR_CONTEXT_MISMATCH',
    ],
  ])('with %s is refused before anything is allocated', (_, call, code, message) => {
    const ctx = open();
    const x = ints(ctx, [1, 2, 3]);
    expect(() => call(x)).toThrow(failure(code, message));
    expect(ctx.memory().peak).toBe(12);
    expect(valuesOf(x)).toEqual([1, 2, 3]);
  });
});

describe('defineKernel', () => {
  const valid = {
    name: 'copy',
    summary: 'Copies.',
    dtypes: ['int32'],
    inputs: [{ name: 'x' }],
    outputs: { out: {} },
  };

  test('describes its kernel to tools', () => {
    const options = { to: { type: 'dtype', values: ['int8', 'bool'] } };
    const outputs = { a: { dtype: { option: 'to' } }, b: { dtype: { int32: 'int64' } } };
    const kernel = defineKernel(FIXTURE, { ...valid, options, outputs });
    expect(kernel.name).toBe('copy');
    expect(describeKernel(kernel).variants.map(({ outputDtypes }) => outputDtypes)).toEqual([
      ['int8', 'int64'],
      ['bool', 'int64'],
    ]);
    expect(describeKernel(() => {})).toBeUndefined();
  });

  test.each([
    [{ name: 'a"; evil(' }, /letters and digits/],
    [{ dtypes: ['float8'] }, /got "float8"/],
    [{ inputs: [{ name: 'x' }, { name: 'x' }] }, /"x" twice/],
    [{ inputs: [{ name: 'x', kind: 'scalar' }] }, /must be a buffer/],
    [{ outputs: {} }, /an output or an inout/],
    [{ outputs: { out: { mayAlias: ['y'] } } }, /mayAlias: expected x/],
    [{ options: { device: { type: 'boolean' } } }, /"device" is reserved/],
    [{ options: { k: { type: 'integer', min: 1, default: 0 } } }, /default/],
    [{ output: {} }, /got "output"/],
  ])('refuses %j', (change, message) => {
    expect(() => defineKernel(FIXTURE, { ...valid, ...change })).toThrow(
      failure(expect.any(String), message),
    );
  });
});

describe('loading', () => {
  function packageWith(prepare) {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'package.json'), '{ "name": "odd" }');
    mkdirSync(libraryFolder(folder), { recursive: true });
    prepare(join(libraryFolder(folder), `${open().device.kind}.so`));
    return declareKernels(pathToFileURL(join(folder, 'index.js')).href);
  }

  test('says how to upgrade a library that has an operand', () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'package.json'), '{ "name": "with-operand" }');
    mkdirSync(libraryFolder(folder), { recursive: true });
    const built = join(libraryFolder(fileURLToPath(new URL('../abi-1', FIXTURE))), 'cpu.so');
    // The two texts have the same length, so the rest of the file stays where it is.
    const bytes = readFileSync(built, 'latin1').replace('x: buffer T, factor', 'x: operand T, ratio');
    writeFileSync(join(libraryFolder(folder), 'cpu.so'), bytes, 'latin1');
    const scale = defineKernel(pathToFileURL(join(folder, 'index.js')).href, {
      name: 'scale',
      summary: 'Scales.',
      dtypes: ['float64'],
      inputs: [{ name: 'x', kind: 'broadcast' }],
      outputs: { out: {} },
    });
    expect(() => scale(open({ device: 'cpu' }).from(Float64Array.of(1)))).toThrow(
      /x: operand T.*kind: 'broadcast' and rebuild.*wd::broadcastTo/,
    );
  });

  test("takes a library built against the first ABI's header", () => {
    const scale = defineKernel(new URL('../abi-1/index.js', FIXTURE).href, {
      name: 'scale',
      summary: 'Scales.',
      dtypes: ['float64'],
      inputs: [{ name: 'x' }],
      options: {
        factor: { type: 'number', optional: true },
        shift: { type: 'enum', values: ['none', 'one'] },
      },
      outputs: { out: {} },
      scratch: true,
    });
    const x = open({ device: 'cpu' }).from(Float64Array.of(1, 2));
    expect(valuesOf(scale(x, { factor: 10, shift: 'one' }))).toEqual([11, 21]);
  });

  test('refuses a stale signature, and shows both', () => {
    const stale = defineKernel(FIXTURE, { ...describeKernel(plus).declaration, dtypes: ['int8', 'int32'] });
    const x = ints(open(), [1]);
    expect(() => stale(x, x)).toThrow(failure('ERR_KERNEL_LOAD', /plus<int8\|int32>.*plus<int32>.*Rebuild/));
  });

  test.each([
    ['no library', () => {}, /odd has no (cpu|cuda)\.so in .*Rebuild/],
    ['a damaged library', (path) => writeFileSync(path, 'not ELF'), /did not load.*\.so/],
    ['another ABI', (path) => copyFileSync(new URL('lib/future.so', FIXTURE), path), /ABI version 99.*has 1/],
  ])('names %s, and other packages work', (_, prepare, message) => {
    const x = ints(open(), [1]);
    expect(() => packageWith(prepare).plus(x, x)).toThrow(failure('ERR_KERNEL_LOAD', message));
    expect(valuesOf(plus(x, x))).toEqual([2]);
  });
});
