// Several files as one table.
import { WarpdockError } from '@warpdock/core';
import { ByteSource } from '../bytes/source.js';
import { itemsOf } from '../columns/pick.js';
import type { PartStatistics } from '../columns/statistics.js';
import type { Contents, Request } from '../contents.js';
import { Allocations } from '../device/allocations.js';
import { type Batch, sliceBatch } from '../device/column.js';
import type { Workspace } from '../device/workspace.js';
import { asFileError, badFile, listNames, quote } from '../errors.js';
import { isGzipName, isMedia } from '../format.js';
import { type Identified, identify, openFormat } from '../formats.js';
import type { Progress } from '../options.js';
import type { MoreFiles, NextFile } from '../parquet/read.js';
import type { FoundFile } from './find.js';
import { type Partition, partitionColumn, partitionsOf, rangeOfPartition } from './partitions.js';

/** In files of this size, the footers take a negligible share of the time. */
const COUNTED_BYTES = 4 * 1024 * 1024;

const isPlain = ({ isRegular, path }: FoundFile): boolean => isRegular && !isGzipName(path);

export class Dataset {
  readonly #partitions: ReadonlyMap<string, Partition>;
  /** Those that the caller hasn't ruled out. */
  readonly #files: readonly FoundFile[];
  /** What the caller picked, if anything. */
  readonly #items: readonly unknown[] | undefined;
  readonly #among: NonNullable<Request['among']> = {};
  /** The bytes that have been read, and those of all the files. */
  readonly #progress = { done: 0, total: 0 };
  #first: ByteSource | undefined;

  constructor(
    private readonly all: readonly FoundFile[],
    private readonly request: Request,
  ) {
    const { options } = request;
    this.#partitions = new Map(partitionsOf(all, options).map((partition) => [partition.name, partition]));
    const filled = all.some(({ size }) => size > 0) ? all.filter(({ size }) => size > 0) : all;
    this.#files = filled.filter(
      ({ path }) =>
        options.mayMatch?.(this.#withPartitions({ file: path, rows: undefined, rangeOf: () => undefined })) ??
        true,
    );
    this.#items =
      options.columns === undefined ? undefined : itemsOf(options.columns, [...this.#partitions.keys()]);
    this.#progress.total = this.#files.reduce((total, { size }) => total + size, 0);
  }

  async open(): Promise<Contents> {
    // If every file is ruled out, one still has to show the columns.
    const [file = this.all[0] as FoundFile, ...others] = this.#files;
    const { identified, request, source } = await this.#open(file);
    this.#first = source;
    if (others.length > 0 && identified.format && isMedia(identified.format))
      throw new WarpdockError(
        'ERR_SHAPE',
        `${this.request.name}: images and recordings can be read only one file at a time.`,
      );
    const isParquet = identified.format === 'parquet';
    const first = await openFormat(identified, request, isParquet ? this.#moreParquet(others) : undefined);
    const scale = this.#progress.total / Math.max(file.size, 1);
    if (first.shape && others.length > 0 && !first.stored)
      throw new WarpdockError(
        'ERR_SHAPE',
        `${this.request.name}: arrays in JSON can be read only one file at a time.`,
      );
    return {
      format: first.format,
      isArray: first.isArray && this.#partitions.size === 0,
      bytes: isParquet ? first.bytes : first.bytes && first.bytes * scale,
      rows: isParquet && this.#files.length > 0 ? first.rows : undefined,
      batchBytes: first.batchBytes,
      sampleRate: first.sampleRate,
      shape: others.length === 0 ? first.shape : undefined,
      batches: (work) =>
        this.#completed(work, isParquet ? first.batches(work) : this.#inTurn(work, first, file, others)),
    };
  }

  async close(): Promise<void> {
    await this.#first?.close();
  }

  #withPartitions({ file, rows, rangeOf }: PartStatistics): PartStatistics {
    const partitions = this.#partitions;
    return {
      file,
      rows,
      rangeOf: (name) =>
        rangeOf(name) ??
        (partitions.has(name) ? rangeOfPartition(partitions.get(name) as Partition, file, rows) : undefined),
    };
  }

  #requestFor(path: string): { request: Request; onProgress: Progress | undefined } {
    const { purpose, options } = this.request;
    const { onProgress, mayMatch } = options;
    let reported = 0;
    const report = (done: number): void => {
      this.#progress.done += done - reported;
      reported = done;
      onProgress?.(this.#progress.done, this.#progress.total);
    };
    const own = this.#items?.filter((item) => !this.#partitions.has(String(item).trim())) as
      | string[]
      | undefined;
    // The rows have to be counted even if only partitions are picked.
    const columns = own?.length === 0 ? [1] : own;
    const request = {
      name: path,
      purpose,
      among: this.#among,
      options: {
        ...options,
        columns,
        mayMatch: mayMatch && ((part: PartStatistics) => mayMatch(this.#withPartitions(part))),
      },
    };
    return { request, onProgress: onProgress && report };
  }

  async #open({
    path,
  }: FoundFile): Promise<{ identified: Identified; request: Request; source: ByteSource }> {
    const { request, onProgress } = this.#requestFor(path);
    let source: ByteSource | undefined;
    try {
      source = await ByteSource.ofFile(path, onProgress);
      return { identified: await identify(source, request), request, source };
    } catch (error) {
      await source?.close();
      throw asFileError('read', path, error);
    }
  }

  #moreParquet(files: readonly FoundFile[]): MoreFiles {
    const size = files.reduce((total, file) => total + file.size, 0);
    const canCount =
      !this.request.options.mayMatch && size >= COUNTED_BYTES * files.length && files.every(isPlain);
    return {
      count: files.length,
      files: this.#parquetFiles(files),
      size,
      paths: canCount ? files.map(({ path }) => path) : undefined,
    };
  }

  async *#parquetFiles(files: readonly FoundFile[]): AsyncGenerator<NextFile> {
    for (const file of files) {
      // The footer shows whether it is Parquet, so a look at its start would only take time.
      if (isPlain(file)) {
        const { request, onProgress } = this.#requestFor(file.path);
        const source = openRegular(file.path, onProgress);
        yield { source, request, close: () => source.close() };
        continue;
      }
      const { identified, request, source } = await this.#open(file);
      yield { source: identified.source, request, close: () => source.close() };
    }
  }

