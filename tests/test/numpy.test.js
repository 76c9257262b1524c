// NumPy draws seeded calls of each kernel, with random shapes, dtypes and options, and says what they should give.
// WARPDOCK_SWEEP=CALLS,ELEMENTS makes the sweep longer or its arrays larger.
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { createContext } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import { afterAll, expect, test } from 'vitest';
import { inRoot, temporaryFolder } from './support.js';

const [CALLS, MOST] = (process.env.WARPDOCK_SWEEP ?? '24,150000').split(',').map(Number);
const SEED = Number(process.env.WARPDOCK_SEED ?? 1);
/** These have many more paths than the others. */
const WEIGHTS = { matmul: 8, groupBy: 4, quantile: 3, transpose: 3, cumsum: 2 };

/** The epsilon, the least value and the greatest. */
const FLOATS = {
  float16: [2 ** -10, 2 ** -24, 65504],
  bfloat16: [2 ** -7, 2 ** -133, 3.38e38],
  float32: [2 ** -23, 2 ** -149, 3.4e38],
  float64: [2 ** -52, 0, Infinity],
};
const ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
};

const ctx = createContext();
const kernels = {};
for (const name of ['linalg', 'math', 'shape', 'sort', 'stats', 'sum', 'table'])
  Object.assign(kernels, await import(`@warpdock/kernels-${name}`));

// Debian's NumPy belongs to its own Python, which need not be the first on the PATH.
const python = ['python3', '/usr/bin/python3'].find(
  (program) => spawnSync(program, ['-c', 'import numpy']).status === 0,
);
const numpy =
  python &&
  spawn(python, ['-B', inRoot('tests/test/numpy/serve.py')], { stdio: ['pipe', 'pipe', 'inherit'] });
const lines = numpy && createInterface({ input: numpy.stdout })[Symbol.asyncIterator]();
const answer = async () => JSON.parse((await lines.next()).value);
afterAll(() => numpy?.stdin.end());

function firstDifference(actual, expected, { dtype, epsilons, absolute }) {
  const [epsilon, least, greatest] = FLOATS[dtype] ?? [];
  return actual.findIndex((value, index) => {
    const wanted = expected[index];
    if (value === wanted || !epsilon) return value !== wanted;
    if (Number.isNaN(wanted)) return !Number.isNaN(value);
    if (Math.abs(wanted) > greatest && value === wanted * Infinity) return false;
    return !(Math.abs(value - wanted) <= epsilons * (epsilon * Math.abs(wanted) + least) + absolute);
  });
}

async function compare(kernel, seed, file) {
  numpy.stdin.write(`${JSON.stringify({ kernel, seed: [SEED, seed], most: MOST, file })}\n`);
  const { inputs, options, expected } = await answer();
  const bytes = new Uint8Array(readFileSync(file)).buffer;
  const valuesOf = ({ dtype, shape, data }) =>
    new (ARRAYS[dtype] ?? Float64Array)(bytes, data, lengthOf(shape));
  const upload = (array, position) => {
    if (Array.isArray(array)) return array.map(upload);
    // One call in three has its inputs at odd addresses.
    const offset = seed % 3 === 0 ? position + 1 : 0;
    const view = ctx.empty(array.dtype, offset + lengthOf(array.shape)).subarray(offset);
    view.copyFrom(ctx.from(valuesOf(array), { dtype: array.dtype }));
    return view.reshape(array.shape);
  };
  const call = `${kernel}(${inputs
    .flat()
    .slice(0, 4)
    .map(({ dtype, shape }) => `${dtype} [${shape}]`)}, ${JSON.stringify(options)}), seed ${seed}`;
  const result = kernels[kernel](...inputs.map(upload), options);
  const [outputs, wanted] = result.trimmed
    ? [await result.trimmed(), expected]
    : [{ out: result }, { out: expected }];
  for (const [name, array] of Object.entries(wanted)) {
    expect([outputs[name].dtype, outputs[name].shape], call).toEqual([array.dtype, array.shape]);
    const [actual, right] = [await outputs[name].read(), valuesOf(array)];
    const index = firstDifference(actual, right, array);
    expect(index, `${call}: ${name}[${index}] is ${actual[index]}, and NumPy gives ${right[index]}`).toBe(-1);
  }
}

test.skipIf(!numpy).each(numpy ? await answer() : ['each kernel'])(
  '%s agrees with NumPy',
  async (kernel) => {
    const file = join(temporaryFolder(), 'arrays');
    for (let seed = 0; seed < CALLS * (WEIGHTS[kernel] ?? 1); seed++)
      await ctx.scopeAsync(() => compare(kernel, seed, file));
  },
  600_000,
);
