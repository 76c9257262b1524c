// How each kernel's calls are drawn. `knn` has a sweep of its own.
import type { DType } from '@warpdock/core';
import { FLOAT_DTYPES, type KernelDeclaration, sizeOf } from '@warpdock/core/extend';
import type { Case, Input } from './case.js';
import type { Random } from './random.js';
import { SIGNAL_DRAWS } from './signals.js';

/** Those that PyTorch computes with too. */
const DTYPES: readonly DType[] = ['bool', 'int8', 'uint8', 'int16', 'int32', 'int64', ...FLOAT_DTYPES];
const [MIN_SIZE, MAX_SIZE] = [2 ** 14, 2 ** 27];
const MAX_PRODUCT_TERMS = 2e11;

const isFloat = (dtype: DType): boolean => (FLOAT_DTYPES as readonly DType[]).includes(dtype);

/** Floats are positive and under 1, so that every function is defined. Integers use up to 31 bits. */
function input(dtype: DType, shape: readonly number[], more: Partial<Input> = {}): Input {
  const high = dtype === 'bool' ? 0.5 : isFloat(dtype) ? 1 : 2 ** Math.min(8 * sizeOf(dtype) - 1, 31);
  return { dtype, shape, low: dtype === 'bool' ? 0 : isFloat(dtype) ? 2 ** -6 : 1, high, ...more };
}

/** One call's choices. */
class Draw {
  readonly dtype: DType;
  readonly size: number;

  constructor(
    readonly random: Random,
    readonly declaration: KernelDeclaration,
  ) {
    this.dtype = random.among(DTYPES.filter((dtype) => declaration.dtypes.includes(dtype)));
    this.size = random.between(MIN_SIZE, MAX_SIZE);
  }

  array(leastAxes = 1, mostAxes = 4): Input {
    const axes = leastAxes + Math.floor(this.random.next() * (mostAxes - leastAxes + 1));
    return input(this.dtype, this.random.shape(this.size, axes));
  }

  axisOf({ shape }: Input): number {
    return Math.floor(this.random.next() * shape.length);
  }

  /** A column, or a matrix whose rows stay whole. */
  rows(dtype = this.dtype): Input {
    const width = this.random.next() < 0.5 ? [] : [this.random.length(2, 2048)];
    return input(dtype, [Math.ceil(this.size / (width[0] ?? 1)), ...width]);
  }

  /** Whole numbers, of which some are equal. */
  keys(length: number, dtype = this.dtype): [Input, string] {
    const most = dtype === 'bool' ? 2 : 2 ** (8 * sizeOf(dtype) - 1);
    const count = this.random.between(2, Math.min(length, most));
    const keys = dtype === 'bool' ? input(dtype, [length]) : input(dtype, [length], { low: 0, high: count });
    return [keys, isFloat(dtype) ? `below ${count}` : `${count} keys`];
  }

  mask(shape: readonly number[]): [Input, string] {
    const share = this.random.among([0.001, 0.1, 0.5, 0.9]);
    return [input('bool', shape, { high: share }), `${100 * share}% true`];
  }
}

type Drawn = Omit<Case, 'kernel'>;

function elementwise(draw: Draw): Drawn {
  const { random, declaration } = draw;
  const { shape } = draw.array();
  const inputs = declaration.inputs.map(({ dtype = draw.dtype }, position) => {
    const form =
      position === 0 || dtype === 'bool'
        ? 'whole'
        : random.among(['whole', 'number', 'broadcast', 'broadcast']);
    if (form === 'number') return isFloat(dtype) ? 0.25 * position : 7 * position;
    return input(dtype, form === 'whole' ? shape : shape.map((length) => (random.next() < 0.5 ? 1 : length)));
  });
  return { inputs };
}

function reduction(draw: Draw): Drawn {
  const x = draw.array();
  return { inputs: [x], options: { axis: draw.random.next() < 0.15 ? undefined : draw.axisOf(x) } };
}

const inPlace = (draw: Draw): Drawn => ({ inputs: [draw.array(1, 1)] });
const sorting = (draw: Draw): Drawn => ({ inputs: [draw.array(1, 2)] });

function matmul({ random, dtype }: Draw): Drawn {
  for (;;) {
    const [m, n, k] = [random.length(1, 1e6), random.length(1, 16_384), random.length(1, 16_384)];
    const batch = random.next() < 0.3 ? [random.length(2, 10_000)] : [];
    const [count = 1] = batch;
    const largest = count * Math.max(m * n, m * k, n * k);
    if (largest < MIN_SIZE || largest > MAX_SIZE || count * m * n * k * sizeOf(dtype) > MAX_PRODUCT_TERMS)
      continue;
    const [transposeA, transposeB] = [random.next() < 0.25 || undefined, random.next() < 0.5 || undefined];
    const [a, b] = [transposeA ? [k, m] : [m, k], transposeB ? [n, k] : [k, n]];
    return {
      inputs: [input(dtype, [...batch, ...a]), input(dtype, [...batch, ...b])],
      options: { transposeA, transposeB },
    };
  }
}

function within({ random, size }: Draw): Drawn {
  const [dtype, dimension] = [random.among<DType>(['float16', 'float32']), random.length(16, 2048)];
  const rows = Math.ceil(size / dimension);
  const vectors = (count: number): Input => input(dtype, [count, dimension], { low: -1 });
  // Three standard deviations, which about one pair in 700 reaches.
  const options = { threshold: Math.round(Math.sqrt(dimension)) };
  return {
    inputs: [
      vectors(rows),
      vectors(random.between(1, Math.min(2 ** 28 / rows, MAX_SIZE / dimension, 10_000))),
    ],
    options,
  };
}

