// The public types.
import type { BufferOf, DType } from '@warpdock/core';
import type { ReadTableOptions } from '@warpdock/io';

export type Metric = 'cosine' | 'dot' | 'l2';
export type StoreDType = 'float32' | 'float16' | 'bfloat16';
export type Quantization = 'int8' | 'binary';

export interface StoreOptions {
  /** The length of each vector. A new store needs it. */
  readonly dimension?: number | undefined;
  /** 'cosine' by default. 'l2' is the squared distance, where the least is best. */
  readonly metric?: Metric | undefined;
  /** How vectors are stored and searched; 'float32' by default. */
  readonly dtype?: StoreDType | undefined;
  /** Keeps only quantized vectors on the device, to save its memory. It may differ each time that a store is opened. */
  readonly quantize?: Quantization | false | undefined;
  /** Opens an existing store beside its writer, and follows that writer's changes. */
  readonly readOnly?: boolean | undefined;
}

/** A plain array or a typed array of numbers. */
export type HostVector = ArrayLike<number>;
export type Vector = HostVector | BufferOf<DType>;

/** An object of JSON values. A Date is stored as its ISO string. */
export type Metadata = Record<string, unknown>;

export interface RecordInput {
  readonly id: string;
  readonly vector: Vector;
  readonly metadata?: object | undefined;
}

/** Records as parallel lists of equal length, so that the vectors can be one buffer of [n, dimension]. */
export interface RecordColumns {
  readonly ids: readonly string[];
  readonly vectors: readonly Vector[] | BufferOf<DType>;
  readonly metadata?: readonly (object | undefined)[] | undefined;
}

/** The keys of `metadata` replace those of the record, and null removes one. */
export interface RecordUpdate {
  readonly id: string;
  readonly metadata: object;
}

export interface StoredRecord {
  id: string;
  /** As it is stored, so rounded to the store's dtype. */
  vector: Float32Array;
  metadata: Metadata;
}

export interface Match {
  id: string;
  score: number;
  metadata: Metadata;
}

export type FilterValue = string | number | boolean | null | Date;

/** Keys of the metadata with their conditions, and operators such as `$or` and `$gte`. */
export interface Filter {
  readonly [keyOrOperator: string]: FilterValue | Filter | readonly FilterValue[] | readonly Filter[];
}

export interface SearchOptions {
  /** How many matches, up to 2,048; 10 by default. */
  readonly k?: number | undefined;
  readonly filter?: Filter | undefined;
  /** In a quantized store, how many candidates are scored again for each match. */
  readonly oversample?: number | undefined;
}

/** A path, or a stream. */
export type ImportSource = string | URL | readonly (string | URL)[] | AsyncIterable<Uint8Array | string>;

export interface ImportOptions extends ReadTableOptions {
  /** The column of ids. By default the one called `id`; without one, the rows are numbered from 0. */
  readonly id?: string | undefined;
  /** Goes before each id. */
  readonly idPrefix?: string | undefined;
  /** One column of lists, or columns of numbers, such as '1-64'. By default the only such column or columns. */
  readonly vector?: string | readonly string[] | undefined;
  /** The columns to keep as metadata. By default all the others. */
  readonly metadata?: string | readonly string[] | undefined;
}

export interface ImportFileOptions extends ImportOptions {
  /** The store's options. The dimension is the file's by default. */
  readonly store?: StoreOptions | undefined;
}

/** Scopes treat a store as they treat a buffer, and close it. */
export interface Store extends Disposable, AsyncDisposable {
  readonly dimension: number;
  readonly metric: Metric;
  readonly dtype: StoreDType;
  readonly quantize: Quantization | false;
  /** The number of records. */
  readonly size: number;

  /** Adds or replaces all of the records or none, and resolves once they are on the disk. */
  upsert(records: readonly RecordInput[] | RecordColumns): Promise<void>;
  /** Resolves, once that is on the disk, with the number of the ids that were there. */
  delete(ids: readonly string[]): Promise<number>;
  /** Removes every record that passes the filter, which may not be empty, and resolves with their number. */
  delete(options: { readonly filter: Filter }): Promise<number>;
  /** Merges metadata into all of the records or none, and resolves with the number of the ids that were there. */
  update(records: readonly RecordUpdate[]): Promise<number>;
  count(options?: { readonly filter?: Filter | undefined }): Promise<number>;
  /** The records as they are when the loop starts, in the order in which their ids were added. */
  list(options?: { readonly filter?: Filter | undefined }): AsyncIterable<StoredRecord>;
  get(id: string): Promise<StoredRecord | undefined>;

  /** The nearest records, best first. */
  search(vector: HostVector, options?: SearchOptions): Promise<Match[]>;
  /** The same for each of several vectors. */
  search(vectors: readonly Vector[], options?: SearchOptions): Promise<Match[][]>;
  /** A buffer of [dimension] is one vector, and one of [n, dimension] is several. */
  search<Result extends Match[] | Match[][] = Match[] | Match[][]>(
    buffer: BufferOf<DType>,
    options?: SearchOptions,
  ): Promise<Result>;

  /** Upserts the rows of a file, some at a time, and resolves with their number. */
  import(source: ImportSource, options?: ImportOptions): Promise<number>;
  /** Writes the records as JSON Lines that `import` reads back whole, and resolves with their number. */
  export(file: string | URL | NodeJS.WritableStream): Promise<number>;
  /** Writes a whole copy of the store to a new file, while other calls go on. */
  backup(path: string | URL): Promise<void>;
  /** Waits for pending calls, and then releases the file and the device's memory. */
  close(): Promise<void>;
}
