import { axisOf, DTYPES, defineKernel, lengthOf, mismatch } from '@warpdock/core/extend';

interface Range {
  readonly begin: number | undefined;
  readonly end: number | undefined;
  readonly step: number;
}

/** As Python reads `begin:end:step` on an axis of `length`. */
function positionsOf(length: number, { begin, end, step }: Range): { first: number; count: number } {
  const [least, most] = step > 0 ? [0, length] : [-1, length - 1];
  const within = (at: number): number => Math.min(Math.max(at < 0 ? at + length : at, least), most);
  const first = begin === undefined ? (step > 0 ? least : most) : within(begin);
  const last = end === undefined ? (step > 0 ? most : least) : within(end);
  return { first, count: Math.max(0, Math.ceil((last - first) / step)) };
}

/** As `begin:end:step` in NumPy, but the result is a copy. For whole rows in order, `subarray` copies nothing. */
export const slice = defineKernel(import.meta.url, {
  name: 'slice',
  summary: 'Copies a range of one axis.',
  dtypes: DTYPES,
  inputs: [{ name: 'x' }],
  options: {
    axis: { type: 'integer', default: 0, summary: 'The axis to cut; a negative one counts from the end' },
    begin: {
      type: 'integer',
      optional: true,
      summary: 'The first position; a negative one counts from the end',
    },
    end: { type: 'integer', optional: true, summary: 'The position to stop before' },
    step: {
      type: 'integer',
      default: 1,
      summary: 'The distance between positions; a negative one goes backwards',
    },
  },
  outputs: { out: { valuesOf: ['x'] } },
  shape({ x }, { axis, ...range }) {
    if (range.step === 0) throw mismatch('ERR_RANGE', 'slice option step', 'any integer but 0', '0');
    const position = axisOf('slice option axis', axis, x);
    return x.with(position, positionsOf(x[position] as number, range).count);
  },
  examples: (size) => [
    { shapes: { x: [Math.ceil(size / 200), 200] }, options: { axis: 1, begin: 1, end: -2 } },
    { shapes: { x: [Math.ceil(size / 5), 5] }, options: { axis: -1, end: 3 } },
    { shapes: { x: [2, Math.ceil(size / 6), 3] }, options: { axis: 1, begin: -2, step: -2 } },
    { options: { begin: 2, end: 10 ** 9, step: 3 } },
  ],
  reference: {
    all({ x: { data, shape } }, { axis, ...range }) {
      const position = axisOf('axis', axis, shape);
      const [length, inner] = [shape[position] as number, lengthOf(shape.slice(position + 1))];
      const { first, count } = positionsOf(length, range);
      return Array.from({ length: lengthOf(shape.with(position, count)) }, (_, at) => {
        const row = Math.floor(at / inner);
        const source = Math.floor(row / count) * length + first + (row % count) * range.step;
        return data[source * inner + (at % inner)] as number;
      });
    },
  },
});
