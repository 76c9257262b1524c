// Hands out records one by one, all as they were at one moment, without holding up any other call.
import type { StoredRecord } from './api.js';
import { asBuffer, offsetsOf, type Piece, rowsPerPiece } from './file/piece.js';
import type { StoreFile } from './file/store-file.js';
import { bytesPerVector, decodeFloats } from './numbers/floats.js';
import { awaitedLater } from './schedule/awaited-later.js';
import type { Settings } from './settings.js';

/** Fewer are read at once. Holding a snapshot for them would make the write-ahead log grow if the caller writes. */
const MAX_PIECES_AT_ONCE = 16;

export function recordsOf(piece: Piece, settings: Settings): StoredRecord[] {
  const [texts, length] = [asBuffer(piece.texts), bytesPerVector(settings)];
  return Array.from(piece.keys, (_, row) => {
    const [id, metadata, end] = offsetsOf(piece, row);
    return {
      id: texts.toString('utf8', id, metadata),
      // Each has memory of its own, so that keeping one doesn't keep the rest.
      vector: decodeFloats(piece.vectors.slice(row * length, (row + 1) * length), settings.dtype),
      metadata: JSON.parse(texts.toString('utf8', metadata, end)),
    };
  });
}

/** A caller may drop an iterator without ending it. */
const abandoned = new FinalizationRegistry<() => void>((release) => release());
let lastSnapshot = 0;

const releaseOf = (file: StoreFile, snapshot: number) => (): void =>
  void file.call('releaseSnapshot', [snapshot]).catch(() => {});

export class Listing implements Disposable {
  /** The pieces that have been asked for, and not yet handed out. */
  readonly #ahead: Promise<Piece>[] = [];
  #asked = 0;
  #snapshot: number | undefined;

  private constructor(
    readonly file: StoreFile,
    readonly settings: Settings,
    readonly keys: Float64Array,
  ) {}

  /** Call it while the file has the records with these keys, and nothing is being written. */
  static async of(file: StoreFile, settings: Settings, keys: Float64Array): Promise<Listing> {
    const listing = new Listing(file, settings, keys);
    // A store in memory has only one connection, and so no snapshots.
    if (
      file.location === ':memory:' ||
      keys.length <= MAX_PIECES_AT_ONCE * rowsPerPiece(settings.dimension)
    ) {
      while (listing.#asked < keys.length) listing.#ask();
      await Promise.all(listing.#ahead);
      return listing;
    }
    const snapshot = ++lastSnapshot;
    listing.#snapshot = snapshot;
    abandoned.register(listing, releaseOf(file, snapshot), listing);
    await file.call('holdSnapshot', [snapshot]);
    return listing;
  }

  /** Some more records, or undefined at the end. The thread reads ahead meanwhile. */
  async next(): Promise<StoredRecord[] | undefined> {
    while (this.#ahead.length < 2 && this.#asked < this.keys.length) this.#ask();
    const piece = await this.#ahead.shift();
    return piece && recordsOf(piece, this.settings);
  }

  [Symbol.dispose](): void {
    if (abandoned.unregister(this)) releaseOf(this.file, this.#snapshot as number)();
  }

  #ask(): void {
    const keys = this.keys.slice(this.#asked, this.#asked + rowsPerPiece(this.settings.dimension));
    this.#asked += keys.length;
    const [file, snapshot] = [this.file, this.#snapshot];
    this.#ahead.push(
      awaitedLater(snapshot ? file.call('readSnapshot', [snapshot, keys]) : file.call('read', [keys])),
    );
  }
}
