// Changes the file and the searched copy together. A write goes into free slots, where no search looks, then to the
// file, and only then becomes visible. So all that can fail has happened before anything has changed.
import { mismatch } from '@warpdock/core/extend';
import type { Metadata, StoredRecord } from './api.js';
import type { Contents } from './contents.js';
import { backUp } from './file/backup.js';
import { asBuffer, offsetsOf, type Piece, packTexts } from './file/piece.js';
import type { Changes, StoreFile } from './file/store-file.js';
import { slotsMatching } from './filter/matching.js';
import type { ParsedFilter } from './filter/parse.js';
import { Follower } from './follower.js';
import { IdIndex } from './host/id-index.js';
import { type Patches, patched } from './input/patches.js';
import { checkId, countOf, type Draft, encodeDrafts } from './input/records.js';
import { Listing, recordsOf } from './listing.js';
import { Loader } from './loader.js';
import { Calibrator } from './quantize/calibrator.js';
import { Pace } from './schedule/pace.js';
import { Serial } from './schedule/serial.js';

/** Slots are int32, and the filters' kernels are compiled for lengths below this. */
const MAX_SLOTS = 2 ** 29;
/** Uploads are queued, and block the thread once too many wait behind a long search. */
const PIECES_BETWEEN_WAITS = 32;

type Pieces = Iterable<Piece> | AsyncIterable<Piece>;

export class Records {
  /** The number of records. It changes once for each write, whereas `contents` is updated a slice at a time. */
  size = 0;
  #lastKey = 0;
  #follower: Follower | undefined;
  readonly #loader: Loader;
  readonly #calls = new Serial();
  readonly #calibrator: Calibrator;

  constructor(
    readonly contents: Contents,
    readonly file: StoreFile,
  ) {
    this.#calibrator = new Calibrator(contents, file);
    this.#loader = new Loader(contents, file, this.#calibrator);
  }

  /** Reads the file's records. A read-only store goes on to follow the writer. */
  async load(): Promise<void> {
    await this.#caughtUp(async () => {});
    this.#lastKey = this.#loader.lastKey;
    if (this.file.isReadOnly) this.#follower = new Follower(() => this.#read(async () => {}));
    else await this.file.startWriting();
  }

  upsert(drafts: Draft[]): Promise<void> {
    // The file's thread writes one piece while the next is encoded.
    return this.#calls.run(() => this.#put(countOf(drafts), encodeDrafts(drafts, this.contents.settings)));
  }

