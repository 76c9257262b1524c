import type { Context, DeviceBuffer } from '@warpdock/core';
import { type Column, collectTable, type Table } from './device/table.js';
import { asTable } from './host/as-table.js';
import { chunksOf } from './host/chunks.js';
import type { Batch } from './host/column.js';
import { checkContext, Input } from './open.js';
import { checkOptions, type ReadChunksOptions, type Source } from './options.js';

/**
 * Reads a file some rows at a time: as tables, or as buffers if it holds one array. Each chunk is disposed of when the next
 * is asked for, and meanwhile the next is being read into host memory.
 */
export async function* readChunks<Chunk extends Table | DeviceBuffer = Table | DeviceBuffer>(
  context: Context,
  source: Source,
  options: ReadChunksOptions = {},
): AsyncGenerator<Chunk, void, undefined> {
  checkOptions('readChunks', options);
  checkContext('readChunks', context);
  const input = new Input('readChunks', source, 'chunks', options);
  const { request } = input;
  let ahead: Promise<IteratorResult<Batch>> | undefined;
  try {
    const contents = await input.open();
    const chunks = chunksOf(asTable(contents.batches(), request), request);
    for (let next = await chunks.next(); !next.done; next = await ahead) {
      const table = await collectTable(context, [next.value], request, next.value.rows);
      ahead = chunks.next();
      // It is awaited only after the caller's turn, and may fail before that.
      ahead.catch(() => {});
      try {
        yield (contents.isArray ? (Object.values(table.columns)[0] as Column).values : table) as Chunk;
      } finally {
        table.dispose();
      }
    }
  } catch (error) {
    throw input.asError(error);
  } finally {
    // A file must not be closed under a read. A stream may never end its read, and has no such risk.
    if (typeof source === 'string' || source instanceof URL)
      await Promise.allSettled([ahead]).then(() => input.close());
    else input.close().catch(() => {});
  }
}
