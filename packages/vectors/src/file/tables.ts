// Reads and writes the two tables of a store's file.
import { crc32 } from 'node:zlib';
import type Database from 'libsql';
import { bytesPerVector } from '../numbers/floats.js';
import { rowOf } from '../numbers/scores.js';
import type { Settings } from '../settings.js';
import { type Connection, firstRow } from './connect.js';
import { damaged, Refusal } from './failures.js';
import { offsetsOf, type Piece, rowsPerPiece } from './piece.js';

/**
 * A whole piece comes as one row, since libsql's cost is by the value. Text comes as bytes, because libsql ends the
 * process if damage has made it invalid.
 */
const SELECT_PIECE = `
  SELECT json_group_array(json_array(key, octet_length(id), octet_length(metadata), octet_length(vector), checksum + 0)),
    CAST(group_concat(id || metadata, '') AS BLOB), CAST(group_concat(vector, '') AS BLOB)`;

const MOST_PAGE_BYTES = 2 ** 16;

type Sizes = [key: number, id: number, metadata: number, vector: number, checksum: number];

/** A copy with memory of its own, which can be handed to another thread. */
const ownBytes = (blob: unknown): Uint8Array => new Uint8Array((blob ?? []) as Buffer);

export class Tables {
  readonly settings: Settings;
  readonly size: number;
  #revision: number;
  readonly #connection: Connection;
  readonly #statements: Record<'after' | 'keyed' | 'put' | 'remove' | 'advance', Database.Statement>;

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
      if (!(size >= 0 && size * bytesPerVector(this.settings) <= Number(pages) * MOST_PAGE_BYTES))
        throw new Error(`it is too short for its ${size} records`);
      [this.size, this.#revision] = [size, revision];
      this.#statements = {
        after: connection.prepare(
          `${SELECT_PIECE} FROM records WHERE key > ?1
            AND key <= (SELECT max(key) FROM (SELECT key FROM records WHERE key > ?1 ORDER BY key LIMIT ?2))`,
        ),
        keyed: connection.prepare(
          `${SELECT_PIECE} FROM (SELECT records.* FROM json_each(?) CROSS JOIN records ON records.key = value)`,
        ),
        put: connection.prepare('REPLACE INTO records VALUES (?, CAST(? AS TEXT), CAST(? AS TEXT), ?, ?)'),
        remove: connection.prepare('DELETE FROM records WHERE key = ?'),
        advance: connection.prepare('UPDATE store SET size = ?, revision = revision + 1 WHERE revision = ?'),
      };
    } catch (error) {
      throw damaged((error as Error).message);
    }
  }

  /** The next records in the order of their keys, which are none at the end. */
  readAfter(key: number): Piece {
    return this.#readPiece(this.#statements.after, key, rowsPerPiece(this.settings.dimension));
  }

  /** For at most `rowsPerPiece` keys, all of which must be there. */
  read(keys: Float64Array): Piece {
    const piece = this.#readPiece(this.#statements.keyed, `[${keys.join()}]`);
    if (keys.some((key, row) => piece.keys[row] !== key)) throw damaged('a record is missing');
    return piece;
  }

  /** One transaction, after which the store has `size` records. */
  write(pieces: readonly Piece[], removed: Float64Array, size: number): void {
    const { put, remove, advance } = this.#statements;
    this.#connection.exec('BEGIN');
    try {
      // A commit that reported a failure may have reached the disk all the same.
      if (advance.run([size, this.#revision]).changes !== 1)
        throw new Refusal('it holds a write that this store does not know of. Close it, and open it again.');
      for (const key of removed) remove.run([key]);
      for (const piece of pieces) {
        piece.keys.forEach((key, row) => {
          const [id, metadata, end] = offsetsOf(piece, row);
          const texts = [piece.texts.subarray(id, metadata), piece.texts.subarray(metadata, end)];
          put.run([key, ...texts, this.#vectorOf(piece, row), this.#checksumOf(piece, row)]);
        });
      }
      this.#connection.exec('COMMIT');
      this.#revision++;
    } finally {
      if (this.#connection.inTransaction) this.#connection.exec('ROLLBACK');
    }
  }

  #vectorOf(piece: Piece, row: number): Uint8Array {
    return rowOf(piece.vectors, row, bytesPerVector(this.settings));
  }

  /** SQLite checks the structure of its pages, but not the values in them. */
  #checksumOf(piece: Piece, row: number): number {
    const [begin, , end] = offsetsOf(piece, row);
    const ofTexts = crc32(piece.texts.subarray(begin, end), (piece.keys[row] as number) >>> 0);
    return crc32(this.#vectorOf(piece, row), ofTexts);
  }

  #readPiece(statement: Database.Statement, ...parameters: unknown[]): Piece {
    const [json, texts, vectors] = firstRow(statement, ...parameters);
    const rows: Sizes[] = JSON.parse(json as string);
    const [keys, offsets] = [new Float64Array(rows.length), new Uint32Array(2 * rows.length + 1)];
    const piece = { keys, offsets, texts: ownBytes(texts), vectors: ownBytes(vectors) };
    rows.forEach(([key, id, metadata, vector, checksum], row) => {
      const begin = offsets[2 * row] as number;
      keys[row] = key;
      offsets[2 * row + 1] = begin + id;
      offsets[2 * row + 2] = begin + id + metadata;
      if (vector !== bytesPerVector(this.settings) || checksum !== this.#checksumOf(piece, row))
        throw damaged(`the record with the key ${key} does not match its checksum`);
    });
    return piece;
  }
}
