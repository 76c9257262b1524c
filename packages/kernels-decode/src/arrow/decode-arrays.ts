import { defineKernel } from '@warpdock/core/extend';
import { bytesOf, cellsOf, type Members, rowsOf } from '../tables.js';

/** In the order of `Operation` in decode_arrays.cu. */
export const OPERATIONS = {
  /** Bits from the bit `origin` on become flags. With `from` at -1, all are set. */
  setValid: 0,
  /** The same, but a flag that is clear in the target stays so. */
  andValid: 1,
  booleans: 2,
  copy: 3,
  /** From int32 to int64. */
  widen: 4,
  /** Indices below `limit` become int32, with `base` added. */
  signedIndices: 5,
  unsignedIndices: 6,
  /** Offsets from `origin` to `limit` become spans, in which `origin` is `base`. */
  offsets: 7,
  /** Spans of the length `limit`, from `base` on. */
  fixedSpans: 8,
  /** Views become spans that count from `origin` in the source. Their buffers are `limit` rows of `ranges`, from `base` on. */
  views: 9,
} as const;

/** `count` elements from `from` in the source go to `to` in the target. `validAt` is their flags in the target, or -1. */
export type ArrayTask = Members<
  | 'operation'
  | 'count'
  | 'from'
  | 'origin'
  | 'storedWidth'
  | 'to'
  | 'width'
  | 'filler'
  | 'validAt'
  | 'base'
  | 'limit'
>;

export function taskRow({
  operation,
  count,
  from,
  origin,
  storedWidth,
  to,
  width,
  filler,
  validAt,
  base,
  limit,
}: ArrayTask): number[] {
  return [operation, count, from, origin, storedWidth, to, width, filler, validAt, base, limit];
}

const EXAMPLE_BYTES = 512;

/** The tasks run in any order, so flags have to come from an earlier call. */
export const decodeArrays = defineKernel(import.meta.url, {
  name: 'decodeArrays',
  summary: "Converts the buffers of Arrow's arrays, and flags the tasks whose data is damaged.",
  dtypes: ['uint8'],
  inputs: [
    { name: 'source', shape: ['s'] },
    { name: 'tasks', dtype: 'float64', shape: ['n', 11] },
    { name: 'target', kind: 'inout', dtype: 'uint64', shape: ['t'] },
  ],
  options: {
    ranges: {
      type: 'buffer',
      dtype: 'float64',
      shape: ['r', 2],
      summary: 'The start and the length of the buffers of views',
    },
  },
  outputs: { damaged: { dtype: 'bool', shape: ['n'] } },
  // Booleans. The tests of @warpdock/io compare the other operations with other libraries.
  examples(size) {
    const [tasks, bytes] = [
      Math.ceil(size / 8 / EXAMPLE_BYTES),
      Math.min(Math.ceil(size / 8), EXAMPLE_BYTES),
    ];
    const common = {
      operation: OPERATIONS.booleans,
      count: 8 * bytes,
      origin: 0,
      storedWidth: 1,
      width: 1,
      filler: 0,
      validAt: -1,
      base: 0,
      limit: 0,
    };
    const rowAt = (row: number): number[] => taskRow({ ...common, from: row * bytes, to: 8 * row * bytes });
    return [
      {
        shapes: { source: [tasks * bytes], tasks: [tasks, 11], target: [tasks * bytes] },
        values: { tasks: cellsOf(rowAt) },
      },
    ];
  },
  reference: {
    all({ source, tasks }) {
      const bytes = bytesOf(source);
      const flags = new Uint8Array(8 * bytes.length).map(
        (_, bit) => ((bytes[bit >> 3] as number) >> (bit & 7)) & 1,
      );
      return { target: new BigUint64Array(flags.buffer), damaged: rowsOf(tasks).map(() => false) };
    },
  },
});
