// sum, mean, min and max, with the accumulators and result dtypes of the prebuilt reductions.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import type { Builder } from '../ir/builder.js';
import { constant, isFloat, type Register } from '../ir/registers.js';
import { FLOAT, fitsIn, INT64, numeric, SAFE } from './kinds.js';
import { type Arithmetic, integerType, registerAs, type Scalar, scalar } from './scalar.js';
import { isFloatDtype, rangeOf } from './storage.js';

export const REDUCTIONS = ['sum', 'mean', 'min', 'max'] as const;
export type Reduction = (typeof REDUCTIONS)[number];

/** A reduction of one output. A state is a few registers. */
export interface Accumulator {
  readonly dtype: DType;
  readonly start: readonly Register[];
  add(state: readonly Register[], value: Scalar): Register[];
  merge(state: readonly Register[], other: readonly Register[]): Register[];
  finish(state: readonly Register[], count: Register): Scalar;
}

/** For elements of the given dtype. */
export function accumulatorFor(context: Arithmetic, reduction: Reduction, dtype: DType): Accumulator {
  if (reduction === 'min' || reduction === 'max') return extreme(context, reduction, dtype);
  const isMean = reduction === 'mean';
  if (isFloatDtype(dtype) && dtype !== 'float64') return float64Sum(context, isMean);
  if (dtype === 'float64' || isMean) return compensatedSum(context, isMean);
  const result = dtype.startsWith('uint') ? 'uint64' : 'int64';
  const start = constant(integerType(rangeOf(result)), 0);
  return simple(context, 'add', result, start, (total) => scalar(rangeOf(result), total));
}

/** A sum of integers that int64 is known to hold, which is given as float64. */
export function counter(context: Arithmetic): Accumulator {
  return simple(context, 'add', 'float64', constant('s64', 0), (total) => scalar(INT64, total));
}

/** One register, and one operation that both adds and merges. */
function simple(
  context: Arithmetic,
  name: 'add' | 'min' | 'max',
  dtype: DType,
  start: Register,
  finish: (state: Register, count: Register) => Scalar,
): Accumulator {
  const merge: Accumulator['merge'] = ([a], [b]) => [
    context.builder.compute(name, a as Register, b as Register),
  ];
  return {
    dtype,
    start: [start],
    add: (state, value) => merge(state, [registerAs(context, value, start.type)]),
    merge,
    finish: ([state], count) => finish(state as Register, count),
  };
}

function extreme(context: Arithmetic, name: 'min' | 'max', dtype: DType): Accumulator {
  if (isFloatDtype(dtype)) {
    const start = constant(sizeOf(dtype) === 8 ? 'f64' : 'f32', name === 'min' ? Infinity : -Infinity);
    return simple(context, name, dtype, start, (best) => scalar(FLOAT, best));
  }
  const kind = rangeOf(dtype);
  const start = constant(integerType(kind), name === 'min' ? kind.greatest : kind.least);
  return simple(context, name, dtype, start, (best) => scalar(kind, best));
}

function float64Sum(context: Arithmetic, isMean: boolean): Accumulator {
  const { builder } = context;
  return simple(context, 'add', 'float32', constant('f64', 0), (total, count) =>
    scalar(FLOAT, isMean ? builder.compute('divide', total, builder.convert(count, 'f64')) : total),
  );
}

const f64 = (value: number): Register => constant('f64', value);
/** The total is kept this many times smaller, so that it can't overflow on the way. */
const SCALE = 2 ** 40;

type Pair = readonly [scaled: Register, error: Register];

/** The steps of wd::Total<double> in kit's total.hpp. The sum is scaled × SCALE + error. */
function compensatedSum(context: Arithmetic, isMean: boolean): Accumulator {
  const { builder } = context;
  const plus = (a: Register, b: Register): Register => builder.compute('add', a, b);
  const minus = (a: Register, b: Register): Register => builder.compute('subtract', a, b);
  const timesPlus = (a: Register, factor: number, b: Register): Register =>
    builder.compute('multiplyAdd', a, f64(factor), b);
  const addOne = ([before, error]: Pair, value: Register): Pair => {
    const scaled = timesPlus(value, 1 / SCALE, before);
    const taken = minus(scaled, before);
    const lost = timesPlus(minus(before, minus(scaled, taken)), SCALE, timesPlus(taken, -SCALE, value));
    return [scaled, plus(error, lost)];
  };
  return {
    dtype: 'float64',
    start: [f64(0), f64(0)],
    add: (state, value) => [...exactParts(context, value).reduce(addOne, state as Pair)],
    merge(state, other) {
      const [[a, aError], [b, bError]] = [state as Pair, other as Pair];
      const scaled = plus(a, b);
      const taken = minus(scaled, a);
      const lost = plus(minus(a, minus(scaled, taken)), minus(b, taken));
      return [scaled, timesPlus(lost, SCALE, plus(aError, bError))];
    },
    finish(state, count) {
      const [scaled, rawError] = state as Pair;
      // After an infinity the error is NaN, and means nothing.
      const error = builder.select(builder.compute('equal', rawError, rawError), rawError, f64(0));
      const total = timesPlus(scaled, SCALE, error);
      if (!isMean) return scalar(FLOAT, total);
      const per = (value: Register): Register =>
        builder.compute('divide', value, builder.convert(count, 'f64'));
      const hugeMean = builder.compute('multiply', per(timesPlus(error, 1 / SCALE, scaled)), f64(SCALE));
      return scalar(FLOAT, builder.select(isFiniteRegister(builder, total), per(total), hugeMean));
    },
  };
}

function isFiniteRegister(builder: Builder, value: Register): Register {
  return builder.compute('less', builder.compute('abs', value), f64(Infinity));
}

/** Doubles whose sum is exactly the value. A 64-bit integer needs two. */
function exactParts(context: Arithmetic, value: Scalar): Register[] {
  const { builder } = context;
  const [kind, { register }] = [numeric(value.kind), value];
  if (isFloat(register.type) || kind.name !== 'integer' || fitsIn(kind, SAFE))
    return [registerAs(context, value, 'f64')];
  const low = builder.convert(builder.compute('zeroExtend', builder.convert(register, 's32')), register.type);
  return [builder.compute('subtract', register, low), low].map((part) => builder.convert(part, 'f64'));
}
