// A function is its own specification: each kernel must give what calling its function gives.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { elementwise, grid } from '../dist/index.js';
import { ctx, positionsOf, upload, valuesOf } from './support/context.js';
import { arraysOf, elementwisePrograms, gridPrograms, numbers } from './support/programs.js';

const options = { numRuns: Number(process.env.WARPDOCK_PROGRAMS ?? 150), endOnFailure: true };

/** Leaves out the elements that have no expected value, and the sign of a zero. */
function differences(result, expected) {
  return valuesOf(result).flatMap((got, index) => {
    const wanted = expected[index];
    return wanted === undefined || got === wanted || Object.is(got, wanted) ? [] : [{ index, got, wanted }];
  });
}

test('random elementwise functions', () => {
  const agrees = ({ source, call }, a, b, c) =>
    ctx.scope(() => {
      const result = elementwise(source)(upload(a.dtype, a.values), upload(b.dtype, b.values), c);
      const expected = a.values.map((value, index) => call(value, b.values[index], c));
      expect(differences(result, expected).slice(0, 3)).toEqual([]);
    });
  fc.assert(fc.property(elementwisePrograms, arraysOf(67), arraysOf(67), numbers, agrees), options);
});

test('random grid functions', () => {
  const shapes = [
    [3, 35],
    [7, 5],
  ];
  const agrees = ({ source, call }, a, b, c) =>
    ctx.scope(() => {
      const buffers = [a, b].map(({ dtype, values }, index) => upload(dtype, values, shapes[index]));
      const nested = [a, b].map(({ values }, index) => {
        const [height, width] = shapes[index];
        return Array.from({ length: height }, (_, y) => values.slice(y * width, (y + 1) * width));
      });
      const expected = positionsOf(shapes[0]).map((position) => call(position, ...nested, c));
      expect(differences(grid(source)(...buffers, c), expected).slice(0, 3)).toEqual([]);
    });
  fc.assert(fc.property(gridPrograms, arraysOf(105), arraysOf(35), numbers, agrees), options);
});
