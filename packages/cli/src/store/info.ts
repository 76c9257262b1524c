import { statSync } from 'node:fs';
import { createContext } from '@warpdock/core';
import { openStore } from '@warpdock/vectors';
import { counted } from '../wording.js';

export async function describeStore(path: string, { json }: { json?: boolean }): Promise<void> {
  await using store = await openStore(createContext({ device: 'cpu' }), path, { readOnly: true });
  const { size, dimension, metric, dtype, quantize } = store;
  if (json)
    return console.log(
      JSON.stringify({ size, dimension, metric, dtype, quantize, bytes: statSync(path).size }),
    );
  const facts = [counted(size, 'record'), `dimension ${dimension}`, metric, dtype];
  console.log(`${path}: ${facts.join(', ')}${quantize ? `, quantized to ${quantize}` : ''}`);
}
