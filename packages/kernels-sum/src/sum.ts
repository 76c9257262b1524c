import { DTYPES, defineKernel, lanesOf, lengthOf, reduction } from '@warpdock/core/extend';

const SUM_DTYPES = {
  bool: 'int64',
  int8: 'int64',
  int16: 'int64',
  int32: 'int64',
  uint8: 'uint64',
  uint16: 'uint64',
  uint32: 'uint64',
  float16: 'float32',
  bfloat16: 'float32',
} as const;

/** For the references: integers exactly, and floats with Neumaier's compensation. */
function runningSums(values: Iterable<number | bigint>, isFloat: boolean): (number | bigint)[] {
  let [exact, total, lost] = [0n, 0, 0];
  return Array.from(values, (value) => {
    if (!isFloat) {
      exact += BigInt(value);
      return exact;
    }
    const [large, small] =
      Math.abs(total) >= Math.abs(Number(value)) ? [total, Number(value)] : [Number(value), total];
    total = large + small;
    lost += large - total + small;
    return total + lost;
  });
}

/** The sum of all elements, or along one axis. It is accumulated wide and rounded once. */
export const sum = defineKernel(import.meta.url, {
  ...reduction('sum'),
  summary: 'Sums all elements, or along one axis.',
  dtypes: DTYPES,
  outputs: { out: { dtype: SUM_DTYPES } },
  extraInputHint: 'sum reduces one buffer: to add two element by element, use add.',
  reference: {
    all: ({ x }, { axis }, dtype) =>
      lanesOf(x, axis).map((lane) => runningSums(lane, dtype.includes('float')).at(-1) ?? 0),
    ulps: 1,
  },
});

/** The running sums of all elements in order, as one axis. */
export const cumsum = defineKernel(import.meta.url, {
  name: 'cumsum',
  summary: 'Gives the running sums of all elements, flat.',
  dtypes: DTYPES,
  inputs: [{ name: 'x' }],
  outputs: { out: { dtype: SUM_DTYPES, mayAlias: ['x'] } },
  scratch: true,
  shape: ({ x }) => [lengthOf(x)],
  reference: { all: ({ x }, _, dtype) => runningSums(x.data, dtype.includes('float')), ulps: 1 },
});
