// Changes the file and the searched copy together. A write goes into free slots, where no search looks, then to the
// file, and only then becomes visible. So all that can fail has happened before anything has changed.
import { mismatch } from '@warpdock/core/extend';
import type { StoredRecord } from './api.js';
import type { Contents } from './contents.js';
import { damaged } from './file/failures.js';
import { asBuffer, offsetsOf, type Piece } from './file/piece.js';
import type { Changes, StoreFile } from './file/store-file.js';
import { IdIndex } from './host/id-index.js';
import { checkId, type Draft, encodeDrafts } from './input/records.js';
import { decodeFloats } from './numbers/floats.js';
import { Calibrator } from './quantize/calibrator.js';
import { Pace } from './schedule/pace.js';
import { Serial } from './schedule/serial.js';

/** Slots are int32, and the filters' kernels are compiled for lengths below this. */
const MAX_SLOTS = 2 ** 29;
/** Uploads are queued, and block the thread once too many wait behind a long search. */
const PIECES_BETWEEN_WAITS = 32;

export class Records {
  /** The number of records. It changes once for each write, whereas `contents` is updated a slice at a time. */
  size = 0;
  #lastKey = 0;
  readonly #calls = new Serial();
  readonly #calibrator: Calibrator;

  constructor(
    readonly contents: Contents,
    readonly file: StoreFile,
  ) {
    this.#calibrator = new Calibrator(contents, file);
  }

  /** Reads the file's `size` records into the first slots. */
  async load(size: number): Promise<void> {
    const { contents, file } = this;
    const pace = new Pace();
    contents.reserve(size);
    for await (const piece of file.readAll()) {
      const [first, count] = [this.size, piece.keys.length];
      this.size += count;
      if (this.size > size) break;
      this.#lastKey = piece.keys.at(-1) as number;
      const slots = new Int32Array(count).map((_, row) => first + row);
      await pace.repeat(count, (row) => {
        this.#setTexts(first + row, piece, row);
        contents.publish(first + row);
      });
      contents.upload(slots, piece.vectors);
    }
    if (this.size !== size || contents.live.size !== size)
      throw file.error(damaged(`it does not have the ${size} records that it should`).message);
    await this.#calibrator.noteChanges(size);
  }

  upsert(drafts: Draft[]): Promise<void> {
    return this.#calls.run(async () => {
      const { contents } = this;
      const pace = new Pace();
      if (drafts.length === 0) return;
      const pieces = await encodeDrafts(drafts, contents.settings, pace);
      const count = pieces.reduce((sum, { keys }) => sum + keys.length, 0);
      const slots = await contents.live.findFree(count, pace);
      const end = (slots.at(-1) as number) + 1;
      if (end > MAX_SLOTS) throw mismatch('ERR_RANGE', 'upsert', `at most ${MAX_SLOTS} records`, `${end}`);
      contents.reserve(end);
      await this.#commit(
        async (changes) => this.size + (await this.#fill(slots, pieces, changes, pace)),
        slots,
        (slot) => contents.publish(slot),
      );
    });
  }

  delete(ids: readonly unknown[]): Promise<number> {
    return this.#calls.run(async () => {
      const { contents } = this;
      const seen = new IdIndex(contents.texts);
      const [slots, keys] = [new Int32Array(ids.length), new Float64Array(ids.length)];
      let count = 0;
      await new Pace().repeat(ids.length, (index) => {
        const id = checkId(() => `delete id ${index}`, ids[index]);
        const slot = contents.ids.get(id);
        if (slot === undefined || seen.set(id, slot) !== undefined) return;
        slots[count] = slot;
        keys[count++] = contents.texts.keyAt(slot);
      });
      if (count === 0) return 0;
      const removeKeys = (changes: Changes): number => {
        changes.remove(keys.subarray(0, count));
        return this.size - count;
      };
      await this.#commit(removeKeys, slots.subarray(0, count), (slot) => contents.remove(slot));
      return count;
    });
  }

  get(id: string): Promise<StoredRecord | undefined> {
    return this.#calls.run(async () => {
      const { ids, texts, settings } = this.contents;
      const slot = ids.get(id);
      if (slot === undefined) return undefined;
      const { vectors } = await this.file.call('read', [Float64Array.of(texts.keyAt(slot))]);
      return { id, vector: decodeFloats(vectors, settings.dtype), metadata: texts.metadataAt(slot) };
    });
  }

  /** Gives a promise if a quantized store has vectors that a failure left unencoded. A search must wait for it. */
  finishEncoding(): Promise<void> | undefined {
    if (!this.#calibrator.isUnfinished) return undefined;
    return this.#calls.run(() => this.contents.lock.run(() => this.#calibrator.noteChanges(0)));
  }

  #setTexts(slot: number, piece: Piece, row: number): void {
    const [begin, idEnd, end] = offsetsOf(piece, row);
    this.contents.texts.set(slot, piece.keys[row] as number, piece.texts.subarray(begin, end), idEnd - begin);
  }

  /** Gives each record its slot and its key, which is the earlier one for a known id. Returns the number of new ids. */
  async #fill(slots: Int32Array, pieces: readonly Piece[], changes: Changes, pace: Pace): Promise<number> {
    const { contents } = this;
    const newIds = new IdIndex(contents.texts);
    const keyBefore = this.#lastKey;
    let [done, count] = [0, 0];
    for (const piece of pieces) {
      const own = slots.subarray(done, done + piece.keys.length);
      const texts = asBuffer(piece.texts);
      await pace.repeat(own.length, (row) => {
        const [begin, end] = offsetsOf(piece, row);
        const id = texts.toString('utf8', begin, end);
        const earlier = contents.ids.get(id) ?? newIds.set(id, own[row]);
        piece.keys[row] = earlier === undefined ? ++this.#lastKey : contents.texts.keyAt(earlier);
        this.#setTexts(own[row] as number, piece, row);
      });
      contents.upload(own, piece.vectors);
      await changes.put(piece);
      done += own.length;
      if (++count % PIECES_BETWEEN_WAITS === 0) await contents.memory.ctx.synchronize();
    }
    return this.#lastKey - keyBefore;
  }

  /** Writes to the file, and then calls `apply` for each slot. */
  async #commit(
    fill: Parameters<StoreFile['transact']>[0],
    slots: Int32Array,
    apply: (slot: number) => void,
  ): Promise<void> {
    const { lock, settings } = this.contents;
    // The searches of a quantized store read the file, so it may change only between them.
    const written = settings.quantize ? undefined : await this.file.transact(fill);
    await lock.run(async () => {
      const size = written ?? (await this.file.transact(fill));
      await new Pace().repeat(slots.length, (index) => apply(slots[index] as number));
      this.size = size;
      // The write is safe by now, so it succeeds whatever happens here. The next search meets the failure.
      await this.#calibrator.noteChanges(slots.length).catch(() => {});
    });
  }
}
