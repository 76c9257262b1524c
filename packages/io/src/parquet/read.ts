import { sizeOf } from '@warpdock/core/extend';
import { type ColumnMetaData, type FileMetaData, parquetMetadata, parquetSchema } from 'hyparquet';
import type { RandomAccessFile } from '../bytes/random-access.js';
import type { ByteSource } from '../bytes/source.js';
import { asDamage, badFile, cutShort } from '../errors.js';
import { type Batch, type HostColumn, nullColumn } from '../host/column.js';
import {
  type ColumnSummary,
  type Contents,
  keepsBatches,
  type Request,
  rowsPerBatch,
  type Summary,
  trustedRows,
} from '../host/contents.js';
import { widen } from '../host/convert.js';
import { type Unreadable, unreadable } from '../host/fault.js';
import { pickFields } from '../host/fields.js';
import { sideBySide } from '../host/join.js';
import { regroup } from '../host/regroup.js';
import { summarise } from '../host/summary.js';
import { MAX_METADATA_BYTES } from '../limits.js';
import { PageReader } from './pages.js';
import { RowReader } from './rows.js';
import { fieldsOf, type Leaf } from './schema.js';
import { rangeOf } from './stored-pages.js';

const SIGNATURE = 'PAR1';
/** The footer's length, and the signature. */
const TAIL_BYTES = 8;

interface Group {
  readonly rows: number;
  readonly chunk: ColumnMetaData;
}

export async function openParquet(source: ByteSource, request: Request): Promise<Contents> {
  const file = await source.rest();
  try {
    return contentsOf(file, await readFooter(file), request);
  } catch (error) {
    throw asDamage(file.name, 'Parquet', error);
  }
}

async function readFooter(file: RandomAccessFile): Promise<FileMetaData> {
  const { name, size } = file;
  const start = (await file.read(0, Math.min(size, SIGNATURE.length))).toString('latin1');
  if (start === 'PARE') throw badFile(name, 'it is encrypted.');
  if (!SIGNATURE.startsWith(start)) throw badFile(name, 'it is not a Parquet file: it lacks the signature.');
  const tail = size > TAIL_BYTES ? await file.read(size - TAIL_BYTES, TAIL_BYTES) : undefined;
  if (tail?.toString('latin1', 4) !== SIGNATURE) throw cutShort(name, "it lacks Parquet's footer");
  const length = tail.readUInt32LE() + TAIL_BYTES;
  if (length > Math.min(size, MAX_METADATA_BYTES))
    throw badFile(
      name,
      `it is damaged: its footer promises ${length} bytes, in a file of ${size} and with a limit of ${MAX_METADATA_BYTES}.`,
    );
  return parquetMetadata((await file.read(size - length, length)).buffer as ArrayBuffer, {
    geoparquet: false,
  });
}

function contentsOf(file: RandomAccessFile, metadata: FileMetaData, request: Request): Contents {
  const fields = pickFields(fieldsOf(parquetSchema(metadata), request), request);
  const rows = metadata.row_groups.reduce((total, group) => total + Number(group.num_rows), 0);
  const groups = new Map(
    fields.filter((field) => 'path' in field).map((leaf) => [leaf, groupsOf(file, metadata, leaf)]),
  );
  if (groups.size > 0 && rows !== Number(metadata.num_rows))
    throw new Error("its row groups don't add up to its rows");
  let bytes = 0;
  for (const [{ type }, ofLeaf] of groups)
    for (const { chunk } of ofLeaf) bytes += Number(chunk.num_values) * sizeOf(type.dtype);
  const step = bytes ? Math.min(rows, rowsPerBatch(bytes / rows)) : rows;

  async function* batchesOf(field: Leaf | Unreadable): AsyncGenerator<Batch> {
    if (!('path' in field)) return yield { rows, columns: [field] };
    try {
      const parts = partsOf(file, field, groups.get(field) as Group[]);
      yield* readColumn(field, regroup(parts, step, !keepsBatches(request)), rows);
    } catch (error) {
      throw asDamage(file.name, 'Parquet', error);
    }
  }
  const batchesFor = (some: readonly (Leaf | Unreadable)[]) => sideBySide(some.map(batchesOf), rows, step);

  async function summariseFields(): Promise<Summary> {
    const columns: ColumnSummary[] = [];
    for (const field of fields) {
      const stated = 'path' in field ? statedSummary(field, groups.get(field) as Group[], rows) : field;
      columns.push(stated ?? ((await summarise(batchesFor([field]))).columns[0] as ColumnSummary));
    }
    return { rows, columns };
  }
  return {
    format: 'parquet',
    isArray: false,
    rows: trustedRows(rows, bytes, file.size),
    batches: () => batchesFor(fields),
    summarise: summariseFields,
  };
}

function groupsOf(file: RandomAccessFile, metadata: FileMetaData, leaf: Leaf): Group[] {
  return metadata.row_groups.map((group) => {
    const rows = Number(group.num_rows);
    const chunk = group.columns[leaf.index]?.meta_data;
    const values = Number(chunk?.num_values);
    if (
      !chunk ||
      !(rows >= 0 && (leaf.isList ? values >= rows : values === rows)) ||
      chunk.type !== leaf.path.at(-1)?.element.type
    )
      throw new Error(`a row group doesn't match the column ${leaf.name}`);
    if (values > 0) file.checkRange(...rangeOf(chunk));
    return { rows, chunk };
  });
}

async function* partsOf(
  file: RandomAccessFile,
  leaf: Leaf,
  groups: readonly Group[],
): AsyncGenerator<HostColumn> {
  const [pageReader, rowReader] = [new PageReader(file, leaf), new RowReader(leaf)];
  for (const { rows, chunk } of groups) {
    let done = 0;
    for await (const part of rowReader.rowsOf(pageReader.pagesOf(chunk))) {
      done += part.rows;
      if (done > rows) break;
      yield part;
    }
    if (done !== rows) throw new Error(`the column ${leaf.name} doesn't have its row group's rows`);
  }
}

async function* readColumn(
  { name, type, isList }: Leaf,
  columns: AsyncIterable<HostColumn>,
  total: number,
): AsyncGenerator<Batch> {
  if (total === 0)
    yield { rows: 0, columns: [widen(nullColumn(name, 0), { ...type, rowShape: isList ? [0] : [] })] };
  let done = 0;
  try {
    for await (const column of columns) {
      done += column.rows;
      yield { rows: column.rows, columns: [column] };
    }
  } catch (error) {
    yield { rows: total - done, columns: [unreadable(name, error)] };
  }
}

/** The footer counts nulls, but doesn't give the length of lists. */
function statedSummary(
  { name, type, isList }: Leaf,
  groups: readonly Group[],
  rows: number,
): ColumnSummary | undefined {
  const nulls = groups.reduce((total, { chunk }) => total + Number(chunk.statistics?.null_count), 0);
  return isList || Number.isNaN(nulls) ? undefined : { name, type, shape: [rows], nulls };
}