const DRAWS: Readonly<Record<string, (draw: Draw) => Drawn>> = {
  ...Object.fromEntries(
    ['sum', 'mean', 'min', 'max', 'argmin', 'argmax', 'variance', 'cumsum'].map((name) => [name, reduction]),
  ),
  ...Object.fromEntries(['zero', 'uniform', 'normal'].map((name) => [name, inPlace])),
  ...SIGNAL_DRAWS,
  sort: sorting,
  argsort: sorting,
  matmul,
  within,
  fill: (draw) => ({ inputs: [draw.array(1, 1), 1] }),
  arange: (draw) => ({
    inputs: [input(draw.random.among<DType>(['int32', 'int64', 'float32', 'float64']), [draw.size])],
  }),
  cast: (draw) => ({
    inputs: [{ ...draw.array(), ...(draw.dtype !== 'bool' && { high: 100 }) }],
    options: { to: draw.random.among(DTYPES) },
  }),
  normalize: (draw) => ({ inputs: [draw.array(2, 2)] }),
  quantile(draw) {
    const { inputs, options } = reduction(draw);
    return { inputs, options: { ...options, q: draw.random.among([0.5, 0.99, [0.25, 0.5, 0.75]]) } };
  },
  histogram(draw) {
    const x = draw.array(1, 1);
    return { inputs: [x], options: { bins: draw.random.between(2, 50_000), min: 0, max: x.high } };
  },
  topk(draw) {
    const x = draw.array(1, 2);
    return {
      inputs: [x],
      options: { k: draw.random.between(1, Math.min(x.shape.at(-1) as number, 10_000)) },
    };
  },
  transpose(draw) {
    const x = draw.array(2);
    const axes = draw.random.shuffled([...x.shape.keys()]);
    return { inputs: [x], options: { axes: axes.every((axis, at) => axis === at) ? axes.reverse() : axes } };
  },
  slice(draw) {
    const x = draw.array();
    const axis = draw.axisOf(x);
    const begin = Math.floor(draw.random.next() ** 2 * (x.shape[axis] as number));
    return { inputs: [x], options: { axis, begin, step: draw.random.among([1, 1, 2, 7]) } };
  },
  concat(draw) {
    const [x, count] = [draw.array(), draw.random.between(2, 16)];
    const axis = draw.axisOf(x);
    const partOf = (): Input => ({
      ...x,
      shape: x.shape.with(axis, Math.ceil((2 * draw.random.next() * (x.shape[axis] as number)) / count)),
    });
    return { inputs: Array.from({ length: count }, partOf), options: { axis } };
  },
  gather(draw) {
    const x = draw.rows();
    const [rows = 0] = x.shape;
    return {
      inputs: [x, input('int64', [draw.random.between(Math.ceil(rows / 100), rows)], { low: 0, high: rows })],
    };
  },
  scatter(draw) {
    const x = draw.rows();
    const [rows = 0] = x.shape;
    const count = draw.random.between(Math.ceil(rows / 100), rows);
    const indices = input('int64', [count], { low: 0, high: rows, order: 'distinct' });
    const options = { distinct: draw.random.next() < 0.5 };
    return { inputs: [x, indices, { ...x, shape: x.shape.with(0, count) }], options };
  },
  filter(draw) {
    const x = draw.rows();
    const [mask, note] = draw.mask(x.shape.slice(0, 1));
    return { inputs: [x, mask], note };
  },
  nonzero(draw) {
    const [mask, note] = draw.mask([draw.size]);
    return { inputs: [mask], note };
  },
  unique(draw) {
    const [keys, note] = draw.keys(draw.size);
    return { inputs: [keys], note };
  },
  groupBy(draw) {
    const values = draw.rows(draw.random.among<DType>(['int32', 'float16', 'float32', 'float64']));
    const [keys, note] = draw.keys(values.shape[0] as number, draw.random.among<DType>(['int32', 'int64']));
    return { inputs: [keys, values], options: { op: draw.random.among(['sum', 'mean', 'max']) }, note };
  },
  lookup(draw) {
    const [length, dtype] = [draw.random.between(16, 2 ** 24), draw.random.among<DType>(['int32', 'int64'])];
    const table = input(dtype, [length], { low: 0, high: 2 * length, order: 'distinct' });
    return { inputs: [table, input(dtype, [draw.size], { low: 0, high: 2 * length })] };
  },
  searchSorted: (draw) => ({
    inputs: [input(draw.dtype, [draw.random.between(16, 2 ** 24)], { order: 'sorted' }), draw.array(1, 1)],
  }),
};

/** The elementwise kernels share one loop, so each needs fewer calls. Those that compile for each size get fewer too. */
export function drawCases(random: Random, declaration: KernelDeclaration): Case[] {
  const draw = DRAWS[declaration.name];
  return Array.from({ length: SIGNAL_DRAWS[declaration.name] ? 8 : draw ? 24 : 5 }, () => ({
    kernel: declaration.name,
    ...(draw ?? elementwise)(new Draw(random, declaration)),
  }));
}

export const isElementwise = (kernel: string): boolean => !DRAWS[kernel];
