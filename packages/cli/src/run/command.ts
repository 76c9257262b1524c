import type { DeviceBuffer, DeviceChoice } from '@warpdock/core';
import type { ExportedKernel, KernelDeclaration } from '@warpdock/core/extend';
import { Command, Option } from 'commander';
import { findKernel, loadCatalogue } from '../catalogue.js';
import { announced, contextFor } from '../device.js';
import { deviceOption } from '../device-option.js';
import { UsageError } from '../failure.js';
import { fallbackDtype, readArguments } from './inputs.js';
import { addKernelFlags, kernelOptionsFrom } from './kernel-flags.js';
import { collectOutputs, type OutputFlags, planOutputs, writeOutputs } from './outputs.js';
import { addReadFlags, type ReadFlags } from './read-flags.js';

type Flags = ReadFlags & OutputFlags & { readonly device?: DeviceChoice } & Record<string, unknown>;

/** `words` is the kernel's name and all that follows it. */
export async function run([name = '', ...words]: readonly string[]): Promise<void> {
  if (name.startsWith('-'))
    throw new UsageError(`Name the kernel first: warpdock run KERNEL INPUT... ${name}`);
  const kernel = findKernel(await loadCatalogue(), name);
  const command = commandFor(kernel.descriptor.declaration).parse(words, { from: 'user' });
  await execute(kernel, command.args, command.opts());
}

function commandFor(declaration: KernelDeclaration): Command {
  const { name, summary, dtypes, inputs, outputs = {} } = declaration;
  const command = new Command(`warpdock run ${name}`)
    .description(summary)
    .allowExcessArguments()
    .exitOverride();
  for (const { name: input, kind, dtype, summary: about } of inputs) {
    const forms = kind === 'scalar' ? 'a number' : "a file, - or a literal such as 5 or '[1,2,3]'";
    command.argument(`<${input}>`, `${about ? `${about}: ` : ''}${forms}${dtype ? ` (${dtype})` : ''}`);
  }
  addKernelFlags(command, declaration);
  const outputNames = Object.keys(outputs);
  const naming = outputNames.length > 1 ? `; NAME is ${outputNames.join(' or ')}` : '';
  command
    .option(
      '-o, --output <[name=]file>',
      `write .npy, .csv, .tsv, .txt, .json or .bin; - is .npy on standard output${naming}`,
      (value: string, earlier: string[] = []) => [...earlier, value],
    )
    .option('--json', 'print {"dtype", "shape", "data"}')
    .addOption(
      new Option(
        '--dtype <dtype>',
        `of text inputs; else that of a typed input, else ${fallbackDtype(declaration.dtypes)}`,
      ).choices(dtypes),
    )
    .addOption(deviceOption());
  addReadFlags(command);
  return command;
}

async function execute(kernel: ExportedKernel, words: readonly string[], flags: Flags): Promise<void> {
  const { declaration } = kernel.descriptor;
  const { name, inputs, extraInputHint = `See \`warpdock run ${name} --help\`.` } = declaration;
  if (words.length > inputs.length) {
    const expected = `${inputs.length} input${inputs.length === 1 ? '' : 's'}`;
    throw new UsageError(`${name} takes ${expected}, and got ${words.length}. ${extraInputHint}`);
  }
  const destinations = planOutputs(declaration, flags);
  const context = announced(await contextFor(kernel, flags.device), flags.device);
  const { values, buffers } = await readArguments(context, declaration, words, flags);
  const result = kernel.call(...values, { ...kernelOptionsFrom(declaration, flags), ...buffers });
  await writeOutputs(await collectOutputs(declaration, result as DeviceBuffer), destinations, flags);
}
