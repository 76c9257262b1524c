// What the kernels that write a table have in common.
import type { HostTensor } from '@warpdock/core/extend';
import { bytesOf, cellsOf, type Members } from '../tables.js';

/** In the order of `Kind` in column.hpp. `utc` is a timestamp that has a zone. */
export const WRITTEN_KINDS = {
  bool: 0,
  signed: 1,
  unsigned: 2,
  float: 3,
  bfloat: 4,
  text: 5,
  decimal: 6,
  date: 7,
  time: 8,
  timestamp: 9,
  utc: 10,
} as const;

/**
 * Where a column lies in the source. A value has `width` bytes. `valid` is -1 if no row is null, and `items` is -1 unless the
 * rows are lists. A decimal or a time has `scale` digits after the point, and a decimal may have `zeros` after its digits.
 * The values of text are int32 codes of `labels` texts, whose bytes lie at `texts` and whose uint32 ends lie at `ends`. In a
 * line of text, the bytes at `prefix` come before the value.
 */
export type WrittenColumn = Members<'kind' | 'width' | 'values'> &
  Partial<
    Members<'valid' | 'items' | 'scale' | 'zeros' | 'labels' | 'ends' | 'texts' | 'prefix' | 'prefixBytes'>
  >;

export const WRITTEN_CELLS = 12;

export function writtenRow(column: WrittenColumn): number[] {
  const { kind, width, values, valid = -1, items = -1, scale = 0, zeros = 0 } = column;
  const { labels = 0, ends = 0, texts = 0, prefix = 0, prefixBytes = 0 } = column;
  return [kind, width, values, valid, items, scale, zeros, labels, ends, texts, prefix, prefixBytes];
}

/** What `size` is if a kernel couldn't do its work. */
export const WRITE_FAILURES = { badTable: -1, noMemory: -2 } as const;

export const SOURCE = { name: 'source', shape: ['s'] } as const;
export const COLUMNS = {
  name: 'columns',
  dtype: 'float64',
  shape: ['c', WRITTEN_CELLS],
  summary: 'A row for each column',
} as const;
export const TARGET = { name: 'target', kind: 'inout', shape: ['t'] } as const;
export const ROWS = { type: 'integer', min: 0, max: 2 ** 31 - 1 } as const;
/** The bytes that the result takes. If the target has fewer, it is left as it was. */
export const SIZE = { dtype: 'int64', shape: [] } as const;

/** For an example: a table of one column, which has the source's bytes as its values. */
export const columnOfBytes = (): ((index: number) => number) =>
  cellsOf(() => writtenRow({ kind: WRITTEN_KINDS.unsigned, width: 1, values: 0 }));

/** For a reference. */
export function joined(target: HostTensor, bytes: ArrayLike<number>): { target: Uint8Array; size: number[] } {
  const after = bytesOf(target);
  if (bytes.length <= after.length) after.set(bytes);
  return { target: after, size: [bytes.length] };
}
