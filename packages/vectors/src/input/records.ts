// From what `upsert` is given to checked pieces.
import { type Context, createContext } from '@warpdock/core';
import { checkOptions, describeValue, mismatch } from '@warpdock/core/extend';
import { type Piece, packTexts, rowsPerPiece } from '../file/piece.js';
import type { Settings } from '../settings.js';
import { isPlainObject, metadataText } from './json.js';
import { type Copy, listOfVectors, type VectorList, vectorListOf } from './vectors.js';

const MAX_ID_LENGTH = 1024;
const FIELDS = ['id', 'vector', 'metadata'];

/** Either form of `upsert`'s argument. */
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

export function batchOf(given: unknown, settings: Settings): Batch {
  if (Array.isArray(given)) return batchOfRecords(given, settings);
  if (!isPlainObject(given) || !('ids' in given)) {
    const expected = 'an array of { id, vector, metadata }, or { ids, vectors, metadata }';
    throw mismatch('ERR_ARGUMENT', 'upsert', expected, describeValue(given));
  }
  checkOptions('upsert', given, ['ids', 'vectors', 'metadata']);
  const vectors = vectorListOf('upsert vectors', given.vectors, settings);
  const listOf = (name: string): unknown[] => {
    const list = given[name];
    if (Array.isArray(list) && list.length === vectors.length) return list;
    const expected = `an array of ${vectors.length}, one for each vector`;
    if (Array.isArray(list)) throw mismatch('ERR_SHAPE', `upsert ${name}`, expected, `one of ${list.length}`);
    throw mismatch('ERR_ARGUMENT', `upsert ${name}`, expected, describeValue(list));
  };
  const [ids, metadata] = [listOf('ids'), given.metadata === undefined ? [] : listOf('metadata')];
  return { vectors, nameOf, recordAt: (index) => ({ id: ids[index], metadata: metadata[index] }) };
}

function batchOfRecords(records: readonly unknown[], settings: Settings): Batch {
  return {
    vectors: listOfVectors(records.length, (index) => Object(records[index]).vector, settings),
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
  if (dtype === 'float32') return new Uint8Array(values.buffer);
  converter ??= createContext({ device: 'cpu' });
  using converted = converter.from(values, { dtype });
  return converted.readBytesSync();
}

/** Some records as they were when they were taken from the caller. */
export interface Draft extends Pick<Piece, 'texts' | 'offsets'> {
  readonly vectors: Copy;
}

/** Checks and copies the records, a piece at each step. */
export function* draftsOf(batch: Batch, { dimension }: Settings): Generator<Draft> {
  const step = rowsPerPiece(dimension);
  for (let begin = 0; begin < batch.vectors.length; begin += step) {
    const end = Math.min(begin + step, batch.vectors.length);
    const strings: string[] = [];
    const ids: string[] = [];
    const subjectOf = (index: number, field: string): string =>
      `${batch.nameOf(index)} (${describeValue(ids[index - begin])}) ${field}`;
    for (let index = begin; index < end; index++) {
      const record = batch.recordAt(index);
      const id = checkId(() => `${batch.nameOf(index)} id`, record.id);
      ids.push(id);
      strings.push(
        id,
        metadataText(() => subjectOf(index, 'metadata'), record.metadata),
      );
    }
    const { texts, offsets } = packTexts(strings.splice(0));
    yield { texts, offsets, vectors: batch.vectors.copy(begin, end, (index) => subjectOf(index, 'vector')) };
  }
}

export const countOf = (drafts: readonly Draft[]): number =>
  drafts.reduce((sum, { offsets }) => sum + (offsets.length - 1) / 2, 0);

/** The pieces have no keys yet. It empties `drafts`, so that a large batch isn't held twice. */
export async function* encodeDrafts(drafts: Draft[], { dimension, dtype }: Settings): AsyncGenerator<Piece> {
  for (let draft = drafts.shift(); draft; draft = drafts.shift()) {
    const values = await draft.vectors();
    yield {
      ...draft,
      keys: new Float64Array(values.length / dimension),
      vectors: encodeFloats(values, dtype),
    };
  }
}
