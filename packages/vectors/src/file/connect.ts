// Opens a store's file, which is locked already. Nothing is written to a file until it is known to be ours.
import { existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import type { Settings } from '../settings.js';
import { damaged, NO_STORE, NOT_A_STORE, Refusal } from './failures.js';
import { APPLICATION_ID, FORMAT_VERSION, SCHEMA } from './schema.js';

export type Connection = Database.Database;

export function firstRow(statement: Database.Statement, ...parameters: unknown[]): unknown[] {
  return (statement.raw().get(parameters) ?? []) as unknown[];
}

const firstValue = (connection: Connection, sql: string): unknown => firstRow(connection.prepare(sql))[0];

export const versionOf = (connection: Connection): number =>
  firstValue(connection, 'PRAGMA user_version') as number;

function checkHeader(connection: Connection): void {
  if (firstValue(connection, 'PRAGMA application_id') !== APPLICATION_ID) throw new Refusal(NOT_A_STORE);
  const version = versionOf(connection);
  if (version > FORMAT_VERSION) {
    const known = `this release reads only versions up to ${FORMAT_VERSION}`;
    throw new Refusal(`it has the format version ${version}, and ${known}. Update @warpdock/vectors.`);
  }
  if (version < 1) throw damaged(`its format version is ${version}`);
}

/** An ordinary connection would replay another program's journal. */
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

/** `path` is absolute or ':memory:'. An empty file becomes a store if `settings` are given. */
export function connect(path: string, settings: Settings | undefined): Connection {
  const isInMemory = path === ':memory:';
  if (!isInMemory && statSync(path).size > 0) checkWithoutWriting(path);
  // SQLite must neither take nor test its own locks, since they conflict with the one from lock.ts.
  const connection = new Database(isInMemory ? path : `${pathToFileURL(path)}?vfs=unix-none`);
  try {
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
    .prepare('INSERT INTO store VALUES (?, ?, ?, ?, 0, 0, 0)')
    .run([dimension, metric, dtype, quantize || null]);
}

/** SQLite keeps its journal open between writes. If that has been deleted, nothing would undo a write after a crash. */
export function renewJournal(connection: Connection, path: string): void {
  if (path !== ':memory:' && !existsSync(`${path}-journal`))
    connection.exec('PRAGMA journal_mode = OFF; PRAGMA journal_mode = DELETE');
}

export function rollBack(connection: Connection): void {
  if (connection.inTransaction) connection.exec('ROLLBACK');
}

/** libsql keeps the file open until its statements are garbage-collected. Ending the thread releases them. */
export function disconnect(connection: Connection): void {
  rollBack(connection);
  connection.close();
}
