// Reads and writes the two tables of a store's file.
import { crc32 } from 'node:zlib';
import type Database from 'libsql';
import { bytesPerVector } from '../numbers/floats.js';
import { rowOf } from '../numbers/scores.js';
import type { Settings } from '../settings.js';
import { type Connection, firstRow, versionOf } from './connect.js';
import { changeDigest } from './digest.js';
import { damaged, Refusal } from './failures.js';
import { offsetsOf, type Piece, rowsPerPiece } from './piece.js';
import { CHECKSUM_MARK, FORMAT_VERSION, upgradeWith } from './schema.js';

/**
 * A whole piece is fetched as one row, because libsql's overhead is for each value that it returns. Text is fetched as
 * bytes, because damage may have made it invalid UTF-8, and the checksum must see it as it is.
 */
const SELECT_PIECE = `
  SELECT json_group_array(json_array(key, octet_length(id), octet_length(metadata), octet_length(vector), checksum + 0)),
    CAST(group_concat(id || metadata, '') AS BLOB), CAST(group_concat(vector, '') AS BLOB)`;

/** Likewise a whole piece goes as one statement, which cuts each record's values out of its blobs. */
const PUT_PIECE = `
  REPLACE INTO records
  SELECT value ->> 0, CAST(substr(?2, value ->> 1, value ->> 2) AS TEXT), CAST(substr(?2, value ->> 3, value ->> 4) AS TEXT),
    substr(?3, piece.key * ?4 + 1, ?4), value ->> 5
  FROM json_each(?1) AS piece`;

const KEYS_PER_DELETE = 4096;
const MAX_PAGE_BYTES = 2 ** 16;

type Sizes = [key: number, id: number, metadata: number, vector: number, checksum: number];

/** A copy with memory of its own, which can be handed to another thread. */
const ownBytes = (blob: unknown): Uint8Array => new Uint8Array((blob ?? []) as Buffer);

export class Tables {
  readonly settings: Settings;
  readonly size: number;
  #version: number;
  #revision: number;
  /** Of the records that have been read so far, and then of those that have been committed. */
  #digest = 0;
  /** Of the records as the open transaction has left them. */
  #nextDigest = 0;
  #lastKeyRead = 0;
  /** It depends on the version. */
  #state: Database.Statement | undefined;
  readonly #connection: Connection;
  readonly #statements: Record<'after' | 'keyed' | 'put' | 'remove' | 'checksums', Database.Statement>;

  constructor(connection: Connection) {
    this.#connection = connection;
    try {
      const [check] = firstRow(connection.prepare("SELECT quick_check = 'ok' FROM pragma_quick_check(1)"));
      if (check !== 1) throw new Error("SQLite's check of its pages failed");
      const columns = 'dimension, metric, dtype, quantize, size, revision';
      const [json] = firstRow(connection.prepare(`SELECT CAST(json_array(${columns}) AS BLOB) FROM store`));
      const [dimension, metric, dtype, quantize, size, revision] = JSON.parse(String(json));
      this.settings = { dimension, metric, dtype, quantize: quantize ?? false };
      const [pages] = firstRow(connection.prepare('SELECT * FROM pragma_page_count'));
      if (!(size >= 0 && size * bytesPerVector(this.settings) <= Number(pages) * MAX_PAGE_BYTES))
        throw new Error(`it is too short for its ${size} records`);
      [this.size, this.#revision, this.#version] = [size, revision, versionOf(connection)];
      this.#statements = {
        after: connection.prepare(
          `${SELECT_PIECE} FROM records WHERE key > ?1
            AND key <= (SELECT max(key) FROM (SELECT key FROM records WHERE key > ?1 ORDER BY key LIMIT ?2))`,
        ),
        keyed: connection.prepare(
          `${SELECT_PIECE} FROM (SELECT records.* FROM json_each(?) CROSS JOIN records ON records.key = value)`,
        ),
        put: connection.prepare(PUT_PIECE),
        remove: connection.prepare('DELETE FROM records WHERE key IN (SELECT value FROM json_each(?))'),
        checksums: connection.prepare(
          'SELECT json_group_array(checksum + 0) FROM json_each(?) CROSS JOIN records ON records.key = value',
        ),
      };
    } catch (error) {
      throw damaged((error as Error).message);
    }
  }

  /** The next records in the order of their keys, which are none at the end. All must be read before the first write. */
  readNext(): Piece {
    const { piece, checksums } = this.#readPiece(
      this.#statements.after,
      this.#lastKeyRead,
      rowsPerPiece(this.settings.dimension),
    );
    this.#lastKeyRead = piece.keys.at(-1) ?? this.#lastKeyRead;
    this.#digest = changeDigest(this.#digest, checksums);
    if (checksums.length === 0 && !this.#isAsExpected())
      throw damaged('its records are from different moments, as in a copy that was taken during a write');
    return piece;
  }

