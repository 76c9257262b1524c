// Imports a file a batch at a time. It is read on the CPU, so that a card needs room only for the store.
import { createContext, WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import { readChunks } from '@warpdock/io';
import type { ImportOptions, ImportSource } from '../api.js';
import { isPlainObject } from '../input/json.js';
import { type Batch, type Draft, draftsOf } from '../input/records.js';
import type { Records } from '../records.js';
import { Pace } from '../schedule/pace.js';
import { chunkOf } from './chunk.js';
import { type Columns, type Roles, rolesOf } from './roles.js';

const ROWS_PER_BATCH = 8192;

export function nameOfSource(source: ImportSource, { name = 'the stream' }: ImportOptions): string {
  if (Array.isArray(source))
    return source.length > 1 ? `${source[0]} and ${source.length - 1} more` : String(source);
  return typeof source === 'string' || source instanceof URL ? String(source) : name;
}

/** Nobody else can change these rows, so the event loop may run while they are copied. */
async function upsertInSteps(records: Records, batch: Batch): Promise<void> {
  const pace = new Pace();
  const drafts: Draft[] = [];
  for (const draft of draftsOf(batch, records.contents.settings)) {
    drafts.push(draft);
    if (pace.isDue) await pace.pause();
  }
  await records.upsert(drafts);
}

/** `open` is called once the first rows have given the dimension. Resolves with the number of rows. */
export async function importRows(
  source: ImportSource,
  options: ImportOptions | undefined = {},
  open: (dimension: number) => Promise<Records>,
): Promise<number> {
  if (!isPlainObject(options as unknown))
    throw mismatch('ERR_ARGUMENT', 'import', 'an object of options', describeValue(options));
  const { id, idPrefix, vector, metadata, ...readOptions } = options;
  if (idPrefix !== undefined && typeof idPrefix !== 'string')
    throw mismatch('ERR_ARGUMENT', 'import idPrefix', 'a string', describeValue(idPrefix));
  const file = nameOfSource(source, options);
  using host = createContext({ device: 'cpu' });
  let [records, roles]: [Records?, Roles?] = [];
  let done = 0;
  try {
    for await (const part of readChunks(host, source, readOptions)) {
      const columns: Columns =
        'columns' in part ? part.columns : { values: { values: part, raw: part, type: { kind: 'number' } } };
      const rows = 'columns' in part ? part.rows : (part.shape[0] as number);
      roles ??= rolesOf(file, columns, { id, vector, metadata });
      const chunk = await chunkOf(file, columns, roles, done, idPrefix ?? '');
      records ??= await open(chunk.dimension);
      if (done === 0 && records.size > 0 && roles.id === undefined && idPrefix === undefined) {
        const problem = `it has no ids, and its row numbers could replace some of the store's ${records.size} records`;
        throw new WarpdockError(
          'ERR_FILE',
          `${file}: ${problem}. Give --id, or --id-prefix, which may be empty.`,
        );
      }
      for (let begin = 0; begin < rows; begin += ROWS_PER_BATCH) {
        const end = Math.min(begin + ROWS_PER_BATCH, rows);
        await upsertInSteps(records, chunk.batchOf(begin, end, records.contents.settings));
        done += end - begin;
      }
    }
    return done;
  } catch (error) {
    if (done === 0 || !(error instanceof WarpdockError)) throw error;
    throw new WarpdockError(error.code, `${error.message} The first ${done} rows were imported.`, {
      cause: error,
    });
  }
}
