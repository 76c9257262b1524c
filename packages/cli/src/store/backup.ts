import { createContext } from '@warpdock/core';
import { openStore } from '@warpdock/vectors';

export async function backUpStore(path: string, copy: string): Promise<void> {
  // Opening checks every record, so a damaged store is never taken for a good backup.
  await using store = await openStore(createContext({ device: 'cpu' }), path, { readOnly: true });
  await store.backup(copy);
  console.log(`Copied ${path} to ${copy}.`);
}
