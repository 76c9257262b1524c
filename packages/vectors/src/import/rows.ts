// Imports a file a batch at a time. It is read on the CPU, so that a card needs room only for the store.
import { WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import { type FileRecord, type RecordBatch, type RecordColumn, readRecords } from '@warpdock/io';
import type { ImportOptions, ImportSource } from '../api.js';
import { rowsPerPiece } from '../file/piece.js';
import { isPlainObject } from '../input/json.js';
import { type Batch, type Draft, draftsOf } from '../input/records.js';
import { listOfVectors } from '../input/vectors.js';
import type { Records } from '../records.js';
import { Pace } from '../schedule/pace.js';
import { checkWholeNumber, type Settings } from '../settings.js';
import { RecordMaker } from './record.js';
import { cellRolesOf, type Roles, rolesOf } from './roles.js';

/** One transaction takes this much at most, but for its last piece. */
const MOST = { rows: 8192, bytes: 2 ** 26 };

export function nameOfSource(source: ImportSource, { name = 'the stream' }: ImportOptions): string {
  if (Array.isArray(source))
    return source.length > 1 ? `${source[0]} and ${source.length - 1} more` : String(source);
  return typeof source === 'string' || source instanceof URL ? String(source) : name;
}

function checkReadable(
  file: string,
  columns: readonly RecordColumn[],
  { id, vector, isMetadata }: Roles,
): void {
  for (const { name, unreadable } of columns) {
    if (!unreadable || !(name === id || vector.includes(name) || isMetadata(name))) continue;
    const remedy = 'Save the file as JSON Lines, or name the columns to keep with --metadata.';
    throw new WarpdockError(
      'ERR_FILE',
      `${file}: the column ${describeValue(name)} ${unreadable}, so it can't be imported. ${remedy}`,
    );
  }
}

function checkHasIds(file: string, { size }: Records, roles: Roles, { idPrefix }: ImportOptions): void {
  if (size === 0 || roles.id !== undefined || idPrefix !== undefined) return;
  const problem = `it has no ids, and its row numbers could replace some of the store's ${size} records`;
  throw new WarpdockError('ERR_FILE', `${file}: ${problem}. Give --id, or --id-prefix, which may be empty.`);
}

/** `first` counts the file's rows before these. */
function batchOf(maker: RecordMaker, rows: readonly FileRecord[], first: number, settings: Settings): Batch {
  const at = (index: number): [FileRecord, number] => [rows[index] as FileRecord, first + index];
  return {
    vectors: listOfVectors(rows.length, (index) => maker.vectorOf(...at(index)), settings),
    recordAt: (index) => ({ id: maker.idOf(...at(index)), metadata: maker.metadataOf(...at(index)) }),
    nameOf: (index) => maker.nameOf(first + index),
  };
}

/** Collects the rows, and writes them whenever they are enough for a transaction. */
class Importer {
  /** The rows that are in the store. */
  done = 0;
  #drafts: Draft[] = [];
  #waiting = { rows: 0, bytes: 0 };

  constructor(
    readonly records: Records,
    readonly maker: RecordMaker,
    readonly most: typeof MOST,
  ) {}

  async add(batch: RecordBatch): Promise<void> {
    const { settings } = this.records.contents;
    const pace = new Pace();
    for (let begin = 0; begin < batch.rows; ) {
      if (pace.isDue) await pace.pause();
      const waiting = this.#waiting;
      const length = Math.min(
        rowsPerPiece(settings.dimension),
        batch.rows - begin,
        this.most.rows - waiting.rows,
      );
      const rows = Array.from({ length }, (_, index) => batch.recordAt(begin + index));
      for (const draft of draftsOf(batchOf(this.maker, rows, this.done + waiting.rows, settings), settings)) {
        this.#drafts.push(draft);
        waiting.bytes += draft.texts.length;
      }
      begin += length;
      waiting.rows += length;
      waiting.bytes += 4 * length * settings.dimension;
      if (waiting.rows === this.most.rows || waiting.bytes >= this.most.bytes) await this.flush();
    }
  }

  async flush(): Promise<void> {
    await this.records.upsert(this.#drafts.splice(0));
    this.done += this.#waiting.rows;
    this.#waiting = { rows: 0, bytes: 0 };
  }
}

/** `open` is called once the first rows have given the dimension. Resolves with the number of rows. */
export async function importRows(
  source: ImportSource,
  options: (ImportOptions & Partial<typeof MOST>) | undefined = {},
  open: (dimension: number) => Promise<Records>,
): Promise<number> {
  if (!isPlainObject(options as unknown))
    throw mismatch('ERR_ARGUMENT', 'import', 'an object of options', describeValue(options));
  const {
    id,
    idPrefix,
    vector,
    metadata,
    missing,
    rows = MOST.rows,
    bytes = MOST.bytes,
    ...readOptions
  } = options;
  if (idPrefix !== undefined && typeof idPrefix !== 'string')
    throw mismatch('ERR_ARGUMENT', 'import idPrefix', 'a string', describeValue(idPrefix));
  const most = {
    rows: Math.min(checkWholeNumber('import rows', rows, Number.MAX_SAFE_INTEGER), MOST.rows),
    bytes: checkWholeNumber('import bytes', bytes, Number.MAX_SAFE_INTEGER),
  };
  const file = nameOfSource(source, options);
  const cellRoles = (columns: readonly RecordColumn[]) => cellRolesOf(file, columns, options);
  let importer: Importer | undefined;
  try {
    for await (const batch of readRecords(source, { ...readOptions, cellRoles })) {
      const { columns } = batch;
      const roles = importer?.maker.roles ?? rolesOf(file, columns, options);
      checkReadable(file, columns, roles);
      if (!importer) {
        const maker = new RecordMaker(file, roles, options);
        const records = await open((maker.vectorOf(batch.recordAt(0), 0) as unknown[]).length);
        checkHasIds(file, records, roles, options);
        importer = new Importer(records, maker, most);
      }
      await importer.add(batch);
    }
    await importer?.flush();
    return importer?.done ?? 0;
  } catch (error) {
    if (!importer?.done || !(error instanceof WarpdockError)) throw error;
    throw new WarpdockError(error.code, `${error.message} The first ${importer.done} rows were imported.`, {
      cause: error,
    });
  }
}
