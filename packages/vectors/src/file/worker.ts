// The thread that owns a store's connection, since every call of SQLite blocks.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { decodeFloats } from '../numbers/floats.js';
import { rowOf, scorerOf } from '../numbers/scores.js';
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

function forEachVector(keys: Float64Array, use: (vector: Float32Array, index: number) => void): void {
  const { dimension, dtype } = tables.settings;
  const step = rowsPerPiece(dimension);
  for (let begin = 0; begin < keys.length; begin += step) {
    const piece = tables.read(keys.subarray(begin, begin + step));
    const values = decodeFloats(piece.vectors, dtype);
    for (let row = 0; row < piece.keys.length; row++) use(rowOf(values, row, dimension), begin + row);
  }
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
  /** The best k of a query's candidates, by their places in `keys`. */
  rank(query: Float32Array, keys: Float64Array, k: number): { places: number[]; scores: number[] } {
    const { metric } = tables.settings;
    const scoreOf = scorerOf(metric, query);
    const scored: { place: number; score: number }[] = [];
    forEachVector(keys, (vector, place) => scored.push({ place, score: Math.fround(scoreOf(vector)) }));
    const best = scored.sort((a, b) => (metric === 'l2' ? a.score - b.score : b.score - a.score)).slice(0, k);
    return { places: best.map(({ place }) => place), scores: best.map(({ score }) => score) };
  },
  calibrate(keys: Float64Array): Calibration {
    const { dimension } = tables.settings;
    const sample = new Float32Array(keys.length * dimension);
    forEachVector(keys, (vector, index) => sample.set(vector, index * dimension));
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
