import type { Shape } from '@warpdock/core';
import {
  broadcastShapes,
  defineKernel,
  describeShape,
  type Example,
  FLOAT_DTYPES,
  type HostTensor,
  lengthOf,
  mismatch,
} from '@warpdock/core/extend';

/** `depth` is the length of the axis that is summed over, and `side` that of the other, which a vector lacks. */
interface Factor {
  readonly batch: Shape;
  readonly side: Shape;
  readonly depth: number;
  readonly isDepthLast: boolean;
}

function factorOf(name: string, shape: Shape, isDepthLast: boolean): Factor {
  if (shape.length === 0)
    throw mismatch(
      'ERR_SHAPE',
      `matmul input ${name}`,
      'at least one axis',
      'none',
      'To scale by a number, use multiply.',
    );
  if (shape.length === 1) return { batch: [], side: [], depth: shape[0] as number, isDepthLast: true };
  const [rows, columns] = shape.slice(-2) as [number, number];
  return {
    batch: shape.slice(0, -2),
    side: [isDepthLast ? rows : columns],
    depth: isDepthLast ? columns : rows,
    isDepthLast,
  };
}

function productShape(a: Shape, b: Shape, transposeA: boolean, transposeB: boolean): Shape {
  const [left, right] = [factorOf('a', a, !transposeA), factorOf('b', b, transposeB)];
  const both = (): string =>
    `${describeShape(a)}${transposeA ? ' transposed' : ''} and ${describeShape(b)}${transposeB ? ' transposed' : ''}`;
  if (left.depth !== right.depth) {
    const remedy = 'transposeA and transposeB swap the last two axes without a copy.';
    throw mismatch('ERR_SHAPE', 'matmul', 'as many columns in a as rows in b', both(), remedy);
  }
  const isPlain = left.batch.length + right.batch.length === 0;
  const batch = isPlain
    ? []
    : broadcastShapes(`matmul of ${both()}, before their last two axes`, [left.batch, right.batch]);
  return [...batch, ...left.side, ...right.side];
}

/** For the reference: each matrix of the broadcast batch, as its lines along the depth. */
function linesOf(
  { data }: HostTensor,
  { batch, side, depth, isDepthLast }: Factor,
  whole: Shape,
): Float64Array[][] {
  const count = lengthOf(side);
  const matrices = whole.reduce(
    (outer, length, axis) => {
      const own = batch[axis - whole.length + batch.length] ?? 1;
      return outer.flatMap((first) => Array.from({ length }, (_, at) => first * own + (at % own)));
    },
    [0],
  );
  return matrices.map((matrix) =>
    Array.from({ length: count }, (_, line) =>
      new Float64Array(depth).map((_, k) =>
        Number(data[matrix * count * depth + (isDepthLast ? line * depth + k : k * count + line)]),
      ),
    ),
  );
}

/** Whole numbers, so that every order of adding gives the same sum. None is 0, since cuBLAS may give -0 for a product. */
const WHOLE_NUMBERS = {
  a: (index: number) => ((index * 7) % 11) - 5 || 1,
  b: (index: number) => ((index * 5) % 13) - 6 || -1,
};

function examples(size: number): Partial<Example>[] {
  const [side, rest] = [Math.ceil(Math.sqrt(size)), (taken: number) => Math.ceil(size / taken)];
  const example = (a: Shape, b: Shape, options = {}): Partial<Example> => ({
    shapes: { a, b },
    options,
    values: WHOLE_NUMBERS,
  });
  return [
    example([side, side], [side, side]),
    example([rest(24), 24], [13, 24], { transposeB: true }),
    example([rest(40), 40], [rest(40), 38], { transposeA: true }),
    example([2, 1, 3, rest(6)], [4, 2, 3], { transposeA: true, transposeB: true }),
    example([rest(9)], [rest(9), 9]),
  ];
}

/**
 * As in NumPy: the last two axes are matrices, the others broadcast, and a buffer with one axis is a vector. Sums are in
 * float32, or in float64 for float64, and inputs are never rounded.
 */
export const matmul = defineKernel(import.meta.url, {
  name: 'matmul',
  summary: 'Multiplies matrices, or batches of them.',
  dtypes: FLOAT_DTYPES,
  inputs: [{ name: 'a' }, { name: 'b' }],
  options: {
    transposeA: { type: 'boolean', default: false, summary: 'Swaps the last two axes of a, without a copy' },
    transposeB: { type: 'boolean', default: false, summary: 'Swaps the last two axes of b, without a copy' },
  },
  outputs: { out: {} },
  scratch: true,
  shape: ({ a, b }, { transposeA, transposeB }) => productShape(a, b, transposeA, transposeB),
  examples,
  reference: {
    all({ a, b }, { transposeA, transposeB }) {
      const [left, right] = [factorOf('a', a.shape, !transposeA), factorOf('b', b.shape, transposeB)];
      const batch = broadcastShapes('matmul', [left.batch, right.batch]);
      const columns = linesOf(b, right, batch);
      return linesOf(a, left, batch).flatMap((rows, matrix) =>
        rows.flatMap((row) =>
          (columns[matrix] as Float64Array[]).map((column) => {
            let sum = 0;
            for (let k = 0; k < row.length; k++) sum += (row[k] as number) * (column[k] as number);
            return sum;
          }),
        ),
      );
    },
  },
});
