// The vectors on the device, by slot. They lie in a few buffers, so that growing never copies them all.
import type { BufferOf, WarpdockError } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import type { Layout } from '../quantize/codes.js';
import { type Memory, writeRows } from './memory.js';

export interface Segment {
  /** The slot of its first row. */
  readonly begin: number;
  readonly vectors: BufferOf<Layout['dtype']>;
}

/** Each segment costs a search one more call, and the last one is copied as it grows to this size. */
export const SEGMENT_BYTES = 2 ** 29;
/** Segments start at multiples of this, so that their parts of a mask are aligned. */
const ROW_MULTIPLE = 16;
/** What `knn` may need as scratch. */
const MAX_HEADROOM_BYTES = 2 ** 26;

export class Segments {
  readonly #segments: Segment[] = [];
  readonly #rowBytes: number;
  readonly #mostRows: number;
  #capacity = 0;

  constructor(
    readonly memory: Memory,
    readonly layout: Layout,
    segmentBytes: number,
  ) {
    this.#rowBytes = layout.width * sizeOf(layout.dtype);
    this.#mostRows = Math.floor(segmentBytes / this.#rowBytes);
  }

  /** Makes room for the slots below `end`, or throws and changes nothing. */
  reserve(end: number): void {
    const missing = end - this.#capacity;
    if (missing <= 0) return;
    // A store that took the last of the memory could not be searched.
    const headroom = Math.min(MAX_HEADROOM_BYTES, Math.ceil((end * this.#rowBytes) / 16));
    using _ = this.memory.ctx.empty('uint8', headroom);
    const lastRows = this.#segments.at(-1)?.vectors.shape[0] ?? 0;
    const spare = Math.min(Math.ceil(this.#capacity / 8), this.#mostRows);
    try {
      if (lastRows === 0 || lastRows + missing > this.#mostRows) this.#append(Math.max(missing, spare));
      else this.#growLast(Math.min(Math.max(lastRows + missing, 2 * lastRows), this.#mostRows));
    } catch (error) {
      if ((error as WarpdockError).code !== 'ERR_OUT_OF_MEMORY') throw error;
      this.#append(missing);
    }
  }

  /** `bytes` has a row for each slot. */
  write(slots: Int32Array, bytes: Uint8Array): void {
    using rows = this.memory.ctx.fromBytes(bytes, this.layout.dtype, [slots.length, this.layout.width]);
    for (const { begin, vectors } of this.#segments) writeRows(vectors, begin, slots, rows);
  }

  /** Views of the slots below `end`. */
  below(end: number): Segment[] {
    return this.#segments
      .filter(({ begin }) => begin < end)
      .map(({ begin, vectors }) => ({ begin, vectors: vectors.subarray(0, end - begin) }));
  }

  #append(rows: number): void {
    const shape = [ROW_MULTIPLE * Math.ceil(rows / ROW_MULTIPLE), this.layout.width] as const;
    this.#segments.push({ begin: this.#capacity, vectors: this.memory.empty(this.layout.dtype, shape) });
    this.#capacity += shape[0];
  }

  #growLast(rows: number): void {
    const { begin, vectors } = this.#segments.at(-1) as Segment;
    const rounded = ROW_MULTIPLE * Math.ceil(rows / ROW_MULTIPLE);
    this.#segments.splice(-1, 1, { begin, vectors: this.memory.grown(vectors, rounded) });
    this.#capacity = begin + rounded;
  }
}
