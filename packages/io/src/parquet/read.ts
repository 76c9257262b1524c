import type { ByteSource } from '../bytes/source.js';
import { summarise } from '../collect/summary.js';
import { type ColumnSummary, type Contents, type Request, type Summary, trustedRows } from '../contents.js';
import type { Batch } from '../device/column.js';
import type { Workspace } from '../device/workspace.js';
import { ColumnMaker } from './columns.js';
import { countRows } from './count.js';
import { type Field, FileOpener, type ParquetFile } from './file.js';
import type { Chunk } from './footer.js';
import { partsOf } from './schedule.js';
import { rangeOfChunk } from './statistics.js';

/** A later file of the same table. Whoever asks for it closes it. */
export interface NextFile {
  readonly source: ByteSource;
  readonly request: Request;
  close(): Promise<void>;
}

/** The other files of the table. They share batches, so that small files cost little more than their footers. */
export interface MoreFiles {
  readonly count: number;
  readonly files: AsyncIterable<NextFile>;
  /** Their bytes. */
  readonly size: number;
  /** Their paths, if it is worth reading their footers twice to know the number of rows. */
  readonly paths: readonly string[] | undefined;
}

export async function openParquet(source: ByteSource, request: Request, more?: MoreFiles): Promise<Contents> {
  const opener = new FileOpener();
  const first = await opener.open(await source.rest(), request);
  const { selection, groups, file } = first;
  const rows = groups.reduce((total, group) => total + group.rows, 0);
  let bytes = 0;
  for (const { chunks } of groups)
    for (const [index, { page }] of selection.leaves.entries())
      bytes += (chunks[index] as Chunk).values * page.width;
  if (more) {
    const others = more.paths && rows > 0 ? await countRows(more.paths) : undefined;
    const allBytes = bytes * (1 + (others === undefined ? more.count : others / rows));
    return {
      format: 'parquet',
      isArray: false,
      rows: others === undefined ? undefined : trustedRows(rows + others, allBytes, file.size + more.size),
      bytes: allBytes,
      batches: (work) => readFiles(work, first, { ...more, opener }),
    };
  }
  return {
    format: 'parquet',
    isArray: false,
    rows: trustedRows(rows, bytes, file.size),
    bytes,
    batches: (work) => readFiles(work, first),
    summary: (work) => summariseFile(work, first, rows),
  };
}

async function* readFiles(
  work: Workspace,
  first: ParquetFile,
  more?: MoreFiles & { readonly opener: FileOpener },
): AsyncGenerator<Batch> {
  const open = new Map<ParquetFile, NextFile['close']>();
  const seen = { files: 0, rows: 0 };
  const closeBefore = async (isNeeded: (file: ParquetFile) => boolean): Promise<void> => {
    for (const [file, close] of open) {
      if (isNeeded(file)) return;
      open.delete(file);
      await close();
    }
  };
  async function* files(): AsyncGenerator<ParquetFile> {
    const counted = (file: ParquetFile): ParquetFile => {
      seen.files++;
      for (const { rows } of file.groups) seen.rows += rows;
      return file;
    };
    yield counted(first);
    if (!more) return;
    for await (const { source, request, close } of more.files) {
      let file: ParquetFile | undefined;
      try {
        file = await more.opener.open(await source.rest(), request);
      } finally {
        if (file?.groups.length) open.set(file, close);
        else await close();
      }
      yield counted(file);
    }
  }

  const maker = new ColumnMaker(work);
  let isEmpty = true;
  try {
    for await (const part of partsOf(work, files())) {
      const oldest = part.origins[0]?.group.file;
      if (oldest !== first.file) await closeBefore(({ file }) => file === oldest);
      isEmpty = false;
      yield {
        ...(await maker.batchOf(part)),
        expectedRows: more && Math.ceil((seen.rows * (1 + more.count)) / seen.files),
      };
      work.close(part.memory);
    }
    if (isEmpty) yield maker.emptyBatch(work.open(), first.selection.fields);
  } finally {
    await closeBefore(() => false);
  }
}

/** The footer counts nulls, but doesn't give the length of lists. Only the columns of which it says too little are read. */
async function summariseFile(work: Workspace, file: ParquetFile, rows: number): Promise<Summary> {
  const { selection, footer, groups } = file;
  const stated = new Map<Field, ColumnSummary>();
  for (const field of selection.fields)
    if (!('page' in field))
      stated.set(
        field,
        'step' in field ? { name: field.name, type: field.type, shape: [rows], nulls: 0 } : field,
      );
  const unstated = [...selection.leaves.entries()].filter(([index, leaf]) => {
    const nulls = groups.reduce(
      (total, { chunks }) => total + Number(rangeOfChunk(footer, chunks[index] as Chunk, leaf)?.nulls),
      0,
    );
    if (!leaf.isList && !Number.isNaN(nulls))
      stated.set(leaf, { name: leaf.name, type: leaf.type, shape: [rows], nulls });
    return !stated.has(leaf);
  });
  const leaves = unstated.map(([, leaf]) => leaf);
  const narrowed = {
    ...file,
    selection: { fields: leaves, leaves, key: '' },
    groups: groups.map((group) => ({
      ...group,
      chunks: unstated.map(([index]) => group.chunks[index] as Chunk),
    })),
  };
  const found = leaves.length > 0 ? [...(await summarise(work, readFiles(work, narrowed))).columns] : [];
  return {
    rows,
    columns: selection.fields.map((field) => stated.get(field) ?? (found.shift() as ColumnSummary)),
  };
}
