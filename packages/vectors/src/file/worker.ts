// The thread that owns a store's connection, since every call of SQLite blocks.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { bytesPerVector, decodeFloats } from '../numbers/floats.js';
import { rowOf, scoresOf } from '../numbers/scores.js';
import { type Calibration, calibrate } from '../quantize/calibration.js';
import type { Settings } from '../settings.js';
import { type Connection, connect, disconnect, renewJournal, rollBack } from './connect.js';
import { describeFailure } from './failures.js';
import { memoryOf, type Piece, rowsPerPiece } from './piece.js';
import { Tables } from './tables.js';

const port = parentPort as MessagePort;
let connection: Connection | undefined;
let location: string;
let tables: Tables;

function forEachPiece(keys: Float64Array, use: (vectors: Uint8Array, first: number) => void): void {
  const step = rowsPerPiece(tables.settings.dimension);
  for (let first = 0; first < keys.length; first += step)
    use(tables.read(keys.subarray(first, first + step)).vectors, first);
}

const operations = {
  open(path: string, settings: Settings | undefined): { settings: Settings; size: number } {
    location = path;
    connection = connect(path, settings);
    tables = new Tables(connection);
    return { settings: tables.settings, size: tables.size };
  },
  readNext: (): Piece => tables.readNext(),
  read: (keys: Float64Array): Piece => tables.read(keys),
  begin(): void {
    renewJournal(connection as Connection, location);
    tables.begin();
  },
  put: (piece: Piece): void => tables.put(piece),
  remove: (keys: Float64Array): void => tables.remove(keys),
  commit: (size: number): void => tables.commit(size),
  rollBack: (): void => rollBack(connection as Connection),
  /** The score of each of a query's candidates. */
  score(query: Float32Array, keys: Float64Array): Float32Array {
    const [scores, width] = [new Float32Array(keys.length), bytesPerVector(tables.settings)];
    forEachPiece(keys, (vectors, first) => {
      const rows = Array.from({ length: vectors.length / width }, (_, row) => rowOf(vectors, row, width));
      scores.set(scoresOf(query, rows, tables.settings), first);
    });
    return scores;
  },
  calibrate(keys: Float64Array): Calibration {
    const { dimension, dtype } = tables.settings;
    const sample = new Float32Array(keys.length * dimension);
    forEachPiece(keys, (vectors, first) => sample.set(decodeFloats(vectors, dtype), first * dimension));
    return calibrate(sample, tables.settings);
  },
  close(): void {
    port.unref();
    if (connection) disconnect(connection);
  },
};

export type Operations = typeof operations;
export type Reply = { readonly result: unknown } | { readonly failure: string };

port.on('message', ([name, parameters]: [keyof Operations, unknown[]]) => {
  try {
    const result: unknown = Reflect.apply(operations[name], undefined, parameters);
    port.postMessage({ result }, name.startsWith('read') ? memoryOf(result as Piece) : []);
  } catch (error) {
    port.postMessage({ failure: describeFailure(error) });
  }
});
