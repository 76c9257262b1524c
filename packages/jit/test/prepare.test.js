import { defineKernel } from '@warpdock/core/extend';
import { expect, test, vi } from 'vitest';
import { failure, open, valuesOf } from '../../core/test/support/context.js';
import { deviceFunction, elementwise, fma, kernel } from '../dist/index.js';
import { Context } from '../dist/lower/context.js';

/** Counts the expressions and statements that this thread compiles from now on. */
function watchCompiler() {
  const spy = vi.spyOn(Context.prototype, 'enter').mockClear();
  return () => spy.mock.calls.length;
}

/** Each `offset` makes another kernel, which nothing has compiled yet. */
function sumsOf(offset) {
  const twice = (x) => fma(x, 2, table.offset);
  const table = { offset, steps: [1, 2, 3] };
  const term = deviceFunction((x, step) => twice(x) * step, { uses: { twice, fma, table } });
  const Floats = Float32Array;
  return kernel(
    ({ globalIdx: { x: i } }, x, factor) => {
      const terms = new Floats(3);
      for (let k = 0; k < 3; k++) terms[k] = term(x[i] ?? 0, table.steps[k]);
      if (i < x.length) x[i] = (terms[0] + terms[1] + terms[2]) * (factor * 2);
    },
    { uses: () => ({ helper: term, table, Floats }) },
  );
}

test('a kernel with unrolled loops is compiled on another thread', async () => {
  const [x, sums] = [open().from(Float32Array.of(1, 2)), sumsOf(10)];
  const compiled = watchCompiler();
  await Promise.all([sums.prepare(x, 1, { grid: 1 }), sums.prepare(x, 1, { grid: 1 })]);
  sums(x, 1, { grid: 1 });
  sums(x.context.empty('float32', 6), 5, { grid: 2 });
  expect([valuesOf(x), compiled()]).toEqual([[144, 168], 0]);
});

test('one that needs the host to work on its arguments is prepared too', async () => {
  const [x, sums] = [open().from(Float32Array.of(1, 2)), sumsOf(20)];
  await sums.prepare(x, 0.25, { grid: 1 });
  const compiled = watchCompiler();
  sums(x, 0.25, { grid: 1 });
  expect([valuesOf(x), compiled()]).toEqual([[66, 72], 0]);
});

test('a mistake in a later round of a loop is reported by prepare', async () => {
  const late = kernel((_, x) => {
    for (let k = 0; k < 4; k++) if (k === 3) x[k] = x.width;
  });
  await expect(late.prepare(open().empty('int32', 4), { grid: 1 })).rejects.toEqual(
    failure('ERR_COMPILE', /width/),
  );
});

test('a bigint in a later round still decides how bigints divide', () => {
  const halve = kernel((_, x) => {
    for (let k = 0; k < 2; k++) if (k === 1) x[0] = (x[0] / 2n) * x[1];
  });
  const x = open().from(BigInt64Array.of(7n, 10n));
  halve(x, { grid: 1, block: 1 });
  expect(valuesOf(x)).toEqual([30n, 10n]);
});

test("a declared kernel's prepare compiles what its run launches, and changes nothing", async () => {
  const [sums, negate] = [sumsOf(30), elementwise((x) => -x - 30)];
  const both = defineKernel(import.meta.url, {
    name: 'both',
    summary: 'Launches two kernels.',
    dtypes: ['float32'],
    inputs: [{ name: 'x' }],
    outputs: { out: {} },
    run({ x, out }, launch) {
      const copy = negate(x, launch);
      sums(copy, 1, { ...launch, grid: 1 });
      negate(copy, { ...launch, out });
    },
  });
  const ctx = open();
  const [x, out] = [ctx.from(Float32Array.of(1)), ctx.from(Float32Array.of(7))];
  await both.prepare(x, { out });
  expect([valuesOf(out), ctx.memory().used]).toEqual([[7], 8]);
  const compiled = watchCompiler();
  expect([valuesOf(both(x)), compiled()]).toEqual([[354], 0]);
  await expect(both.prepare(ctx.empty('int8', 1))).rejects.toEqual(failure('ERR_DTYPE'));
});
