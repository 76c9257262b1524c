import type { FloatBuffer } from '../floats.js';

/** Eigenvalues in any order, and a matrix with their vectors. The shapes are [count, n] and at least [count, n, n]. */
export interface Spectrum {
  readonly values: FloatBuffer;
  readonly vectors: FloatBuffer;
  /** The vectors are its rows, and not its columns. */
  readonly isByRows: boolean;
}
