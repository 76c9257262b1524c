import { convertFile } from '@warpdock/io';
import { Command } from 'commander';
import { UsageError } from '../failure.js';
import { withProgress } from '../progress.js';
import { type Casts, parseCast } from './casts.js';
import { isBinaryArray } from './formats.js';
import { addReadFlags, checkFlagsApply, kindOf, type ReadFlags, readOptionsFor } from './read-flags.js';
import { sourceOf } from './source.js';
import { ambiguousOption, checkExtension, formulasOption, holdsTables } from './targets.js';

type Flags = Omit<ReadFlags, 'dtype'> & { dtype?: Casts; escapeFormulas?: boolean; allowAmbiguous?: boolean };

export async function convert(words: readonly string[]): Promise<void> {
  const command = new Command('warpdock convert')
    .description('Writes a file in another format, some rows at a time. No card is needed.')
    .argument(
      '<input>',
      'a file, a folder or a pattern in quotes, each also as FILE:COLUMNS, or - for standard input',
    )
    .argument('<output>', 'a file, whose extension names the format, or - for CSV on standard output')
    .option(
      '--dtype <[column=]dtype>',
      'convert all numbers, or one column; may be repeated. A column may also be text or time',
      parseCast,
    )
    .addOption(formulasOption())
    .addOption(ambiguousOption())
    .exitOverride();
  addReadFlags(command);
  const [word = '', output = ''] = command.parse(words, { from: 'user' }).args;
  const { dtype: casts = {}, escapeFormulas, allowAmbiguous, ...flags }: Flags = command.opts();
  if (output !== '-') checkExtension(output, output);
  const source = await sourceOf('file', word);
  checkFlagsApply([source], flags);

  const asArray =
    isBinaryArray(kindOf(source, flags)) ||
    source.kind === 'literal' ||
    (output !== '-' && !holdsTables(output));
  if (asArray && casts.dtypes) throw new UsageError('An array has one dtype. Give --dtype without a name.');
  const options = {
    ...readOptionsFor(source, flags),
    ...casts,
    shape: flags.shape,
    asArray,
    escapeFormulas,
    allowAmbiguous,
  };
  await withProgress('Converting', source.label, (onProgress) =>
    convertFile(source.input, output === '-' ? process.stdout : output, { ...options, onProgress }),
  );
}
