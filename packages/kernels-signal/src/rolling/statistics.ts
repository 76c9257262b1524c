// Each statistic as a state of one or two numbers, which merge in any order. Nothing is ever subtracted from a state, so
// no error or NaN outlasts the windows that hold its element.
import { deviceFunction, fma } from '@warpdock/jit';

export const OPS = ['sum', 'mean', 'min', 'max', 'std'] as const;
export type Op = (typeof OPS)[number];

export type State = readonly [number, number];

/** A card divides slowly in float64, so the host works out the reciprocals. */
export interface Window {
  readonly count: number;
  readonly perCount: number;
  /** Of the degrees of freedom. It is NaN if there are none. */
  readonly perFreedom: number;
}

export interface Statistic {
  /** How many of a state's numbers it uses. */
  readonly width: number;
  /** Sums are float64, and are rounded once. */
  readonly isSum: boolean;
  readonly empty: State;
  /** `pivot` is an element of the window. Squares of the distances from it don't cancel as those from zero would. */
  readonly of: (element: number, pivot: number) => State;
  readonly merge: (a: State, b: State) => State;
  /** The state of `count` elements, for a pivot that is less by `shift`. */
  readonly moved: (state: State, count: number, shift: number) => State;
  /** `isWide` says that the result is float64. */
  readonly result: (state: State, window: Window, isWide: boolean) => number;
}

const SUM: Statistic = {
  width: 1,
  isSum: true,
  empty: [0, 0],
  of: (element) => [element, 0],
  merge: (a, b) => [a[0] + b[0], 0],
  moved: (state) => state,
  result: (state) => state[0],
};

export const STATISTICS: Readonly<Record<Op, Statistic>> = {
  sum: SUM,
  // For float32, a product with the reciprocal is as good, and much quicker.
  mean: {
    ...SUM,
    result: (state, { count, perCount }, isWide) => (isWide ? state[0] / count : state[0] * perCount),
  },
  min: { ...SUM, isSum: false, empty: [Infinity, 0], merge: (a, b) => [Math.min(a[0], b[0]), 0] },
  max: { ...SUM, isSum: false, empty: [-Infinity, 0], merge: (a, b) => [Math.max(a[0], b[0]), 0] },
  std: {
    ...SUM,
    width: 2,
    of: (element, pivot) => [element - pivot, (element - pivot) * (element - pivot)],
    merge: (a, b) => [a[0] + b[0], a[1] + b[1]],
    moved: deviceFunction<Statistic['moved']>(
      ([sum, squares], count, shift) => [
        fma(count, shift, sum),
        fma(shift, fma(count, shift, 2 * sum), squares),
      ],
      { uses: { fma } },
    ),
    result: ([sum, squares], { perCount, perFreedom }) =>
      Math.sqrt(Math.max(0, squares - sum * (sum * perCount)) * perFreedom),
  },
};
