// Changes a store's file. Each write goes to SQLite's write-ahead log, so that readers neither wait nor see a part of it.
import type Database from 'libsql';
import { bytesPerVector } from '../numbers/floats.js';
import { type Connection, firstRow, waitUpTo } from './connect.js';
import { changeDigest } from './digest.js';
import { Refusal } from './failures.js';
import { isSameMoment, type Moment } from './moment.js';
import { offsetsOf, type Piece } from './piece.js';
import { CHECKSUM_MARK, FORMAT_VERSION, upgradeFrom } from './schema.js';
import type { Tables } from './tables.js';

/** A whole piece goes as one statement, which cuts each record's values out of its blobs. */
const PUT_PIECE = `
  REPLACE INTO records
  SELECT value ->> 0, CAST(substr(?2, value ->> 1, value ->> 2) AS TEXT), CAST(substr(?2, value ->> 3, value ->> 4) AS TEXT),
    substr(?3, piece.key * ?4 + 1, ?4), value ->> 5
  FROM json_each(?1) AS piece`;

const KEYS_PER_DELETE = 4096;
/** A file that has no write-ahead log yet can't get one while it is being read. */
const UPGRADE_WAIT_MILLISECONDS = 60_000;
const IDLE_MILLISECONDS = 250;

export class Writer {
  /** As the open transaction has left the file. */
  #next = { revision: 0, digest: 0, position: 0 };
  #idle: NodeJS.Timeout | undefined;
  readonly #connection: Connection;
  readonly #tables: Tables;
  readonly #statements: Record<'put' | 'remove' | 'checksums' | 'empty', Database.Statement>;

  constructor(tables: Tables) {
    const { connection } = tables;
    [this.#connection, this.#tables] = [connection, tables];
    this.#statements = {
      put: connection.prepare(PUT_PIECE),
      remove: connection.prepare('DELETE FROM records WHERE key IN (SELECT value FROM json_each(?))'),
      checksums: connection.prepare(
        'SELECT json_group_array(checksum + 0) FROM json_each(?) CROSS JOIN records ON records.key = value',
      ),
      empty: connection.prepare('PRAGMA wal_checkpoint(TRUNCATE)'),
    };
  }

  /** Brings the file to the latest format, in one transaction. All of its records must have been checked. */
  upgrade(known: Moment): void {
    const connection = this.#connection;
    waitUpTo(connection, UPGRADE_WAIT_MILLISECONDS, () => connection.exec('PRAGMA journal_mode = WAL'));
    this.begin(known);
    const { version } = this.#tables;
    if (version < FORMAT_VERSION) connection.exec(upgradeFrom(version, this.#next.digest));
    connection.exec('COMMIT');
    this.checkpoint();
  }

  begin(known: Moment): void {
    // Readers may have held up the last checkpoint, and SQLite starts its log again only after a complete one.
    this.checkpoint();
    // SQLite would trust its cache, and so overlook that another file has been copied over this one.
    this.#connection.exec('PRAGMA shrink_memory; BEGIN IMMEDIATE');
    // Also, an earlier commit that reported a failure may have reached the disk all the same.
    if (!isSameMoment(known, this.#tables.moment())) {
      this.#connection.exec('ROLLBACK');
      throw new Refusal('it holds a write that this store does not know of. Close it, and open it again.');
    }
    this.#next = { revision: known.revision + 1, digest: known.digest as number, position: known.position };
  }

  put(piece: Piece): void {
    // Of two records with one key, the later stays.
    const added = new Map<number, number>();
    const rows = Array.from(piece.keys, (key, row) => {
      const checksum = CHECKSUM_MARK + this.#tables.checksumOf(piece, row);
      added.set(key, checksum);
      const [id, metadata, end] = offsetsOf(piece, row);
      return [key, id + 1, metadata - id, metadata + 1, end - metadata, checksum];
    });
    this.#note('written', [...added.keys()], added.values());
    this.#statements.put.run([
      JSON.stringify(rows),
      piece.texts,
      piece.vectors,
      bytesPerVector(this.#tables.settings),
    ]);
  }

  /** No key may occur twice. */
  remove(keys: Float64Array): void {
    for (let begin = 0; begin < keys.length; begin += KEYS_PER_DELETE) {
      const some = keys.subarray(begin, begin + KEYS_PER_DELETE);
      this.#note('removed', some, []);
      this.#statements.remove.run([`[${some}]`]);
    }
  }

  /** The store then has `size` records. */
  commit(size: number): Moment {
    this.#assertInTransaction();
    const moment = { ...this.#next, size };
    this.#tables.changes.trim(moment);
    this.#connection.exec(
      `UPDATE store SET digest = ${moment.digest}, size = ${size}, revision = ${moment.revision}; COMMIT`,
    );
    return moment;
  }

  /**
   * Empties the write-ahead log, unless a reader needs it for longer than `milliseconds`. That returns its room, and
   * leaves nothing that a crash could later mix into a file restored from a backup.
   */
  emptyLog(milliseconds: number): boolean {
    clearTimeout(this.#idle);
    try {
      return waitUpTo(this.#connection, milliseconds, () => firstRow(this.#statements.empty)[0] === 0);
    } catch {
      return false;
    }
  }

  /** Copies the log into the file itself, as far as readers allow. So a plain copy of an idle store has every write. */
  checkpoint(): void {
    try {
      this.#connection.exec('PRAGMA wal_checkpoint(PASSIVE)');
    } catch {
      // The writes are safe in the log. If the disk is full, the next write says so.
    }
    this.#emptyLogWhenIdle();
  }

  #emptyLogWhenIdle(): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => {
      if (this.#connection.inTransaction || !this.emptyLog(0)) this.#emptyLogWhenIdle();
    }, IDLE_MILLISECONDS).unref();
  }

  /** Brings the log and the digest up to date for records that are about to change. */
  #note(kind: 'written' | 'removed', keys: readonly number[] | Float64Array, added: Iterable<number>): void {
    this.#assertInTransaction();
    const list = `[${keys}]`;
    this.#tables.changes.add(kind, this.#next, list);
    const replaced: number[] = JSON.parse(firstRow(this.#statements.checksums, list)[0] as string);
    this.#next.digest = changeDigest(this.#next.digest, added, replaced);
    this.#next.position += keys.length;
  }

  /** SQLite ends a transaction at some failures, and would then commit each later statement by itself. */
  #assertInTransaction(): void {
    if (!this.#connection.inTransaction) throw new Refusal('an earlier part of this write failed.');
  }
}
