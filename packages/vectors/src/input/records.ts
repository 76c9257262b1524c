// From what `upsert` is given to checked pieces.
import { type Context, createContext } from '@warpdock/core';
import { checkOptions, describeValue, mismatch } from '@warpdock/core/extend';
import { type Piece, rowsPerPiece } from '../file/piece.js';
import { rowOf } from '../numbers/scores.js';
import type { Pace } from '../schedule/pace.js';
import type { Settings } from '../settings.js';
import { isPlainObject, metadataText } from './json.js';
import { copyVector, listOfVectors, type VectorList, vectorListOf } from './vectors.js';

const MAX_ID_LENGTH = 1024;
const MAX_HELD_PIECES = 64;
const FIELDS = ['id', 'vector', 'metadata'];

/** Either form of `upsert`'s argument. The caller disposes of `vectors`. */
export interface Batch {
  readonly vectors: VectorList;
  recordAt(index: number): { readonly id?: unknown; readonly metadata?: unknown };
  /** What errors call a record. */
  nameOf(index: number): string;
}

/** `subject` is asked only for an error. */
export function checkId(subject: () => string, id: unknown): string {
  if (typeof id !== 'string' || id === '')
    throw mismatch('ERR_ARGUMENT', subject(), 'a string that is not empty', describeValue(id));
  if (id.length > MAX_ID_LENGTH)
    throw mismatch('ERR_RANGE', subject(), `at most ${MAX_ID_LENGTH} characters`, String(id.length));
  // UTF-8 can't hold half of a surrogate pair, and SQLite's tools stop at a NUL.
  if (/[\0\p{Surrogate}]/u.test(id))
    throw mismatch('ERR_ARGUMENT', subject(), 'valid Unicode with no NUL character', describeValue(id));
  return id;
}

const nameOf = (index: number): string => `upsert record ${index}`;

export function batchOf(given: unknown, dimension: number): Batch {
  if (Array.isArray(given)) return batchOfRecords(given.slice());
  if (!isPlainObject(given) || !('ids' in given)) {
    const expected = 'an array of { id, vector, metadata }, or { ids, vectors, metadata }';
    throw mismatch('ERR_ARGUMENT', 'upsert', expected, describeValue(given));
  }
  checkOptions('upsert', given, ['ids', 'vectors', 'metadata']);
  const vectors = vectorListOf('upsert vectors', given.vectors, dimension);
  const listOf = (name: string): unknown[] => {
    const list = given[name];
    if (Array.isArray(list) && list.length === vectors.length) return list.slice();
    vectors[Symbol.dispose]();
    const expected = `an array of ${vectors.length}, one for each vector`;
    if (Array.isArray(list)) throw mismatch('ERR_SHAPE', `upsert ${name}`, expected, `one of ${list.length}`);
    throw mismatch('ERR_ARGUMENT', `upsert ${name}`, expected, describeValue(list));
  };
  const [ids, metadata] = [listOf('ids'), given.metadata === undefined ? [] : listOf('metadata')];
  return { vectors, nameOf, recordAt: (index) => ({ id: ids[index], metadata: metadata[index] }) };
}

function batchOfRecords(records: readonly unknown[]): Batch {
  return {
    vectors: listOfVectors(records.length, (index) => Object(records[index]).vector),
    nameOf,
    recordAt(index) {
      const record = records[index];
      if (typeof record !== 'object' || record === null)
        throw mismatch('ERR_ARGUMENT', nameOf(index), '{ id, vector, metadata }', describeValue(record));
      const unknown = Object.keys(record).find((key) => !FIELDS.includes(key));
      if (unknown === undefined) return record;
      const expected = 'only the fields id, vector and metadata';
      throw mismatch('ERR_ARGUMENT', nameOf(index), expected, describeValue(unknown), 'Put it in metadata.');
    },
  };
}

let converter: Context | undefined;

/** Core rounds to 16 bits several times faster than JavaScript can. This context has no other work to wait for. */
function encodeFloats(values: Float32Array, dtype: Settings['dtype']): Uint8Array {
  if (dtype === 'float32') return new Uint8Array(values.slice().buffer);
  converter ??= createContext({ device: 'cpu' });
  using converted = converter.from(values, { dtype });
  return converted.readBytesSync();
}

async function* encodePieces(batch: Batch, settings: Settings, pace: Pace): AsyncGenerator<Piece> {
  const { dimension, dtype } = settings;
  const step = Math.min(rowsPerPiece(dimension), batch.vectors.length);
  const values = new Float32Array(step * dimension);
  for (let begin = 0; begin < batch.vectors.length; begin += step) {
    const vectors = await batch.vectors.slice(begin, Math.min(begin + step, batch.vectors.length));
    const strings: string[] = [];
    const offsets = new Uint32Array(2 * vectors.length + 1);
    let length = 0;
    await pace.repeat(vectors.length, (row) => {
      const record = batch.recordAt(begin + row);
      const id = checkId(() => `${batch.nameOf(begin + row)} id`, record.id);
      const subject = (field: string) => () => `${batch.nameOf(begin + row)} (${describeValue(id)}) ${field}`;
      copyVector(subject('vector'), vectors[row], settings, rowOf(values, row, dimension));
      for (const text of [id, metadataText(subject('metadata'), record.metadata)]) {
        length += Buffer.byteLength(text);
        offsets[strings.push(text)] = length;
      }
    });
    const texts = Buffer.allocUnsafeSlow(length);
    await pace.repeat(strings.length, (index) =>
      texts.write(strings[index] as string, offsets[index] as number),
    );
    const encoded = encodeFloats(values.subarray(0, vectors.length * dimension), dtype);
    yield { keys: new Float64Array(vectors.length), texts, offsets, vectors: encoded };
  }
}

export type Pieces = Iterable<Piece> | AsyncIterable<Piece>;

/**
 * Checks the whole batch, and gives its pieces, which have no keys yet. A large batch is encoded a second time as it is
 * written, since holding all of it would make V8 collect its whole heap again and again.
 */
export async function encodeBatch(batch: Batch, settings: Settings, pace: Pace): Promise<Pieces> {
  const held: Piece[] = [];
  const isLarge = batch.vectors.length > MAX_HELD_PIECES * rowsPerPiece(settings.dimension);
  for await (const piece of encodePieces(batch, settings, pace)) if (!isLarge) held.push(piece);
  return isLarge ? encodePieces(batch, settings, pace) : held;
}
