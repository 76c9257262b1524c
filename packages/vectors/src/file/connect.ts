// Opens a store's file. Nothing is written to a file until it is known to be ours.
import { statSync } from 'node:fs';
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

/** Readers and the writer keep each other out only for moments, as when one of them recovers from a crash. */
const WAIT_MILLISECONDS = 10_000;

/** Runs `work` with another limit on how long SQLite waits for other connections. */
export function waitUpTo<T>(connection: Connection, milliseconds: number, work: () => T): T {
  connection.exec(`PRAGMA busy_timeout = ${milliseconds}`);
  try {
    return work();
  } finally {
    connection.exec(`PRAGMA busy_timeout = ${WAIT_MILLISECONDS}`);
  }
}

function checkHeader(connection: Connection): void {
  if (firstValue(connection, 'PRAGMA application_id') !== APPLICATION_ID) throw new Refusal(NOT_A_STORE);
  checkVersion(firstValue(connection, 'PRAGMA user_version') as number);
}

export function checkVersion(version: number): void {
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
export function connect(path: string, isReadOnly: boolean, settings?: Settings): Connection {
  const isInMemory = path === ':memory:';
  const isEmpty = (): boolean => isInMemory || statSync(path).size === 0;
  if (!isEmpty()) checkWithoutWriting(path);
  // A connection that may write removes the write-ahead log when it is the last to close, which is the writer's business.
  const connection = new Database(
    isInMemory ? path : `${pathToFileURL(path)}?mode=${isReadOnly ? 'ro' : 'rw'}`,
  );
  try {
    connection.exec(`
      PRAGMA busy_timeout = ${WAIT_MILLISECONDS};
      PRAGMA page_size = 16384;
      PRAGMA synchronous = FULL;
      PRAGMA cell_size_check = ON;
      PRAGMA wal_autocheckpoint = 0;
      PRAGMA journal_size_limit = ${2 ** 26};
      BEGIN`);
    // By now SQLite has undone a creation that was cut off.
    if (isEmpty()) create(connection, settings);
    checkHeader(connection);
    connection.exec('COMMIT');
    return connection;
  } catch (error) {
    disconnect(connection);
    throw error;
  }
}

/** Read-only connections leave SQLite's side files behind. This one removes them, unless another is still open. */
export function removeSideFiles(path: string): void {
  const connection = new Database(`${pathToFileURL(path)}?mode=rw`);
  try {
    connection.exec('PRAGMA user_version');
  } finally {
    connection.close();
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

export function rollBack(connection: Connection): void {
  if (connection.inTransaction) connection.exec('ROLLBACK');
}

/** libsql keeps the file open until its statements are garbage-collected. Ending the thread releases them. */
export function disconnect(connection: Connection): void {
  rollBack(connection);
  connection.close();
}
