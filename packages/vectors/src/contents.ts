// The copy of a store that is searched. Each record has a slot, which holds its vector on the device and its texts on the host.
import { LiveSlots } from './device/live-slots.js';
import type { Memory } from './device/memory.js';
import { Segments } from './device/segments.js';
import { offsetsOf, type Piece } from './file/piece.js';
import { Filters } from './filter/filters.js';
import { IdIndex } from './host/id-index.js';
import { Texts } from './host/texts.js';
import { decodeFloats } from './numbers/floats.js';
import type { Calibration } from './quantize/calibration.js';
import { encodeVectors, layoutOf } from './quantize/codes.js';
import { FullVectors } from './quantize/full-vectors.js';
import { Serial } from './schedule/serial.js';
import type { Settings } from './settings.js';

export class Contents {
  readonly texts = new Texts();
  readonly ids = new IdIndex(this.texts);
  readonly live: LiveSlots;
  readonly segments: Segments;
  readonly filters: Filters;
  /** Only a quantized store has these. */
  readonly fullVectors: FullVectors | undefined;
  /**
   * Held by each batch of searches, and by the step that makes a write visible, so that neither sees the other half
   * done.
   */
  readonly lock = new Serial();
  /** The calibration that the vectors on the device were quantized with, if they were. */
  calibration: Calibration | undefined;
  /** Why a read-only store has only a part of its records, if so. Nothing may be answered from those. */
  failure: Error | undefined;

  constructor(
    readonly settings: Settings,
    readonly memory: Memory,
    segmentBytes: number,
  ) {
    this.live = new LiveSlots(memory);
    this.segments = new Segments(memory, layoutOf(settings), segmentBytes);
    this.fullVectors = settings.quantize ? new FullVectors(settings) : undefined;
    this.filters = new Filters(memory, this.live, this.texts);
  }

  /** Makes room for the slots below `end`. */
  reserve(end: number): void {
    this.segments.reserve(end);
    this.live.reserve(end);
    this.fullVectors?.reserve(end);
  }

  /** `vectors` are as the file holds them. Those of a quantized store wait for its first calibration. */
  upload(slots: Int32Array, vectors: Uint8Array): void {
    const { settings, calibration } = this;
    this.fullVectors?.write(slots, vectors);
    if (!settings.quantize) this.segments.write(slots, vectors);
    else if (calibration)
      this.segments.write(slots, encodeVectors(decodeFloats(vectors, settings.dtype), settings, calibration));
  }

  setTexts(slot: number, piece: Piece, row: number): void {
    const [begin, idEnd, end] = offsetsOf(piece, row);
    this.texts.set(slot, piece.keys[row] as number, piece.texts.subarray(begin, end), idEnd - begin);
  }

  /** Makes a filled slot visible, in place of any other with its id. Like `remove`, it doesn't use the device. */
  publish(slot: number): void {
    this.#free(this.ids.set(this.texts.idAt(slot), slot));
    this.live.set(slot, true);
    this.filters.noteChange(slot);
  }

  remove(slot: number): void {
    this.#free(this.ids.set(this.texts.idAt(slot), undefined));
  }

  #free(slot: number | undefined): void {
    if (slot === undefined) return;
    this.live.set(slot, false);
    this.texts.clear(slot);
  }
}
