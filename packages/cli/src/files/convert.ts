import { type Context, createContext, type DeviceBuffer, type DType, WarpdockError } from '@warpdock/core';
import { DTYPES } from '@warpdock/core/extend';
import {
  describeFile,
  formatOfName,
  type ReadTableOptions,
  readArray,
  readTable,
  type TableLike,
  writeArray,
  writeTable,
} from '@warpdock/io';
import { Command } from 'commander';
import { UsageError } from '../failure.js';
import { isBuffer } from '../is-buffer.js';
import { withProgress } from '../progress.js';
import { type Casts, parseCast } from './casts.js';
import { addReadFlags, checkFlagsApply, kindOf, type ReadFlags, readOptionsFor } from './read-flags.js';
import { type Source, sourceOf } from './source.js';
import { checkExtension, holdsTables } from './targets.js';

const isArchive = (file: string): boolean => ['npz', 'safetensors'].includes(formatOfName(file) ?? '');

export async function convert(words: readonly string[]): Promise<void> {
  const command = new Command('warpdock convert')
    .description(
      'Writes a file in another format. The data passes through host memory, and no card is needed.',
    )
    .argument('<input>', 'a file, FILE:COLUMNS, or - for standard input')
    .argument('<output>', 'a file, whose extension names the format, or - for CSV on standard output')
    .option(
      '--dtype <[column=]dtype>',
      'convert all numbers, or one column; may be repeated. A column may also be text or time',
      parseCast,
    )
    .exitOverride();
  addReadFlags(command);
  const [word = '', output = ''] = command.parse(words, { from: 'user' }).args;
  const { dtype: casts = {}, ...flags }: Omit<ReadFlags, 'dtype'> & { dtype?: Casts } = command.opts();
  if (output !== '-') checkExtension(output, output);
  const source = await sourceOf('file', word);
  checkFlagsApply([source], flags);

  const kind = kindOf(source, flags);
  const isArray = ['array', 'raw', 'literal'].includes(kind) || (output !== '-' && !holdsTables(output));
  if (isArray && casts.dtypes) throw new UsageError('An array has one dtype. Give --dtype without a name.');
  const context = createContext({ device: 'cpu' });
  const data = await withProgress(
    'Reading',
    source.label,
    async (onProgress): Promise<DeviceBuffer | TableLike> => {
      const options = { ...readOptionsFor(source, flags), ...casts, shape: flags.shape, onProgress };
      if (isArray) return readArray(context, source.input, { ...options, cast: true });
      if (isArchive(source.label) && isArchive(output)) return readArrays(context, source, options);
      const table = await readTable(context, source.input, options);
      const [first] = Object.values(table.columns);
      if (!first) throw new WarpdockError('ERR_FILE', `${source.label}: it has no columns to convert.`);
      return kind === 'json' && Object.keys(table.columns).join() === 'values' ? first.values : table;
    },
  );
  const [target, format] = output === '-' ? [process.stdout, 'csv' as const] : [output];
  await withProgress('Writing', output, (onProgress) =>
    isBuffer(data)
      ? writeArray(target, data, { format, onProgress })
      : writeTable(target, data, { format, onProgress }),
  );
}

/** Reads an archive's arrays one by one, because a table can't hold arrays with different numbers of rows. */
async function readArrays(
  context: Context,
  { input }: Source,
  { columns, dtype, dtypes = {} }: ReadTableOptions,
): Promise<TableLike> {
  const names = (await describeFile(input, { columns })).columns.map(({ name }) => name);
  const unfit = Object.keys(dtypes).find(
    (name) => !names.includes(name) || !DTYPES.includes(dtypes[name] as DType),
  );
  if (unfit !== undefined)
    throw new UsageError(`--dtype ${unfit}=${dtypes[unfit]} fits no array of ${input}.`);
  const arrays: [string, DeviceBuffer][] = [];
  for (const name of names) {
    const wanted = Object.hasOwn(dtypes, name) ? (dtypes[name] as DType) : dtype;
    arrays.push([name, await readArray(context, input, { columns: [name], dtype: wanted, cast: true })]);
  }
  return Object.fromEntries(arrays);
}
