import { createContext } from '@warpdock/core';
import { openStore } from '@warpdock/vectors';
import { counted } from '../wording.js';

export async function exportStore(path: string, output: string): Promise<void> {
  await using store = await openStore(createContext({ device: 'cpu' }), path, { readOnly: true });
  const count = await store.export(output === '-' ? process.stdout : output);
  if (output !== '-') console.log(`Exported ${counted(count, 'record')} to ${output}.`);
}
