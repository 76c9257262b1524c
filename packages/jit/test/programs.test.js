// A function is its own specification: each kernel must give what calling its function gives.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { elementwise, grid } from '../dist/index.js';
import { ctx, positionsOf, upload, valuesOf } from './support/context.js';
import {
  arraysOf,
  BIGINTS,
  bigints,
  DOUBLES,
  INTEGERS,
  NARROW_FLOATS,
  numbers,
  programsOf,
  TIMES,
  wholeNumbers,
} from './support/programs.js';
import { BigintWriter, MixedWriter, TimeWriter, Writer } from './support/writers.js';

const options = { numRuns: Number(process.env.WARPDOCK_PROGRAMS ?? 150), endOnFailure: true };

/** Leaves out the elements that have no expected value, and the sign of a zero. */
function expectValues(result, expected) {
  const differences = valuesOf(result).flatMap((got, index) => {
    const wanted = expected[index];
    return wanted === undefined || got === wanted || Object.is(got, wanted) ? [] : [{ index, got, wanted }];
  });
  expect(differences.slice(0, 3)).toEqual([]);
}

const ANY = [...DOUBLES, ...DOUBLES, ...INTEGERS];
const PLAIN = { writer: Writer, as: ANY, bs: ANY, cs: numbers, ss: INTEGERS };
const MIXED = {
  writer: MixedWriter,
  as: INTEGERS,
  bs: INTEGERS,
  cs: wholeNumbers,
  ss: NARROW_FLOATS,
  to: 'float64',
};
const WITH_TIMES = { ...MIXED, writer: TimeWriter, as: TIMES, bs: [...TIMES, ...INTEGERS] };
const WITH_BIGINTS = {
  writer: BigintWriter,
  as: BIGINTS,
  bs: BIGINTS,
  cs: bigints,
  ss: NARROW_FLOATS,
  to: 'int64',
};

test.each([
  ['float64 and integers', PLAIN],
  ['integers beside narrow floats', MIXED],
  ['times beside narrow floats', WITH_TIMES],
  ['bigints', WITH_BIGINTS],
])('random elementwise functions of %s', (_, { writer, as, bs, cs, ss, to }) => {
  const stored = (value) => (typeof value === 'bigint' ? BigInt.asIntN(64, value) : value);
  const agrees = ({ source, call }, a, b, c, s) =>
    ctx.scope(() => {
      const [first, second, last] = [a, b, s].map(({ dtype, values }) => upload(dtype, values));
      const expected = a.values.map((value, index) =>
        stored(call(value, b.values[index], c, s.values[index])),
      );
      expectValues(elementwise(source, { to })(first, second, c, last), expected);
    });
  fc.assert(
    fc.property(programsOf(writer), arraysOf(67, as), arraysOf(67, bs), cs, arraysOf(67, ss), agrees),
    options,
  );
});

test.each([
  ['float64 and integers', PLAIN],
  ['integers beside narrow floats', MIXED],
])('random grid functions of %s', (_, { writer, as, bs, cs, ss, to }) => {
  const shapes = [
    [3, 35],
    [7, 5],
    [3, 35],
  ];
  const agrees = ({ source, call }, a, b, c, s) =>
    ctx.scope(() => {
      const buffers = [a, b, s].map(({ dtype, values }, index) => upload(dtype, values, shapes[index]));
      const nested = [a, b, s].map(({ values }, index) => {
        const [height, width] = shapes[index];
        return Array.from({ length: height }, (_, y) => values.slice(y * width, (y + 1) * width));
      });
      const expected = positionsOf(shapes[0]).map((position) => call(position, ...nested.toSpliced(2, 0, c)));
      expectValues(grid(source, { to })(...buffers.toSpliced(2, 0, c)), expected);
    });
  fc.assert(
    fc.property(programsOf(writer, true), arraysOf(105, as), arraysOf(35, bs), cs, arraysOf(105, ss), agrees),
    options,
  );
});
