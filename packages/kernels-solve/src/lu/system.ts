import type { FloatBuffer } from '../floats.js';

/** The shapes are [count, n, n] for `a`, and [count, n, columns] for the others. Without `b`, it is the identity. */
export interface System {
  /** For profiles. */
  readonly name: string;
  readonly a: FloatBuffer;
  /** It has only zeros below its diagonal. */
  readonly isTriangular?: boolean;
  readonly b: FloatBuffer | undefined;
  readonly out: FloatBuffer;
}
