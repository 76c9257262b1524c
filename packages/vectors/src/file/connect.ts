// Opens a store's file and takes its lock. Nothing is written to a file until it is known to be ours.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import type { Settings } from '../settings.js';
import { damaged, NOT_A_STORE, Refusal } from './failures.js';

export type Connection = Database.Database;

/** "WDVS" in ASCII. */
const APPLICATION_ID = 0x57445653;
const FORMAT_VERSION = 1;

const NO_STORE = 'there is no store there. To make one, give its dimension.';

// docs/store.md describes this. Ids have no index, since the host keeps one and random ids would make each write touch many pages.
const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};
  CREATE TABLE store (
    dimension INTEGER NOT NULL, metric TEXT NOT NULL, dtype TEXT NOT NULL, quantize TEXT,
    size INTEGER NOT NULL, revision INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE records (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL, metadata TEXT NOT NULL, vector BLOB NOT NULL, checksum INTEGER NOT NULL
  ) STRICT;`;

export function firstRow(statement: Database.Statement, ...parameters: unknown[]): unknown[] {
  return (statement.raw().get(parameters) ?? []) as unknown[];
}

const firstValue = (connection: Connection, sql: string): unknown => firstRow(connection.prepare(sql))[0];

function checkHeader(connection: Connection): void {
  if (firstValue(connection, 'PRAGMA application_id') !== APPLICATION_ID) throw new Refusal(NOT_A_STORE);
  const version = firstValue(connection, 'PRAGMA user_version') as number;
  if (version > FORMAT_VERSION) {
    const known = `this release reads only version ${FORMAT_VERSION}`;
    throw new Refusal(`it has the format version ${version}, and ${known}. Update @warpdock/vectors.`);
  }
  if (version !== FORMAT_VERSION) throw damaged(`its format version is ${version}`);
}

/**
 * An ordinary connection would replay another program's journal. And the header can't be read with `fs`, because
 * closing any other descriptor of a file drops this process's lock on it.
 */
function checkWithoutWriting(path: string): void {
  const connection = new Database(`${pathToFileURL(path)}?immutable=1`);
  try {
    // After a crash the header may count pages that were never written, which this setting overlooks.
    connection.exec('PRAGMA writable_schema = ON');
    checkHeader(connection);
  } finally {
    connection.close();
  }
}

function checkPath(path: string, canCreate: boolean): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats && !canCreate) throw new Refusal(NO_STORE);
  if (!existsSync(dirname(path))) throw new Refusal('its folder does not exist. Make that first.');
  if (stats && !stats.isFile()) throw new Refusal(NOT_A_STORE);
  accessSync(stats ? path : dirname(path), constants.R_OK | constants.W_OK);
  if (stats?.size) checkWithoutWriting(path);
}

/** `path` is absolute or ':memory:'. A missing or empty file becomes a store if `settings` are given. */
export function connect(path: string, settings: Settings | undefined): Connection {
  const isInMemory = path === ':memory:';
  if (!isInMemory) checkPath(path, settings !== undefined);
  const connection = new Database(path);
  try {
    // The system holds the lock for the connection, so it ends with the process, however that ends.
    connection.exec(`
      PRAGMA page_size = 16384;
      PRAGMA locking_mode = EXCLUSIVE;
      PRAGMA synchronous = FULL;
      PRAGMA cell_size_check = ON;
      PRAGMA journal_size_limit = ${2 ** 26};
      BEGIN EXCLUSIVE`);
    if (isInMemory || statSync(path).size === 0) create(connection, settings);
    checkHeader(connection);
    connection.exec('COMMIT');
    return connection;
  } catch (error) {
    disconnect(connection);
    throw error;
  }
}

function create(connection: Connection, settings: Settings | undefined): void {
  if (!settings) throw new Refusal(NO_STORE);
  const { dimension, metric, dtype, quantize } = settings;
  connection.exec(SCHEMA);
  connection
    .prepare('INSERT INTO store VALUES (?, ?, ?, ?, 0, 0)')
    .run([dimension, metric, dtype, quantize || null]);
}

export function rollBack(connection: Connection): void {
  if (connection.inTransaction) connection.exec('ROLLBACK');
}

/** libsql keeps the file open and locked until its statements are garbage-collected. Ending the thread releases them. */
export function disconnect(connection: Connection): void {
  rollBack(connection);
  connection.close();
}
