import type { Shape } from '@warpdock/core';
import { axisOf, DTYPES, defineKernel, describeShape, lengthOf, mismatch } from '@warpdock/core/extend';

/** As in concat.cu, where they must fit among the parameters of one launch. */
const MAX_PARTS = 250;

function example(axis: number, ...shapes: Shape[]) {
  return {
    shapes: Object.fromEntries(shapes.map((shape, index) => [`parts[${index}]`, shape])),
    options: { axis },
  };
}

/** As NumPy's `concatenate`. The parts have one dtype, and the same lengths on the other axes. */
export const concat = defineKernel(import.meta.url, {
  name: 'concat',
  summary: `Joins up to ${MAX_PARTS} buffers along one axis.`,
  dtypes: DTYPES,
  inputs: [{ name: 'parts', kind: 'list' }],
  options: {
    axis: {
      type: 'integer',
      default: 0,
      summary: 'The axis to join along; a negative one counts from the end',
    },
  },
  outputs: { out: { valuesOf: ['parts'] } },
  shape({ parts }, { axis }) {
    if (parts.length > MAX_PARTS)
      throw mismatch('ERR_RANGE', 'concat input parts', `at most ${MAX_PARTS} items`, String(parts.length));
    const first = parts[0] as Shape;
    const position = axisOf('concat option axis', axis, first);
    const total = parts.reduce((sum, part, index) => {
      if (part.length === first.length && part.every((length, at) => at === position || length === first[at]))
        return sum + (part[position] as number);
      const expected = `the shape ${describeShape(first)} of the first, but for axis ${position}`;
      throw mismatch('ERR_SHAPE', `concat input parts[${index}]`, expected, describeShape(part));
    }, 0);
    return first.with(position, total);
  },
  examples(size) {
    const rows = Math.ceil(size / 70);
    return [
      example(0, [size], [size]),
      example(1, [rows, 70], [rows, 0], [rows, 1], [rows, 33]),
      example(-2, [rows, 1, 2], [rows, 2, 2], [rows, 1, 2]),
    ];
  },
  reference: {
    all({ parts }, { axis }) {
      const shape = parts[0]?.shape as Shape;
      const rows = lengthOf(shape.slice(0, axisOf('axis', axis, shape)));
      const values = parts.map(({ data }) => Array.from(data));
      return Array.from({ length: rows }).flatMap((_, row) =>
        values.flatMap((part) => part.slice((row * part.length) / rows, ((row + 1) * part.length) / rows)),
      );
    },
  },
});