  /** For at most `rowsPerPiece` keys, all of which must be there. */
  read(keys: Float64Array): Piece {
    const { piece } = this.#readPiece(this.#statements.keyed, `[${keys.join()}]`);
    if (keys.some((key, row) => piece.keys[row] !== key)) throw damaged('a record is missing');
    return piece;
  }

  begin(): void {
    // SQLite would trust its cache, and so overlook that another file has been copied over this one.
    this.#connection.exec('PRAGMA shrink_memory');
    // Also, an earlier commit that reported a failure may have reached the disk all the same.
    if (!this.#isAsExpected())
      throw new Refusal('it holds a write that this store does not know of. Close it, and open it again.');
    this.#connection.exec('BEGIN');
    this.#nextDigest = this.#digest;
  }

  put(piece: Piece): void {
    this.#assertInTransaction();
    // Of two records with one key, the later stays.
    const added = new Map<number, number>();
    const rows = Array.from(piece.keys, (key, row) => {
      const checksum = CHECKSUM_MARK + this.#checksumOf(piece, row);
      added.set(key, checksum);
      const [id, metadata, end] = offsetsOf(piece, row);
      return [key, id + 1, metadata - id, metadata + 1, end - metadata, checksum];
    });
    this.#nextDigest = changeDigest(
      this.#nextDigest,
      added.values(),
      this.#checksumsAt(`[${[...added.keys()]}]`),
    );
    this.#statements.put.run([
      JSON.stringify(rows),
      piece.texts,
      piece.vectors,
      bytesPerVector(this.settings),
    ]);
  }

  /** No key may occur twice. */
  remove(keys: Float64Array): void {
    this.#assertInTransaction();
    for (let begin = 0; begin < keys.length; begin += KEYS_PER_DELETE) {
      const list = `[${keys.subarray(begin, begin + KEYS_PER_DELETE)}]`;
      this.#nextDigest = changeDigest(this.#nextDigest, [], this.#checksumsAt(list));
      this.#statements.remove.run([list]);
    }
  }

  /** The store then has `size` records. */
  commit(size: number): void {
    this.#assertInTransaction();
    // A store that is only searched stays at version 1, which has no digest.
    if (this.#version === 1) this.#connection.exec(upgradeWith(this.#digest));
    this.#connection.exec(
      `UPDATE store SET digest = ${this.#nextDigest}, size = ${size}, revision = revision + 1; COMMIT`,
    );
    if (this.#version === 1) [this.#version, this.#state] = [FORMAT_VERSION, undefined];
    this.#digest = this.#nextDigest;
    this.#revision++;
  }

  #isAsExpected(): boolean {
    this.#state ??= this.#connection.prepare(
      `SELECT revision + 0, ${this.#version === 1 ? 'NULL' : 'digest + 0'} FROM store`,
    );
    const [revision, digest] = firstRow(this.#state);
    return revision === this.#revision && (this.#version === 1 || digest === this.#digest);
  }

  /** `keys` is a JSON array. Those that have no record are passed over. */
  #checksumsAt(keys: string): number[] {
    return JSON.parse(firstRow(this.#statements.checksums, keys)[0] as string);
  }

  /** SQLite ends a transaction at some failures, and would then commit each later statement by itself. */
  #assertInTransaction(): void {
    if (!this.#connection.inTransaction) throw new Refusal('an earlier part of this write failed.');
  }

  /** SQLite checks the structure of its pages, but not the values in them. */
  #checksumOf(piece: Piece, row: number): number {
    const [begin, , end] = offsetsOf(piece, row);
    const ofTexts = crc32(piece.texts.subarray(begin, end), (piece.keys[row] as number) >>> 0);
    return crc32(rowOf(piece.vectors, row, bytesPerVector(this.settings)), ofTexts);
  }

  #readPiece(statement: Database.Statement, ...parameters: unknown[]): { piece: Piece; checksums: number[] } {
    const [json, texts, vectors] = firstRow(statement, ...parameters);
    const rows: Sizes[] = JSON.parse(json as string);
    const [keys, offsets] = [new Float64Array(rows.length), new Uint32Array(2 * rows.length + 1)];
    const piece = { keys, offsets, texts: ownBytes(texts), vectors: ownBytes(vectors) };
    rows.forEach(([key, id, metadata, vector, checksum], row) => {
      const begin = offsets[2 * row] as number;
      keys[row] = key;
      offsets[2 * row + 1] = begin + id;
      offsets[2 * row + 2] = begin + id + metadata;
      const mark = checksum - this.#checksumOf(piece, row);
      const isIntact = mark === 0 || (mark === CHECKSUM_MARK && this.#version > 1);
      if (vector !== bytesPerVector(this.settings) || !isIntact)
        throw damaged(`the record with the key ${key} does not match its checksum`);
    });
    return { piece, checksums: rows.map(([, , , , checksum]) => checksum) };
  }
}
