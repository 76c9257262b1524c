// The object that users hold. It checks that the store is open, and keeps it so until each call has settled.
import { WarpdockError } from '@warpdock/core';
import { checkOptions, describeValue, mismatch, type Ownership, registerOwner } from '@warpdock/core/extend';
import type { ImportOptions, ImportSource, Store, StoredRecord } from './api.js';
import { type ParsedFilter, parseFilter } from './filter/parse.js';
import { isPlainObject } from './input/json.js';
import { patchesOf } from './input/patches.js';
import { checkPath } from './input/path.js';
import { batchOf, checkId, draftsOf } from './input/records.js';
import type { Records } from './records.js';
import { Batcher } from './search/batcher.js';
import { search } from './search/search.js';

/** A scope can't wait for a store to close, so the next `openStore` of that file does. */
export const closing = new Map<string, Promise<void>>();

const filterOf = (subject: string, options: unknown): ParsedFilter | undefined =>
  parseFilter(checkOptions(subject, options, ['filter']).filter);

export class OpenStore implements Store {
  readonly dimension: Store['dimension'];
  readonly metric: Store['metric'];
  readonly dtype: Store['dtype'];
  readonly quantize: Store['quantize'];
  readonly #records: Records;
  readonly #batcher: Batcher;
  readonly #ownership: Ownership;
  #pending = 0;
  #onIdle: (() => void) | undefined;
  #closed: Promise<void> | undefined;

  constructor(records: Records) {
    const { settings, memory } = records.contents;
    ({
      dimension: this.dimension,
      metric: this.metric,
      dtype: this.dtype,
      quantize: this.quantize,
    } = settings);
    this.#records = records;
    this.#batcher = new Batcher(records);
    this.#ownership = registerOwner(memory.ctx, this);
  }

  get size(): number {
    return this.#records.size;
  }

  upsert(records: unknown): Promise<void> {
    return this.#write('upsert', () => {
      const { settings } = this.#records.contents;
      // All of it is copied before the call returns, because the caller may then change it.
      return this.#records.upsert([...draftsOf(batchOf(records, settings), settings)]);
    });
  }

  delete(given: unknown): Promise<number> {
    return this.#write('delete', () => {
      if (Array.isArray(given)) return this.#records.delete(given.slice());
      if (!isPlainObject(given))
        throw mismatch('ERR_ARGUMENT', 'delete', 'an array of ids, or { filter }', describeValue(given));
      const filter = filterOf('delete', given);
      if (filter?.paths.length) return this.#records.deleteMatching(filter);
      const remedy = 'To remove every record, pass all of the ids.';
      throw mismatch('ERR_ARGUMENT', 'delete filter', 'at least one condition', 'none', remedy);
    });
  }

  update(records: unknown): Promise<number> {
    return this.#write('update', () => this.#records.update(patchesOf(records)));
  }

  count(options?: unknown): Promise<number> {
    return this.#call('count', () => this.#records.count(filterOf('count', options)));
  }

  async *list(options?: unknown): AsyncGenerator<StoredRecord> {
    using listing = await this.#call('list', () => this.#records.list(filterOf('list', options)));
    const next = (): Promise<StoredRecord[] | undefined> => this.#call('list', () => listing.next());
    for (let records = await next(); records; records = await next())
      for (const record of records) yield record;
  }

  backup(path: unknown): Promise<void> {
    return this.#call('backup', () => this.#records.backup(checkPath('backup path', path)));
  }

  get(id: unknown): Promise<StoredRecord | undefined> {
    return this.#call('get', () => this.#records.get(checkId(() => 'get id', id)));
  }

  /** Its overloads are those of `Store`. */
  search(vectors: unknown, options?: unknown): Promise<never> {
    return this.#call('search', () => search(this.#batcher, vectors, options) as Promise<never>);
  }

  import(source: ImportSource, options?: ImportOptions): Promise<number> {
    return this.#write('import', async () => {
      const { importRows } = await import('./import/rows.js');
      return importRows(source, options, async () => this.#records);
    });
  }

  export(file: unknown): Promise<number> {
    return this.#call('export', async () => {
      using listing = await this.#records.list(undefined);
      return await (await import('./export/lines.js')).exportLines(listing, file);
    });
  }

  close(): Promise<void> {
    if (this.#closed) return this.#closed;
    const { location } = this.#records.file;
    this.#closed = this.#release();
    // A reader and the writer of one file may be closing at once.
    const all: Promise<void> = Promise.allSettled([closing.get(location), this.#closed]).then(() => {
      if (closing.get(location) === all) closing.delete(location);
    });
    closing.set(location, all);
    return this.#closed;
  }

  [Symbol.dispose](): void {
    void this.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #release(): Promise<void> {
    this.#ownership.dispose();
    if (this.#pending > 0)
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
      });
    await this.#records.close();
  }

  #write<T>(subject: string, work: () => Promise<T>): Promise<T> {
    return this.#call(subject, () => {
      if (!this.#records.file.isReadOnly) return work();
      const remedy = 'Send the change to the process that writes it, or open it without readOnly.';
      throw new WarpdockError('ERR_ARGUMENT', `${subject}: the store is read-only. ${remedy}`);
    });
  }

  async #call<T>(subject: string, work: () => Promise<T>): Promise<T> {
    if (this.#closed) {
      const remedy = 'If a scope closed it, return the store from that scope or pass it to ctx.keep().';
      throw new WarpdockError('ERR_DISPOSED', `${subject}: the store is closed. ${remedy}`);
    }
    this.#records.contents.memory.assertUsable();
    this.#pending++;
    try {
      return await work();
    } finally {
      if (--this.#pending === 0) this.#onIdle?.();
    }
  }
}
