import { createContext, type DeviceChoice } from '@warpdock/core';
import { type ImportOptions, importFile, type StoreOptions } from '@warpdock/vectors';
import { announced } from '../device.js';
import type { Casts } from '../files/casts.js';
import { checkFlagsApply, kindOf, type ReadFlags, readOptionsFor } from '../files/read-flags.js';
import { sourceOfAll } from '../files/source.js';
import { withProgress } from '../progress.js';
import { counted } from '../wording.js';

type Flags = Omit<ReadFlags, 'dtype'> &
  Pick<ImportOptions, 'id' | 'idPrefix' | 'vector' | 'metadata'> &
  Pick<StoreOptions, 'metric' | 'quantize'> & { dtype?: Casts; device?: DeviceChoice; json?: boolean };

export async function importIntoStore(
  path: string,
  words: readonly string[],
  { dtype: casts = {}, ...flags }: Flags,
): Promise<void> {
  const { id, idPrefix, vector, metadata, metric, quantize, shape, device } = flags;
  const source = await sourceOfAll('input', words);
  checkFlagsApply([source], flags);
  const context = announced(createContext({ device }), device);
  const counts = await withProgress('Importing', source.label, (onProgress) =>
    importFile(context, path, source.input, {
      ...readOptionsFor(source, flags),
      ...{ id, idPrefix, vector, metadata, shape, onProgress },
      dtype: kindOf(source, flags) === 'raw' ? casts.dtype : undefined,
      dtypes: casts.dtypes,
      store: { metric, quantize, dtype: casts.dtype as StoreOptions['dtype'] },
    }),
  );
  const { rows, size, dimension } = counts;
  const summary = `Imported ${counted(rows, 'row')} of dimension ${dimension}. ${path} has ${counted(size, 'record')}.`;
  console.log(flags.json ? JSON.stringify(counts) : summary);
}
