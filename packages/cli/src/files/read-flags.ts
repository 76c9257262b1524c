// The flags that say how files are read.
import { existsSync } from 'node:fs';
import type { DescribeFileOptions } from '@warpdock/io';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError, warn } from '../failure.js';
import { type InputKind, KIND_OF_FORMAT } from './formats.js';
import type { Source } from './source.js';

const COLUMN_FLAGS = ['columns', 'missing'] as const;
const DELIMITED_FLAGS = [
  'delimiter',
  'decimal',
  'header',
  'skip',
  'footer',
  'comments',
  'emptyRows',
] as const;

export type ReadFlags = Pick<
  DescribeFileOptions,
  (typeof COLUMN_FLAGS | typeof DELIMITED_FLAGS)[number] | 'dtype' | 'format' | 'encoding'
> & {
  readonly shape?: readonly number[] | undefined;
};

export function addReadFlags(command: Command, aboutShape = 'of a raw file, such as 100,3'): void {
  const options = [
    new Option('--format <format>', 'where the extension does not say').choices(Object.keys(KIND_OF_FORMAT)),
    new Option('--shape <lengths>', aboutShape).argParser(parseShape),
    new Option(
      '--columns <list>',
      'names, numbers from 1, or ranges: x,y or 1-64. For one input alone, write FILE:COLUMNS',
    ),
    new Option('--delimiter <mark>', 'one character, tab, space, or none'),
    new Option('--decimal <mark>', 'the decimal mark').choices(['.', ',']),
    new Option('--header', 'the first row names the columns'),
    new Option('--no-header', 'the first row is data'),
    new Option('--skip <lines>', 'lines to ignore at the top').argParser(parseCount),
    new Option('--footer <rows>', 'rows to ignore at the end').argParser(parseCount),
    new Option('--missing <value>', 'the value of empty cells and nulls, such as nan or 0'),
    new Option('--encoding <name>', 'such as windows-1251'),
    new Option('--comments', 'every line that starts with #, // or % is a comment'),
    new Option('--no-comments', 'no line is a comment'),
    new Option(
      '--empty-rows <what>',
      'keep rows with nothing in them, as missing values, or skip them',
    ).choices(['keep', 'skip']),
  ];
  command.optionsGroup('Reading files:');
  for (const option of options) {
    command.addOption(option);
    refuseSecondValue(command, option);
  }
}

/** Whoever gives two values most likely means one for each input, and would get the last for both. */
function refuseSecondValue(command: Command, option: Option): void {
  let first: string | undefined;
  command.on(`option:${option.name()}`, (value: string | undefined) => {
    first ??= value;
    if (value === first) return;
    const file = process.argv.slice(2).find((word) => existsSync(word)) ?? 'FILE';
    const remedy =
      option.long === '--columns'
        ? `Give each input its own, as in ${file}:${first} ${file}:${value}.`
        : 'To read inputs in different ways, turn each into .npy with `warpdock convert`.';
    throw new UsageError(`${option.long} is given twice, and applies to every input. ${remedy}`);
  });
}

/** The kind that an input is read as. --format decides where the name or the first bytes didn't. */
export function kindOf({ kind, label }: Source, { format }: ReadFlags): InputKind {
  if (kind !== 'unknown' && !(label === 'standard input' && format === 'raw')) return kind;
  return KIND_OF_FORMAT[format ?? 'csv'];
}

export const hasColumns = (kind: InputKind): boolean => ['delimited', 'records', 'columns'].includes(kind);

/** Refuses a flag that applies to none of the inputs, since it is a mistake. */
export function checkFlagsApply(sources: readonly Source[], flags: ReadFlags): void {
  const kinds = sources.map((source) => kindOf(source, flags));
  const isGiven = (flag: string): boolean => flags[flag as keyof ReadFlags] !== undefined;
  const forDelimited = DELIMITED_FLAGS.find(isGiven)?.replace('emptyRows', 'empty-rows');
  if (forDelimited && !kinds.includes('delimited'))
    throw new UsageError(`--${forDelimited} is for delimited text, and no input is.`);
  const forColumns = COLUMN_FLAGS.find(isGiven);
  if (forColumns && !kinds.some(hasColumns))
    throw new UsageError(`--${forColumns} is for delimited text and other tables, and no input is one.`);
  if (
    isGiven('columns') &&
    sources.every((source, index) => source.columns !== undefined || !hasColumns(kinds[index] as InputKind))
  )
    throw new UsageError('--columns applies to no input, since each table has its own, as FILE:COLUMNS.');
}

/** The flags that apply to this input, as io's options. */
export function readOptionsFor(source: Source, flags: ReadFlags): DescribeFileOptions {
  const kind = kindOf(source, flags);
  return {
    name: source.label,
    format:
      source.kind === 'unknown' || kind === 'raw' || (kind === 'records' && flags.format === 'jsonl')
        ? flags.format
        : undefined,
    encoding: flags.encoding,
    onWarning: warn,
    ...(hasColumns(kind) && { columns: flags.columns, missing: flags.missing }),
    ...(source.columns !== undefined && { columns: source.columns }),
    ...(kind === 'delimited' && Object.fromEntries(DELIMITED_FLAGS.map((flag) => [flag, flags[flag]]))),
  };
}

export function parseCount(text: string): number {
  if (/^\s*\d{1,15}\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}

function parseShape(text: string): number[] {
  return text
    .replace(/^[[(]|,?[\])]$/g, '')
    .split(/[,x]/)
    .map(parseCount);
}
