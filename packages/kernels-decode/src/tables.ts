// The tables that tell a kernel where things are. Each row is a struct of the C++ side, with its members in the same order.
import type { HostTensor } from '@warpdock/core/extend';

/** The length of a span that stands for a null. */
export const NULL_SPAN = 0xffff_ffff;

/** What a null row holds, in the order of `Filler` in tables.hpp. */
export const FILLERS = { zero: 0, nan: 1, minusOne: 2 } as const;

export type Members<Name extends string> = Readonly<Record<Name, number>>;

/** For an example: the cells of a table whose rows `rowAt` gives. */
export function cellsOf(rowAt: (row: number) => readonly number[]): (index: number) => number {
  const width = rowAt(0).length;
  return (index) => rowAt(Math.floor(index / width))[index % width] as number;
}

/** For a reference: the rows of a table. */
export function rowsOf({ data, shape }: HostTensor): number[][] {
  const width = shape[1] as number;
  return Array.from({ length: shape[0] as number }, (_, row) =>
    Array.from({ length: width }, (_, column) => Number(data[row * width + column])),
  );
}

/** For a reference: a copy of a buffer's bytes. */
export function bytesOf({ data }: HostTensor): Uint8Array<ArrayBuffer> {
  const { buffer, byteOffset, byteLength } = data as unknown as ArrayBufferView;
  return new Uint8Array(buffer, byteOffset, byteLength).slice();
}

/** For a reference: whether the row that holds the element at `index` is valid. */
export function validityOf(inputs: object, length: number): (index: number) => boolean {
  const { valid } = inputs as { valid?: HostTensor };
  return (index) => !valid || Boolean(valid.data[Math.floor((index * valid.data.length) / length)]);
}
