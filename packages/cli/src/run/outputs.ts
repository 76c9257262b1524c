import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { Writable } from 'node:stream';
import type { DeviceBuffer } from '@warpdock/core';
import type { KernelDeclaration } from '@warpdock/core/extend';
import { writeArray } from '@warpdock/io';
import { UsageError } from '../failure.js';
import { isBuffer } from '../is-buffer.js';
import { withProgress } from '../progress.js';
import { preview } from './preview.js';

const OUTPUT_EXTENSIONS = ['.npy', '.csv', '.tsv', '.txt', '.json', '.bin', '.raw'];

export interface OutputFlags {
  readonly output?: readonly string[];
  readonly json?: boolean;
}

export type Outputs = ReadonlyMap<string, DeviceBuffer>;

/** A kernel without outputs gives the input that it wrote to. */
function outputNames({ inputs, outputs = {} }: KernelDeclaration): string[] {
  const names = Object.keys(outputs);
  return names.length > 0 ? names : [inputs.find(({ kind }) => kind === 'inout')?.name as string];
}

/** Where a file will be written, however its path is spelt. It need not exist yet, even at the end of a link. */
function placeOf(file: string, linksLeft = 40): string {
  let place = resolve(file);
  try {
    place = join(realpathSync.native(dirname(file)), basename(file));
    const linked = resolve(dirname(place), readlinkSync(place));
    return linksLeft > 0 ? placeOf(linked, linksLeft - 1) : place;
  } catch {
    // It is no link, or its folder is missing, which the write will report.
    return place;
  }
}

/** The name and the file of each -o, checked before any work is done. */
export function planOutputs(
  declaration: KernelDeclaration,
  { output = [], json }: OutputFlags,
): [string, string][] {
  const names = outputNames(declaration);
  const plan = output.map((word): [string, string] => {
    const name = names.find((candidate) => word.startsWith(`${candidate}=`));
    if (name) return [name, word.slice(name.length + 1)];
    if (names.length === 1) return [names[0] as string, word];
    const forms = names.map((candidate) => `-o ${candidate}=FILE`).join(' or ');
    throw new UsageError(`${declaration.name} has several outputs. Say which: ${forms}.`);
  });
  const files = plan.map(([, file]) => file);
  const places = files.map((file) => (file === '-' ? file : placeOf(file)));
  const repeated = files.find((_, index) => places.indexOf(places[index] as string) !== index);
  if (repeated) throw new UsageError(`Two outputs can't both go to ${repeated}.`);
  if (json && files.includes('-')) throw new UsageError("--json and -o - can't share standard output.");
  if (process.stdout.isTTY && files.includes('-'))
    throw new UsageError('-o - writes binary .npy: send it to a pipe or a file.');
  const nameless = files.find(
    (file) => file !== '-' && !OUTPUT_EXTENSIONS.includes(extname(file).toLowerCase()),
  );
  if (nameless !== undefined) {
    throw new UsageError(
      `-o ${nameless}: its extension names no format. Use one of ${OUTPUT_EXTENSIONS.join(', ')}.`,
    );
  }
  return plan;
}

/** An output with a declared count is cut to it. */
export async function collectOutputs(declaration: KernelDeclaration, result: unknown): Promise<Outputs> {
  const names = outputNames(declaration);
  const named = (isBuffer(result) ? { [names[0] as string]: result } : result) as Record<
    string,
    DeviceBuffer
  >;
  const outputs = new Map<string, DeviceBuffer>();
  for (const name of names) {
    const buffer = named[name] as DeviceBuffer;
    const count = declaration.outputs?.[name]?.count;
    outputs.set(name, count ? buffer.subarray(0, Number(await named[count]?.item())) : buffer);
  }
  return outputs;
}

export async function writeOutputs(
  outputs: Outputs,
  plan: readonly [string, string][],
  flags: OutputFlags,
): Promise<void> {
  for (const [name, file] of plan) {
    const buffer = outputs.get(name) as DeviceBuffer;
    const [label, target] = file === '-' ? ['standard output', process.stdout] : [file, file];
    await withProgress('Writing', label, (onProgress) => writeArray(target, buffer, { onProgress }));
  }
  if (flags.json) await printJson(outputs);
  else if (plan.length === 0) await printText(outputs);
}

async function printJson(outputs: Outputs): Promise<void> {
  const [only, ...others] = outputs.values();
  if (only && others.length === 0) return writeArray(process.stdout, only, { format: 'json' });
  const oneLine = new Writable({
    write: (chunk, _, done) => process.stdout.write(String(chunk).trimEnd(), done),
  });
  let opening = '{';
  for (const [name, buffer] of outputs) {
    process.stdout.write(`${opening}${JSON.stringify(name)}:`);
    await writeArray(oneLine, buffer, { format: 'json' });
    opening = ',';
  }
  process.stdout.write('}\n');
}

async function printText(outputs: Outputs): Promise<void> {
  for (const [name, buffer] of outputs) {
    if (process.stdout.isTTY) {
      process.stdout.write(
        preview(outputs.size > 1 ? name : undefined, buffer, process.stdout.columns || 80),
      );
      continue;
    }
    if (outputs.size > 1) process.stdout.write(`# ${name}\n`);
    await writeArray(process.stdout, buffer, { format: buffer.shape.length > 2 ? 'json' : 'csv' });
  }
}
