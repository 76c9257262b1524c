// The batches of an apache-arrow table. They are known by their members, so they may come from any version of that library.
import type { Data } from 'apache-arrow';
import { bytesOf } from '../host/values.js';
import type { ArrowArray, ArrowBatch } from './arrays.js';
import { DICTIONARY, Type } from './schema.js';

const NO_BYTES = new Uint8Array(0);

export async function* batchesInMemory(
  batches: readonly { readonly numRows: number; readonly data: Data }[],
): AsyncGenerator<ArrowBatch> {
  const given = new Map<number, readonly Data[]>();
  /** A dictionary that has grown keeps its earlier parts. */
  function* dictionariesOf(data: Data): Generator<ArrowBatch> {
    for (const child of data.children) yield* dictionariesOf(child);
    if (data.typeId !== DICTIONARY || !data.dictionary) return;
    const id: number = Reflect.get(data.type, 'id');
    const [earlier = [], parts] = [given.get(id), data.dictionary.data];
    const kept = earlier.every((part, index) => part === parts[index]) ? earlier.length : 0;
    given.set(id, parts);
    for (const [index, part] of parts.entries())
      if (index >= kept)
        yield { rows: part.length, arrays: [arrayOf(part)], dictionary: { id, isDelta: index > 0 } };
  }
  for (const { numRows, data } of batches) {
    yield* dictionariesOf(data);
    yield { rows: numRows, arrays: data.children.map(arrayOf) };
  }
}

/** apache-arrow has cut every buffer of a slice already, except for bitmaps. */
function arrayOf({
  typeId,
  length,
  offset,
  nullCount,
  nullBitmap,
  valueOffsets,
  values,
  variadicBuffers = [],
  children,
}: Data): ArrowArray {
  const bytes = (array: ArrayBufferView | undefined): Uint8Array => (array ? bytesOf(array) : NO_BYTES);
  const buffers = [nullBitmap, ...(valueOffsets ? [valueOffsets] : []), values, ...variadicBuffers].map(
    bytes,
  );
  return {
    length,
    hasNulls: (typeId as number) !== Type.Null && nullCount > 0,
    firstBit: offset,
    buffers,
    children: children.map(arrayOf),
  };
}
