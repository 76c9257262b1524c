// From the words and flags of `run` or `eval` to the written outputs.
import { existsSync } from 'node:fs';
import { createContext, type DeviceChoice, type DType } from '@warpdock/core';
import type { ExportedKernel } from '@warpdock/core/extend';
import { type Command, Option } from 'commander';
import { collect } from '../collect.js';
import { announced, contextFor, usesOwnCore } from '../device.js';
import { deviceOption } from '../device-option.js';
import { UsageError } from '../failure.js';
import { addReadFlags, type ReadFlags } from '../files/read-flags.js';
import { ambiguousOption, formulasOption } from '../files/targets.js';
import { checkSharedFile } from './conventions.js';
import { readArguments } from './inputs.js';
import { kernelOptionsFrom } from './kernel-flags.js';
import { isDeepImage } from './media.js';
import { movedTo } from './other-core.js';
import { collectOutputs, type OutputFlags, planOutputs, writeOutputs } from './outputs.js';
import { fallbackDtype } from './read-inputs.js';
import { withReduction } from './run-time.js';

type Flags = ReadFlags & OutputFlags & { readonly device?: DeviceChoice } & Record<string, unknown>;

export function addCommonFlags(
  command: Command,
  dtypes: readonly DType[],
  outputNames: readonly string[],
): void {
  const naming =
    outputNames.length > 1
      ? `. NAME is ${outputNames.join(' or ')}; without it, the outputs make one table`
      : '';
  command
    .option(
      '-o, --output <[name=]file>',
      `write .npy, .csv, .json, .parquet or another format, by the extension; - is .npy on standard output${naming}`,
      collect,
    )
    .option('--json', 'print {"dtype", "shape", "data"}')
    .addOption(
      new Option(
        '--dtype <dtype>',
        `of text inputs; else that of a typed input, else ${fallbackDtype(dtypes)}`,
      ).choices(dtypes),
    )
    .addOption(formulasOption())
    .addOption(ambiguousOption())
    .addOption(deviceOption());
  addReadFlags(
    command,
    "of raw files, such as 100,3; else of a number that is written to in place, or a grid kernel's result",
  );
}

export async function execute(kernel: ExportedKernel, words: readonly string[], flags: Flags): Promise<void> {
  const { descriptor } = kernel;
  const { declaration } = descriptor;
  const { name, inputs, extraInputHint = `See \`warpdock run ${name} --help\`.` } = declaration;
  if (words.length > inputs.length && inputs.every(({ kind }) => kind !== 'list')) {
    const expected = `${inputs.length} input${inputs.length === 1 ? '' : 's'}`;
    const hint = words.slice(-2).every((word) => existsSync(word))
      ? " To read several files as one input, name their folder or quote a pattern, as in 'days/*.csv'."
      : '';
    throw new UsageError(`${name} takes ${expected}, and got ${words.length}. ${extraInputHint}${hint}`);
  }
  const call = descriptor.runTime ? withReduction(kernel, flags) : kernel.call;
  const destinations = planOutputs(declaration, flags);
  for (const [output, file] of destinations) if (output === undefined) checkSharedFile(descriptor, file);
  const theirs = announced(await contextFor(kernel, flags.device), flags.device);
  const context = (await usesOwnCore(kernel)) ? theirs : createContext({ device: flags.device });
  const { values, options, columns } = await readArguments(context, descriptor, words, flags);
  const given = Object.entries(options).map(([option, value]) => [option, movedTo(theirs, value)]);
  const result = call(...movedTo(theirs, values), {
    ...kernelOptionsFrom(declaration, flags),
    ...Object.fromEntries(given),
  });
  const outputs = collectOutputs(context, declaration, result, columns);
  const hasDeepImage = [...columns.values()].some((column) => isDeepImage(column.values));
  await writeOutputs(declaration, outputs, destinations, flags, hasDeepImage);
}
