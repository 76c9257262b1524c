// What programs can depend on, as today's build has it.
import { readdirSync } from 'node:fs';
import { describeKernel } from '@warpdock/core/extend';
import { inRoot, outputOf } from '../support.js';

export async function exportsOf(specifier) {
  return Object.keys(await import(specifier));
}

export async function optionsOf(specifier, kernel) {
  return Object.keys(describeKernel((await import(specifier))[kernel]).declaration.options);
}

/** The flags that the help of a command, such as 'run add', lists. */
export function flagsOf(command) {
  const words = [...command.split(' ').filter(Boolean), '--help'];
  const help = outputOf(process.execPath, [inRoot('packages/cli/bin/warpdock.js'), ...words]);
  return [...help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)].flatMap(([, short, long]) =>
    short ? [short, long] : [long],
  );
}

export function headersOf(folder) {
  return readdirSync(inRoot(`packages/${folder}/include`), { recursive: true });
}
