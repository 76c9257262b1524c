// Reads and checks the tables of a store's file, through one connection.
import { crc32 } from 'node:zlib';
import type Database from 'libsql';
import { bytesPerVector } from '../numbers/floats.js';
import { rowOf } from '../numbers/scores.js';
import type { Settings } from '../settings.js';
import { ChangeLog } from './changes.js';
import { type Connection, checkVersion, firstRow } from './connect.js';
import { changeDigest } from './digest.js';
import { damaged } from './failures.js';
import type { Moment } from './moment.js';
import { offsetsOf, type Piece, rowsPerPiece } from './piece.js';
import { CHECKSUM_MARK } from './schema.js';

/**
 * A whole piece is fetched as one row, because libsql's overhead is for each value that it returns. Text is fetched as
 * bytes, because damage may have made it invalid UTF-8, and the checksum must see it as it is.
 */
const SELECT_PIECE = `
  SELECT json_group_array(json_array(key, octet_length(id), octet_length(metadata), octet_length(vector), checksum + 0)),
    CAST(group_concat(id || metadata, '') AS BLOB), CAST(group_concat(vector, '') AS BLOB)`;

const selectMoment = (version: number): string => `
  SELECT revision + 0, ${version < 2 ? 'NULL' : 'digest + 0'}, size + 0,
    ${version < 3 ? '0' : 'coalesce((SELECT position + count FROM changes ORDER BY position DESC LIMIT 1), 0)'}
  FROM store`;

const MAX_PAGE_BYTES = 2 ** 16;

type Sizes = [key: number, id: number, metadata: number, vector: number, checksum: number];

/** A copy with memory of its own, which can be handed to another thread. */
const ownBytes = (blob: unknown): Uint8Array => new Uint8Array((blob ?? []) as Buffer);

/** The tables are known from the header, so SQL that doesn't fit them means damage. */
function orDamaged<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if ((error as { code?: string }).code?.startsWith('SQLITE_BUSY')) throw error;
    throw damaged((error as Error).message);
  }
}

export class Tables {
  readonly settings: Settings;
  /** Of the format, as of the last call of `moment`. */
  version = 0;
  #moment: Database.Statement | undefined;
  #changes: ChangeLog | undefined;
  #lastKeyRead = 0;
  /** Of the records that `readNext` has given. */
  #digestRead = 0;
  readonly #statements: Record<'version' | 'after' | 'keyed', Database.Statement>;

  constructor(readonly connection: Connection) {
    this.settings = orDamaged(() => {
      const sql = 'SELECT CAST(json_array(dimension, metric, dtype, quantize) AS BLOB) FROM store';
      const [dimension, metric, dtype, quantize] = JSON.parse(String(firstRow(connection.prepare(sql))[0]));
      return { dimension, metric, dtype, quantize: quantize ?? false };
    });
    this.#statements = orDamaged(() => ({
      version: connection.prepare('SELECT * FROM pragma_user_version'),
      after: connection.prepare(
        `${SELECT_PIECE} FROM records WHERE key > ?1
          AND key <= (SELECT max(key) FROM (SELECT key FROM records WHERE key > ?1 ORDER BY key LIMIT ?2))`,
      ),
      keyed: connection.prepare(
        `${SELECT_PIECE} FROM (SELECT records.* FROM json_each(?) CROSS JOIN records ON records.key = value)`,
      ),
    }));
  }

  /** Only a file of version 3 or later has it. */
  get changes(): ChangeLog {
    this.#changes ??= orDamaged(() => new ChangeLog(this.connection));
    return this.#changes;
  }

  /** Starts a transaction, in which every read finds the file as it is at the moment that this gives. */
  beginReading(): Moment {
    this.connection.exec('BEGIN');
    return this.moment();
  }

  /** Call it in a transaction. */
  moment(): Moment {
    const version = firstRow(this.#statements.version)[0] as number;
    checkVersion(version);
    return orDamaged(() => {
      if (version !== this.version) this.#moment = this.connection.prepare(selectMoment(version));
      this.version = version;
      const [revision, digest, size, position] = firstRow(this.#moment as Database.Statement);
      return { revision, digest, size, position } as Moment;
    });
  }

  /** Checks the file's structure, and makes `readNext` start at the first record. */
  beginScan(): void {
    const { connection, settings } = this;
    const { size } = this.moment();
    [this.#lastKeyRead, this.#digestRead] = [0, 0];
    orDamaged(() => {
      const [check] = firstRow(connection.prepare("SELECT quick_check = 'ok' FROM pragma_quick_check(1)"));
      if (check !== 1) throw new Error("SQLite's check of its pages failed");
      const [pages] = firstRow(connection.prepare('SELECT * FROM pragma_page_count'));
      if (!(size >= 0 && size * bytesPerVector(settings) <= Number(pages) * MAX_PAGE_BYTES))
        throw new Error(`it is too short for its ${size} records`);
    });
  }

  /** The next records in the order of their keys, which are none at the end. */
  readNext(): Piece {
    const { piece, checksums } = this.#readPiece(
      this.#statements.after,
      this.#lastKeyRead,
      rowsPerPiece(this.settings.dimension),
    );
    this.#lastKeyRead = piece.keys.at(-1) ?? this.#lastKeyRead;
    this.#digestRead = changeDigest(this.#digestRead, checksums);
    return piece;
  }

  /** Call it once `readNext` has given every record. This moment has a digest, whatever the file's version. */
  endScan(): Moment {
    const moment = this.moment();
    if ((moment.digest ?? this.#digestRead) !== this.#digestRead)
      throw damaged('its records are from different moments, as in a copy that was taken during a write');
    return { ...moment, digest: this.#digestRead };
  }

  /** For at most `rowsPerPiece` keys, all of which must be there. */
  read(keys: Float64Array): Piece {
    const { piece } = this.#readPiece(this.#statements.keyed, `[${keys.join()}]`);
    if (keys.some((key, row) => piece.keys[row] !== key)) throw damaged('a record is missing');
    return piece;
  }

  /** SQLite checks the structure of its pages, but not the values in them. */
  checksumOf(piece: Piece, row: number): number {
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
      const mark = checksum - this.checksumOf(piece, row);
      const isIntact = mark === 0 || (mark === CHECKSUM_MARK && this.version !== 1);
      if (vector !== bytesPerVector(this.settings) || !isIntact)
        throw damaged(`the record with the key ${key} does not match its checksum`);
    });
    return { piece, checksums: rows.map(([, , , , checksum]) => checksum) };
  }
}
