// The thread that owns a store's connection, since every call of SQLite blocks.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { decodeFloats } from '../numbers/floats.js';
import { type Calibration, calibrate } from '../quantize/calibration.js';
import type { Settings } from '../settings.js';
import type { Difference } from './changes.js';
import { type Connection, connect, disconnect, removeSideFiles, rollBack } from './connect.js';
import { unlessExiting } from './exit-guard.js';
import { describeFailure, Refusal } from './failures.js';
import type { Moment } from './moment.js';
import { memoryOf, type Piece, rowsPerPiece } from './piece.js';
import { Snapshots } from './snapshots.js';
import { Tables } from './tables.js';
import { Writer } from './writer.js';

/** Readers take turns of some milliseconds, so this is enough for the file to be whole by itself once it is closed. */
const CLOSE_WAIT_MILLISECONDS = 500;

const port = parentPort as MessagePort;
const connections: Connection[] = [];
let tables: Tables;
let snapshots: Snapshots | undefined;
let writer: Writer | undefined;

function openTables(...parameters: Parameters<typeof connect>): Tables {
  const connection = connect(...parameters);
  connections.push(connection);
  return new Tables(connection);
}

function forEachPiece(keys: Float64Array, use: (vectors: Uint8Array, first: number) => void): void {
  const step = rowsPerPiece(tables.settings.dimension);
  for (let first = 0; first < keys.length; first += step)
    use(tables.read(keys.subarray(first, first + step)).vectors, first);
}

const operations = {
  open(path: string, isReadOnly: boolean, settings: Settings | undefined): Settings {
    tables = openTables(path, isReadOnly, settings);
    snapshots = new Snapshots(() => openTables(path, true));
    return tables.settings;
  },
  beginReading: (): Moment => tables.beginReading(),
  beginScan: (): void => tables.beginScan(),
  readNext: (): Piece => tables.readNext(),
  endScan: (): Moment => tables.endScan(),
  read: (keys: Float64Array): Piece => tables.read(keys),
  difference: (from: Moment, to: Moment): Difference | undefined =>
    to.position > from.position ? tables.changes.between(from, to) : undefined,
  /** Keeps the moment that a reader is reading, or the one that the writer has left. */
  holdSnapshot(name: number): void {
    const other = (snapshots as Snapshots).take();
    snapshots?.hold(name, writer ? other : tables);
    if (writer) other.beginReading();
    else tables = other;
  },
  readSnapshot(name: number, keys: Float64Array): Piece {
    const held = snapshots?.get(name);
    if (held) return held.read(keys);
    throw new Refusal('its -wal or -shm file was removed during a listing. List the records again.');
  },
  releaseSnapshot: (name: number): void => snapshots?.release(name),
  startWriting(known: Moment): void {
    const started = new Writer(tables);
    started.upgrade(known);
    writer = started;
  },
  begin: (known: Moment): void => (writer as Writer).begin(known),
  put: (piece: Piece): void => (writer as Writer).put(piece),
  remove: (keys: Float64Array): void => (writer as Writer).remove(keys),
  commit: (size: number): Moment => (writer as Writer).commit(size),
  checkpoint: (): void => (writer as Writer).checkpoint(),
  rollBack: (): void => rollBack(tables.connection),
  copyInto: (path: string): void => void tables.connection.prepare('VACUUM INTO ?').run([path]),
  removeSideFiles,
  calibrate(keys: Float64Array): Calibration {
    const { dimension, dtype } = tables.settings;
    const sample = new Float32Array(keys.length * dimension);
    forEachPiece(keys, (vectors, first) => sample.set(decodeFloats(vectors, dtype), first * dimension));
    return calibrate(sample, tables.settings);
  },
  close(): void {
    port.unref();
    snapshots?.releaseAll();
    writer?.emptyLog(CLOSE_WAIT_MILLISECONDS);
    for (const connection of connections) disconnect(connection);
  },
};

export type Operations = typeof operations;
export type Reply = { readonly result: unknown } | { readonly failure: string };

function answer(name: keyof Operations, parameters: unknown[]): void {
  try {
    const result: unknown = Reflect.apply(operations[name], undefined, parameters);
    port.postMessage({ result }, name.startsWith('read') ? memoryOf(result as Piece) : []);
  } catch (error) {
    port.postMessage({ failure: describeFailure(error) });
  }
}

port.on('message', (call: Parameters<typeof answer>) => unlessExiting(workerData, () => answer(...call)));
