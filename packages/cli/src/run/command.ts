import { DTYPES, type ExportedKernel } from '@warpdock/core/extend';
import { Command } from 'commander';
import { loadKernel } from '../catalogue.js';
import { UsageError } from '../failure.js';
import { addCommonFlags, execute } from './execute.js';
import { addKernelFlags } from './kernel-flags.js';
import { addReduceFlags } from './run-time.js';

/** `words` is the kernel's name and all that follows it. */
export async function run([name = '', ...words]: readonly string[]): Promise<void> {
  if (name.startsWith('-'))
    throw new UsageError(`Name the kernel first: warpdock run KERNEL INPUT... ${name}`);
  const kernel = await loadKernel(name);
  const command = commandFor(kernel).parse(words, { from: 'user' });
  await execute(kernel, command.args, command.opts());
}

function commandFor({ descriptor: { declaration, runTime } }: ExportedKernel): Command {
  const { name, summary, dtypes, inputs, outputs = {} } = declaration;
  const command = new Command(`warpdock run ${name}`)
    .description(summary)
    .allowExcessArguments()
    .exitOverride();
  for (const { name: input, kind, dtype, dtypes: own, summary: about } of inputs) {
    const forms =
      kind === 'scalar' ? 'a number' : "a file, FILE:COLUMNS, - or a literal such as 5 or '[1,2,3]'";
    const notes = [
      kind === 'list' ? 'one or more' : '',
      dtype ?? (own?.length === DTYPES.length ? 'any dtype' : own?.join(' or ')),
    ]
      .filter(Boolean)
      .join('; ');
    command.argument(`<${input}>`, `${about ? `${about}: ` : ''}${forms}${notes ? ` (${notes})` : ''}`);
  }
  addKernelFlags(command, declaration);
  if (runTime) addReduceFlags(command);
  addCommonFlags(command, dtypes, Object.keys(outputs));
  return command;
}
