// Hands out records one by one, all as they were at one moment, without holding up any other call.
import { statSync } from 'node:fs';
import { WarpdockError } from '@warpdock/core';
import type { StoredRecord } from './api.js';
import { describeFailure } from './file/failures.js';
import { asBuffer, offsetsOf, type Piece, rowsPerPiece } from './file/piece.js';
import { Spool } from './file/spool.js';
import type { StoreFile } from './file/store-file.js';
import { bytesPerVector, decodeFloats } from './numbers/floats.js';
import { awaitedLater } from './schedule/awaited-later.js';
import type { Settings } from './settings.js';

/** Fewer are read at once. Holding a snapshot for them would make the write-ahead log grow if the caller writes. */
const MAX_PIECES_AT_ONCE = 16;
/** The log may grow to this size, or to that of the vectors still to be listed, before those are set aside. */
const MAX_LOG_BYTES = 2 ** 26;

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

const closerOf = (spool: Spool) => (): void => spool.close();

export class Listing implements Disposable {
  /** The pieces that have been asked for, and not yet handed out. */
  readonly #ahead: Promise<Piece>[] = [];
  #asked = 0;
  #snapshot: number | undefined;
  #spool: Spool | undefined;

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

  /** Some more records, or undefined at the end. */
  async next(): Promise<StoredRecord[] | undefined> {
    try {
      if (this.#isHoldingTooMuch) await this.#setAside();
      const piece = await (this.#spool ? this.#spool.take() : this.#read());
      return piece && recordsOf(piece, this.settings);
    } catch (error) {
      throw error instanceof WarpdockError ? error : this.file.error(describeFailure(error));
    }
  }

  [Symbol.dispose](): void {
    this.#spool?.close();
    this.#release();
  }

  /** The write-ahead log keeps every write that is made while a snapshot is held, as by a loop that updates each record. */
  get #isHoldingTooMuch(): boolean {
    if (!this.#snapshot) return false;
    const logBytes = statSync(`${this.file.realPath}-wal`, { throwIfNoEntry: false })?.size ?? 0;
    return (
      logBytes > Math.max(MAX_LOG_BYTES, (this.keys.length - this.#asked) * bytesPerVector(this.settings))
    );
  }

  async #setAside(): Promise<void> {
    const spool = await Spool.beside(this.file.realPath);
    this.#spool = spool;
    for (let piece = await this.#read(); piece; piece = await this.#read()) await spool.add(piece);
    this.#release();
    abandoned.register(this, closerOf(spool));
  }

  #release(): void {
    if (abandoned.unregister(this)) releaseOf(this.file, this.#snapshot as number)();
    this.#snapshot = undefined;
  }

  /** The thread reads ahead, while the caller works. */
  #read(): Promise<Piece> | undefined {
    while (this.#ahead.length < 2 && this.#asked < this.keys.length) this.#ask();
    return this.#ahead.shift();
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
