import { pipeline } from 'node:stream/promises';
import { createContext } from '@warpdock/core';
import { type Filter, openStore, type StoredRecord } from '@warpdock/vectors';

interface Flags {
  readonly filter?: { readonly value: Filter };
  readonly count?: boolean;
}

/** One write for each record would take most of the time. */
const CHARACTERS_PER_WRITE = 2 ** 16;

async function* linesOf(records: AsyncIterable<StoredRecord>): AsyncGenerator<string> {
  let text = '';
  for await (const { id, metadata } of records) {
    text += `${JSON.stringify({ id, metadata })}\n`;
    if (text.length < CHARACTERS_PER_WRITE) continue;
    yield text;
    text = '';
  }
  yield text;
}

export async function listStore(path: string, { filter, count }: Flags): Promise<void> {
  await using store = await openStore(createContext({ device: 'cpu' }), path, { readOnly: true });
  const options = { filter: filter?.value };
  if (count) console.log(`${await store.count(options)}`);
  else await pipeline(linesOf(store.list(options)), process.stdout, { end: false });
}
