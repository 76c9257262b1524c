import { DTYPES, printable } from '@warpdock/core/extend';
import { type ColumnDescription, type ColumnType, describeFile } from '@warpdock/io';
import { Command, Option } from 'commander';
import { withProgress } from '../progress.js';
import { aligned, counted } from '../wording.js';
import { addReadFlags, checkFlagsApply, type ReadFlags, readOptionsFor } from './read-flags.js';
import { FILES_HELP, sourceOfAll } from './source.js';

export async function info(words: readonly string[]): Promise<void> {
  const command = new Command('warpdock info')
    .description("Shows a file's format and rows, and each column's dtype, shape and nulls.")
    .argument('<file...>', FILES_HELP)
    .option('--json', 'print the same as JSON')
    .addOption(new Option('--dtype <dtype>', 'of a raw file').choices(DTYPES))
    .exitOverride();
  addReadFlags(command);
  const { args } = command.parse(words, { from: 'user' });
  const flags: ReadFlags & { json?: boolean } = command.opts();
  const source = await sourceOfAll('file', args);
  checkFlagsApply([source], flags);
  const options = { ...readOptionsFor(source, flags), dtype: flags.dtype, shape: flags.shape };
  const description = await withProgress('Reading', source.label, (onProgress) =>
    describeFile(source.input, { ...options, onProgress }),
  );
  if (flags.json) return console.log(JSON.stringify(description, null, 2));

  const { format, rows, columns, sampleRate } = description;
  const facts = [format, rows === null ? [] : counted(rows, 'row'), counted(columns.length, 'column')].flat();
  if (sampleRate !== undefined) facts.push(`${sampleRate} Hz`);
  console.log(
    [
      `${source.label}: ${facts.join(', ')}`,
      ...aligned([['name', 'dtype', 'shape', 'nulls'], ...columns.map(cellsOf)]),
    ].join('\n'),
  );
}

function cellsOf(column: ColumnDescription): string[] {
  const name = printable(column.name);
  if ('unreadable' in column) return [name, `can't be read: it ${printable(column.unreadable)}`];
  const dtype = column.type ? `${column.dtype} (${describeType(column.type)})` : column.dtype;
  return [name, dtype, `[${column.shape.join(', ')}]`, String(column.nulls)];
}

function describeType(type: ColumnType): string {
  if (type.kind === 'decimal') return `decimal, precision ${type.precision}, scale ${type.scale}`;
  const { unit, zone }: { kind: string; unit?: string; zone?: string | undefined } = type;
  return [type.kind === 'time' ? 'time of day' : type.kind, unit, zone && printable(zone)]
    .filter(Boolean)
    .join(', ');
}
