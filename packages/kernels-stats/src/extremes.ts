import { DTYPES, defineKernel, lanesOf, reduction } from '@warpdock/core/extend';

type Lane = readonly (number | bigint)[];

/** For the references. Math.min and Math.max are the rule for NaN and for signed zeros. */
function positionOf(pick: (a: number, b: number) => number, lane: Lane, skipNaN: boolean): number {
  const kept = lane.filter((value) => !(skipNaN && Number.isNaN(value)));
  if (kept.length === 0) return -1;
  const extreme = kept.reduce((a, b) => {
    if (typeof a === 'number') return pick(a, b as number);
    return pick(Number(a - (b as bigint)), 0) === 0 ? b : a;
  });
  return lane.findIndex((value) => Object.is(value, extreme));
}

function declare<const Output extends { readonly dtype?: 'int64'; readonly valuesOf?: readonly ['x'] }>(
  name: string,
  summary: string,
  out: Output,
  resultOf: (lane: Lane, skipNaN: boolean) => number | bigint,
) {
  return defineKernel(import.meta.url, {
    ...reduction(name, { needsElements: true, flags: ['keepDims', 'skipNaN'] }),
    summary,
    dtypes: DTYPES,
    outputs: { out },
    reference: { all: ({ x }, { axis, skipNaN }) => lanesOf(x, axis).map((lane) => resultOf(lane, skipNaN)) },
  });
}

/** NaN propagates, and -0 is less than 0. There must be an element. */
export const min = declare(
  'min',
  'Finds the least element.',
  { valuesOf: ['x'] },
  (lane, skipNaN) => lane[positionOf(Math.min, lane, skipNaN)] ?? Number.NaN,
);

/** NaN propagates, and 0 is greater than -0. There must be an element. */
export const max = declare(
  'max',
  'Finds the greatest element.',
  { valuesOf: ['x'] },
  (lane, skipNaN) => lane[positionOf(Math.max, lane, skipNaN)] ?? Number.NaN,
);

/** The lowest index of what `min` gives; without `axis`, in the flat array. It is -1 if all were skipped. */
export const argmin = declare(
  'argmin',
  'Finds the first index of the least element.',
  { dtype: 'int64' },
  (lane, skipNaN) => positionOf(Math.min, lane, skipNaN),
);

/** The lowest index of what `max` gives; without `axis`, in the flat array. It is -1 if all were skipped. */
export const argmax = declare(
  'argmax',
  'Finds the first index of the greatest element.',
  { dtype: 'int64' },
  (lane, skipNaN) => positionOf(Math.max, lane, skipNaN),
);
