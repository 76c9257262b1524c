// Householder's reflection, which maps a column onto its first axis.
import { deviceFunction } from '@warpdock/jit';
import type { Float } from './floats.js';

/** A sum of squares between the first two is free of overflow and underflow. Beyond them, the third scales its terms. */
const RANGES: Record<Float, readonly number[]> = {
  float32: [2 ** -80, 2 ** 100, 2 ** 100],
  float64: [2 ** -800, 2 ** 800, 2 ** 600],
};

/** The norm of some numbers, after each is multiplied by `scale`. */
export interface Scaled {
  readonly norm: number;
  readonly scale: number;
}

/** Takes a function that sums the squares for a given scale. */
export type Norm = (squaresAt: (scale: number) => number) => Scaled;

export function normOf(dtype: Float): Norm {
  const [least, most, factor] = RANGES[dtype];
  return deviceFunction<Norm>(
    (squaresAt) => {
      let [squares, scale] = [squaresAt(1), 1];
      if (!(squares > least && squares < most)) {
        scale = squares < 1 ? factor : 1 / factor;
        squares = squaresAt(scale);
      }
      return { norm: Math.sqrt(squares), scale };
    },
    { uses: { least, most, factor } },
  );
}

/** It is I - weight v vᵀ, and turns the column's first element into `diagonal`. */
export interface Reflection {
  readonly diagonal: number;
  readonly weight: number;
  /** The first element of v is 1. The others are the column's, scaled and then multiplied by this. */
  readonly share: number;
}

export function reflectionOf(first: number, { norm, scale }: Scaled): Reflection {
  const target = first < 0 ? norm : -norm;
  return {
    diagonal: scale === 1 ? target : target / scale,
    weight: norm === 0 ? 0 : 1 - (first * scale) / target,
    share: norm === 0 ? 0 : 1 / (first * scale - target),
  };
}