  async *#inTurn(
    work: Workspace,
    first: Contents,
    firstFile: FoundFile,
    others: readonly FoundFile[],
  ): AsyncGenerator<Batch> {
    let [rows, bytes] = [0, 0];
    for (const file of [firstFile, ...others]) {
      const opened = file === firstFile ? undefined : await this.#open(file);
      try {
        const contents = opened ? await openFormat(opened.identified, opened.request) : first;
        const before = rows;
        for await (const batch of contents.batches(work)) {
          rows += batch.rows;
          // The files so far are the best guide to the rest.
          const known = before + (contents.rows ?? batch.expectedRows ?? rows - before);
          const expectedRows = Math.ceil((known * this.#progress.total) / Math.max(bytes + file.size, 1));
          yield { ...batch, expectedRows, origins: [{ file: file.path, rows: batch.rows }] };
        }
      } finally {
        await opened?.source.close();
      }
      bytes += file.size;
    }
  }

  /** Adds the partitions' columns, and puts the picked columns in order. */
  async *#completed(work: Workspace, batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
    const items = this.#items?.map((item) => String(item).trim());
    const picked = [...this.#partitions.values()].filter(
      ({ name }) => items?.includes(name) ?? this.request.options.picker?.(name) ?? true,
    );
    const onlyPartitions = items?.every((item) => this.#partitions.has(item));
    const seen = new Set<string>();
    for await (const whole of batches) {
      using memory = new Allocations(work.context);
      const batch = this.#files.length > 0 ? whole : sliceBatch(whole, 0, 0);
      const columns = onlyPartitions ? [] : [...batch.columns];
      for (const { name } of columns) seen.add(name);
      // Some writers keep a partition's column in the files too.
      const added = picked.filter(({ name }) => !columns.some((column) => column.name === name));
      for (const partition of items
        ? added.toSorted((a, b) => items.indexOf(a.name) - items.indexOf(b.name))
        : added)
        columns.splice(
          items?.indexOf(partition.name) ?? columns.length,
          0,
          await partitionColumn(work, memory, partition, batch.origins ?? []),
        );
      yield { ...batch, columns };
      if (this.#files.length === 0) return;
    }
    const folded = (name: string): string => name.normalize().toLowerCase();
    const absent = this.#among.names?.find(
      (name) => !onlyPartitions && ![...seen].some((other) => folded(other) === folded(name)),
    );
    if (absent !== undefined)
      throw badFile(
        this.request.name,
        `there is no column ${quote(absent)} in any of its files${seen.size > 0 ? `, beside ${listNames([...seen])}` : ''}.`,
      );
  }
}

function openRegular(path: string, onProgress: Progress | undefined): ByteSource {
  try {
    return ByteSource.ofRegularFile(path, onProgress);
  } catch (error) {
    throw asFileError('read', path, error);
  }
}