  /** Resolves with the number of the ids that were there. */
  update(patches: Patches): Promise<number> {
    return this.#calls.run(async () => {
      const { ids, texts, settings } = this.contents;
      const pace = new Pace();
      const keys: number[] = [];
      for (const id of patches.keys()) {
        if (pace.isDue) await pace.pause();
        const slot = ids.get(id);
        if (slot !== undefined) keys.push(texts.keyAt(slot));
      }
      const pieces: Piece[] = [];
      for await (const piece of this.file.readPieces(Float64Array.from(keys))) {
        if (pace.isDue) await pace.pause();
        const strings = recordsOf(piece, settings).flatMap(({ id, metadata }) => [
          id,
          patched(id, metadata, patches.get(id) as Metadata),
        ]);
        pieces.push({ ...piece, ...packTexts(strings) });
      }
      await this.#put(keys.length, pieces);
      return keys.length;
    });
  }

  delete(ids: readonly unknown[]): Promise<number> {
    return this.#calls.run(async () => {
      const { contents } = this;
      const seen = new IdIndex(contents.texts);
      const slots = new Int32Array(ids.length);
      let count = 0;
      await new Pace().repeat(ids.length, (index) => {
        const id = checkId(() => `delete id ${index}`, ids[index]);
        const slot = contents.ids.get(id);
        if (slot === undefined || seen.set(id, slot) !== undefined) return;
        slots[count++] = slot;
      });
      return this.#remove(slots.subarray(0, count));
    });
  }

  deleteMatching(filter: ParsedFilter): Promise<number> {
    return this.#calls.run(async () => this.#remove(await slotsMatching(this.contents, filter)));
  }

  get(id: string): Promise<StoredRecord | undefined> {
    return this.#read(async () => {
      const { ids, texts, settings } = this.contents;
      const slot = ids.get(id);
      if (slot === undefined) return undefined;
      return recordsOf(await this.file.call('read', [Float64Array.of(texts.keyAt(slot))]), settings)[0];
    });
  }

  count(filter: ParsedFilter | undefined): Promise<number> {
    return this.#read(async () => (filter ? (await slotsMatching(this.contents, filter)).length : this.size));
  }

  /** In the order of the keys, which is that in which the ids were added. */
  list(filter: ParsedFilter | undefined): Promise<Listing> {
    return this.#read(async () => {
      const keys = await this.#keysAt(await slotsMatching(this.contents, filter));
      return Listing.of(this.file, this.contents.settings, keys.sort());
    });
  }

  backup(path: string): Promise<void> {
    return backUp(this.file, path, (task) => this.#calls.run(task));
  }

  /** Runs a batch of searches, between two changes of the searched copy. */
  async searching<T>(task: () => Promise<T>): Promise<T> {
    const { contents } = this;
    const locked = (): Promise<T> =>
      contents.lock.run(() => (contents.failure ? Promise.reject(contents.failure) : task()));
    // A quantized search reads the file, which must be at the same moment as the copy.
    if (this.#follower && contents.settings.quantize) return this.#read(locked);
    await (this.#follower ? this.#follower.recent() : this.#finishEncoding());
    return locked();
  }

  async close(): Promise<void> {
    if (this.#follower) await this.#follower.stop();
    this.contents.memory[Symbol.dispose]();
    this.contents.fullVectors?.[Symbol.dispose]();
    await this.file.close();
  }

  /** Gives a promise if a quantized store has vectors that a failure left unencoded. A search must wait for it. */
  #finishEncoding(): Promise<void> | undefined {
    if (!this.#calibrator.isUnfinished) return undefined;
    return this.#calls.run(() => this.contents.lock.run(() => this.#calibrator.noteChanges(0)));
  }

  /** Runs `task` in its turn, while the copy and the file agree. */
  #read<T>(task: () => Promise<T>): Promise<T> {
    return this.#calls.run(() => (this.file.isReadOnly ? this.#caughtUp(task) : task()));
  }

  #caughtUp<T>(task: () => Promise<T>): Promise<T> {
    return this.file.reading(async (moment) => {
      await this.#loader.reach(moment);
      this.size = moment.size;
      return task();
    });
  }

  async #keysAt(slots: Int32Array): Promise<Float64Array> {
    const keys = new Float64Array(slots.length);
    await new Pace().repeat(slots.length, (index) => {
      keys[index] = this.contents.texts.keyAt(slots[index] as number);
    });
    return keys;
  }

  async #put(count: number, pieces: Pieces): Promise<void> {
    const { contents } = this;
    const pace = new Pace();
    if (count === 0) return;
    const slots = await contents.live.findFree(count, pace);
    const end = (slots.at(-1) as number) + 1;
    if (end > MAX_SLOTS) throw mismatch('ERR_RANGE', 'upsert', `at most ${MAX_SLOTS} records`, `${end}`);
    contents.reserve(end);
    await this.#commit(
      async (changes) => this.size + (await this.#fill(slots, pieces, changes, pace)),
      slots,
      (slot) => contents.publish(slot),
    );
  }

  async #remove(slots: Int32Array): Promise<number> {
    if (slots.length === 0) return 0;
    const keys = await this.#keysAt(slots);
    const removeKeys = (changes: Changes): number => {
      changes.remove(keys);
      return this.size - slots.length;
    };
    await this.#commit(removeKeys, slots, (slot) => this.contents.remove(slot));
    return slots.length;
  }

  /** Gives each record its slot and its key, which is the earlier one for a known id. Returns the number of new ids. */
  async #fill(slots: Int32Array, pieces: Pieces, changes: Changes, pace: Pace): Promise<number> {
    const { contents } = this;
    const newIds = new IdIndex(contents.texts);
    const keyBefore = this.#lastKey;
    let [done, count] = [0, 0];
    for await (const piece of pieces) {
      const own = slots.subarray(done, done + piece.keys.length);
      const texts = asBuffer(piece.texts);
      await pace.repeat(own.length, (row) => {
        const [begin, end] = offsetsOf(piece, row);
        const id = texts.toString('utf8', begin, end);
        const earlier = contents.ids.get(id) ?? newIds.set(id, own[row]);
        piece.keys[row] = earlier === undefined ? ++this.#lastKey : contents.texts.keyAt(earlier);
        contents.setTexts(own[row] as number, piece, row);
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
    if (!settings.quantize) await this.file.transact(fill);
    await lock.run(async () => {
      if (settings.quantize) await this.file.transact(fill);
      await new Pace().repeat(slots.length, (index) => apply(slots[index] as number));
      this.size = this.contents.live.size;
      // The write is safe by now, so it succeeds whatever happens here. The next search meets the failure.
      await this.#calibrator.noteChanges(slots.length).catch(() => {});
    });
    await this.file.checkpointed;
  }
}
