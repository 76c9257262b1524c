import { createContext } from '@warpdock/core';
import { type Filter, openStore } from '@warpdock/vectors';
import type { Command } from 'commander';
import { counted } from '../wording.js';

interface Flags {
  readonly filter?: { readonly value: Filter };
  readonly json?: boolean;
}

export async function deleteFromStore(
  path: string,
  ids: readonly string[],
  { filter, json }: Flags,
  command: Command,
): Promise<void> {
  if (ids.length > 0 === (filter !== undefined))
    command.error(`error: expected either ids or --filter, got ${filter ? 'both' : 'neither'}`);
  await using store = await openStore(createContext({ device: 'cpu' }), path);
  const deleted = await (filter ? store.delete({ filter: filter.value }) : store.delete(ids));
  const summary = `Deleted ${counted(deleted, 'record')}. ${path} has ${counted(store.size, 'record')}.`;
  console.log(json ? JSON.stringify({ deleted, size: store.size }) : summary);
}
