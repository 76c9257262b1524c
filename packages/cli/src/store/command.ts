import { Command, InvalidArgumentError, Option } from 'commander';
import { deviceOption } from '../device-option.js';
import { parseCast } from '../files/casts.js';
import { addReadFlags } from '../files/read-flags.js';
import { FILES_HELP } from '../files/source.js';
import { ambiguousOption, formulasOption } from '../files/targets.js';
import { backUpStore } from './backup.js';
import { deleteFromStore } from './delete.js';
import { exportStore } from './export.js';
import { importIntoStore } from './import.js';
import { describeStore } from './info.js';
import { listStore } from './list.js';
import { searchStore } from './search.js';

function parseNumber(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a number.');
}

function parseJson(text: string): unknown {
  try {
    // Commander would turn a null into ''.
    return { value: JSON.parse(text) };
  } catch {
    throw new InvalidArgumentError(`Expected JSON, such as '{"year": {"$gte": 2020}}' in single quotes.`);
  }
}

function parseFileName(text: string): string {
  if (text === '-')
    throw new InvalidArgumentError("Expected a file's name, since a store can't go to standard output.");
  return text;
}

const filterOption = (): Option =>
  new Option('--filter <json>', `conditions on the metadata, such as '{"year": {"$gte": 2020}}'`).argParser(
    parseJson,
  );

export async function store(words: readonly string[]): Promise<void> {
  const command = new Command('warpdock store')
    .description('Works with a vector store, which is one file.')
    .exitOverride();

  const importing = command
    .command('import')
    .description("add or replace a file's rows, and make the store if it is not there")
    .argument('<store>', "the store's file")
    .argument('<input...>', FILES_HELP)
    .option('--id <column>', 'the ids (default: the column called id, else the row numbers from 0)')
    .option('--id-prefix <text>', 'goes before each id')
    .option('--vector <columns>', 'a column of lists, or columns of numbers such as 1-64 (default: all such)')
    .option('--metadata <columns>', 'the columns to keep (default: all the others)')
    .addOption(
      new Option('--metric <metric>', 'of a new store (default: cosine)').choices(['cosine', 'dot', 'l2']),
    )
    .option(
      '--dtype <[column=]dtype>',
      'float32 (default), float16 or bfloat16 for a new store; or how to read one column, as in id=text',
      parseCast,
    )
    .addOption(
      new Option('--quantize <form>', 'what a new store keeps on the device').choices(['int8', 'binary']),
    )
    .addOption(deviceOption())
    .option('--json', 'print the counts as JSON')
    .action(importIntoStore);

  const searching = command
    .command('search')
    .description('find the nearest records to each query')
    .argument('<store>', "the store's file")
    .argument('<queries>', "a literal such as '[1,2,3]', a file, FILE:COLUMNS, or - for standard input")
    .option('-k, --k <count>', 'how many matches for each query (default: 10)', parseNumber)
    .addOption(filterOption())
    .option('--oversample <factor>', 'candidates for each match, in a quantized store', parseNumber)
    .addOption(
      new Option('--dtype <dtype>', 'of a raw file').choices(['float32', 'float16', 'bfloat16', 'float64']),
    )
    .addOption(formulasOption())
    .addOption(ambiguousOption())
    .addOption(deviceOption())
    .option('--json', 'print the matches as JSON')
    .action(searchStore);

  command
    .command('list')
    .description('print the id and the metadata of each record, as JSON Lines')
    .argument('<store>', "the store's file")
    .addOption(filterOption())
    .option('--count', 'print only their number')
    .action(listStore);

  command
    .command('delete')
    .description('remove the records with these ids, or all that pass a filter')
    .argument('<store>', "the store's file")
    .argument('[ids...]', 'the ids to remove')
    .addOption(filterOption())
    .option('--json', 'print the counts as JSON')
    .action(deleteFromStore);

  command
    .command('export')
    .description('write every record as JSON Lines, which import reads back whole')
    .argument('<store>', "the store's file")
    .argument('<output>', 'a .jsonl or .jsonl.gz file, or - for standard output')
    .action(exportStore);

  command
    .command('backup')
    .description('copy the store to a new file, even while it is being written')
    .argument('<store>', "the store's file")
    .argument('<copy>', 'the file to make', parseFileName)
    .action(backUpStore);

  command
    .command('info')
    .description("check every record, and show the store's size and settings")
    .argument('<store>', "the store's file")
    .option('--json', 'print the same as JSON')
    .action(describeStore);

  for (const reading of [importing, searching]) addReadFlags(reading);
  await command.parseAsync(words, { from: 'user' });
}
