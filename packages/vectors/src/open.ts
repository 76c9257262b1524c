import { type Context, WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import type { ImportFileOptions, ImportSource, Store, StoreOptions } from './api.js';
import { Contents } from './contents.js';
import { Memory } from './device/memory.js';
import { SEGMENT_BYTES } from './device/segments.js';
import { StoreFile } from './file/store-file.js';
import { prepareFilterKernels } from './filter/kernels.js';
import { checkPath } from './input/path.js';
import { Records } from './records.js';
import { loadKernels } from './search/load-kernels.js';
import { agreedSettings, checkStoreOptions, newSettings } from './settings.js';
import { closing, OpenStore } from './store.js';

/** Tests give a small `segmentBytes`, to have several segments without gigabytes. */
export async function openRecords(
  ctx: Context,
  path: unknown,
  given: unknown,
  segmentBytes = SEGMENT_BYTES,
): Promise<Records> {
  if (typeof ctx?.scope !== 'function')
    throw mismatch('ERR_ARGUMENT', 'openStore', 'a Context as the first argument', describeValue(ctx));
  const [name, options] = [checkPath('openStore path', path), checkStoreOptions(given)];
  const { readOnly = false } = options;
  if (readOnly && name === ':memory:')
    throw mismatch(
      'ERR_ARGUMENT',
      'openStore readOnly',
      "a store's file",
      "':memory:'",
      'Leave readOnly out.',
    );
  const memory = new Memory(ctx);
  const file = new StoreFile(name, readOnly);
  let contents: Contents | undefined;
  try {
    await Promise.all([closing.get(file.location), prepareFilterKernels(ctx)]);
    const settings = await file.open(readOnly ? undefined : newSettings(options));
    contents = new Contents(agreedSettings(name, settings, options), memory, segmentBytes);
    const records = new Records(contents, file);
    await loadKernels(records.contents);
    await records.load();
    return records;
  } catch (error) {
    memory[Symbol.dispose]();
    contents?.fullVectors?.[Symbol.dispose]();
    await file.close();
    throw error;
  }
}

/** Opens the store at `path`, or makes one if the options give a dimension. ':memory:' is a store with no file. */
export async function openStore(ctx: Context, path: string | URL, options?: StoreOptions): Promise<Store> {
  return new OpenStore(await openRecords(ctx, path, options));
}

/** Imports a file into the store at `path`, which is made with the file's dimension if it isn't there, and closes it. */
export async function importFile(
  ctx: Context,
  path: string | URL,
  source: ImportSource,
  { store: storeOptions, ...options }: ImportFileOptions = {},
): Promise<{ rows: number; size: number; dimension: number }> {
  const { importRows, nameOfSource } = await import('./import/rows.js');
  const { dimension: asked, ...rest } = checkStoreOptions(storeOptions);
  let store: Store | undefined;
  try {
    const rows = await importRows(source, options, async (dimension) => {
      const records = await openRecords(ctx, path, { ...rest, dimension: asked ?? dimension });
      store = ctx.keep(new OpenStore(records));
      return records;
    });
    if (!store)
      throw new WarpdockError('ERR_FILE', `${nameOfSource(source, options)}: it has no rows to import.`);
    return { rows, size: store.size, dimension: store.dimension };
  } finally {
    await store?.close();
  }
}
