// The flags that say how files are read.
import type { ReadArrayOptions } from '@warpdock/io';
import { type Command, InvalidArgumentError, Option } from 'commander';

export const TABLE_FLAGS = [
  'columns',
  'delimiter',
  'decimal',
  'header',
  'skip',
  'footer',
  'missing',
] as const;

export type ReadFlags = Pick<
  ReadArrayOptions,
  (typeof TABLE_FLAGS)[number] | 'dtype' | 'format' | 'encoding'
> & {
  readonly shape?: readonly number[] | undefined;
};

export function addReadFlags(command: Command): void {
  command
    .optionsGroup('Reading files:')
    .addOption(
      new Option('--format <format>', 'where the extension does not say').choices([
        'npy',
        'raw',
        'json',
        'csv',
      ]),
    )
    .option(
      '--shape <lengths>',
      "of raw files, such as 100,3; else of a number that is written to in place, or a grid kernel's result",
      parseShape,
    )
    .option('--columns <list>', 'names, numbers from 1, or ranges: x,y or 1-64')
    .option('--delimiter <mark>', 'one character, tab, space, or none')
    .addOption(new Option('--decimal <mark>', 'the decimal mark').choices(['.', ',']))
    .option('--header', 'the first row names the columns')
    .option('--no-header', 'the first row is data')
    .option('--skip <lines>', 'lines to ignore at the top', parseCount)
    .option('--footer <rows>', 'rows to ignore at the end', parseCount)
    .option('--missing <value>', 'the value of empty cells, such as nan or 0')
    .option('--encoding <name>', 'such as windows-1251');
}

function parseCount(text: string): number {
  if (/^\s*\d{1,15}\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}

function parseShape(text: string): number[] {
  return text
    .replace(/^[[(]|,?[\])]$/g, '')
    .split(/[,x]/)
    .map(parseCount);
}
