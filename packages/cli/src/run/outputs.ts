import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Context, DeviceBuffer } from '@warpdock/core';
import type { KernelDeclaration } from '@warpdock/core/extend';
import { type Column, formatOfName, type Progress, writeArray, writeTable } from '@warpdock/io';
import { UsageError, warn } from '../failure.js';
import { checkExtension, holdsTables, type TextFlags, textOptions } from '../files/targets.js';
import { isBuffer } from '../is-buffer.js';
import { withProgress } from '../progress.js';
import { originsOf } from './effects.js';
import { movedTo } from './other-core.js';
import { printJson, printText } from './print.js';

export interface OutputFlags extends TextFlags {
  readonly output?: readonly string[];
  readonly json?: boolean;
}

export type Outputs = ReadonlyMap<string, Column>;

/** Without a name, all the outputs go to the file as one table. */
type Destination = readonly [name: string | undefined, file: string];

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
): Destination[] {
  const names = outputNames(declaration);
  const plan = output.map((word): Destination => {
    const name = names.find((candidate) => word.startsWith(`${candidate}=`));
    if (name) return [name, word.slice(name.length + 1)];
    if (names.length === 1) return [names[0], word];
    // A misspelt name must not become part of a file's.
    if ((word === '-' || holdsTables(word)) && !/^\w+=[^/]*$/.test(word)) return [undefined, word];
    const forms = names.map((candidate) => `-o ${candidate}=FILE`).join(' or ');
    throw new UsageError(
      `${declaration.name} has several outputs. Say which: ${forms}. Or write them as one table, as with -o FILE.csv.`,
    );
  });
  const files = plan.map(([, file]) => file);
  const places = files.map((file) => (file === '-' ? file : placeOf(file)));
  const repeated = files.find((_, index) => places.indexOf(places[index] as string) !== index);
  if (repeated) throw new UsageError(`Two outputs can't both go to ${repeated}.`);
  if (json && files.includes('-')) throw new UsageError("--json and -o - can't share standard output.");
  if (process.stdout.isTTY && plan.some(([name, file]) => name && file === '-'))
    throw new UsageError('-o - writes binary .npy: send it to a pipe or a file.');
  for (const file of files) if (file !== '-') checkExtension(`-o ${file}`, file);
  return plan;
}

/** An output that holds an input's keys gets that input's labels. */
export function collectOutputs(
  context: Context,
  declaration: KernelDeclaration,
  result: unknown,
  inputs: Outputs,
): Outputs {
  const names = outputNames(declaration);
  const named = (isBuffer(result) ? { [names[0] as string]: result } : result) as Record<
    string,
    DeviceBuffer
  >;
  const outputs = new Map<string, Column>();
  for (const name of names) {
    const values = movedTo(context, named[name] as DeviceBuffer);
    const [origin = ''] = originsOf(declaration, name);
    const { labels, isTime, type } = inputs.get(origin) ?? inputs.get(`${origin}[0]`) ?? {};
    // Text is written as a table, which needs an axis.
    const isLone = labels && values.shape.length === 0;
    outputs.set(name, {
      values: isLone ? (values.reshape(1) as DeviceBuffer) : values,
      labels,
      isTime,
      ...(type && !labels && { raw: values, type }),
    });
  }
  return outputs;
}

/** If the command has made floats of a 16-bit image, it writes floats to a PNG with 16 bits too. */
export async function writeOutputs(
  declaration: KernelDeclaration,
  outputs: Outputs,
  plan: readonly Destination[],
  flags: OutputFlags,
  hasDeepImage: boolean,
): Promise<void> {
  const textless = plan.find(([name, file]) => outputs.get(name ?? '')?.labels && !holdsTables(file));
  if (textless)
    throw new UsageError(
      `${textless[0]} is text, which ${textless[1]} can't hold. Write it as .csv, .jsonl or .parquet.`,
    );
  for (const [name, file] of plan) {
    const [label, target] = file === '-' ? ['standard output', process.stdout] : [file, file];
    const write = (onProgress?: Progress): Promise<void> => {
      if (name === undefined)
        return writeTable(target, asTable(declaration, outputs), { onProgress, ...textOptions(flags) });
      const column = outputs.get(name) as Column;
      const isPlain = !column.labels && !(column.isTime && holdsTables(file));
      const isDeep = hasDeepImage && formatOfName(file) === 'png' && column.values.dtype.includes('float');
      return isPlain
        ? writeArray(target, column.values, {
            onProgress,
            onWarning: warn,
            bitDepth: isDeep ? 16 : undefined,
          })
        : writeTable(target, { [name]: column }, { onProgress, ...textOptions(flags) });
    };
    await withProgress('Writing', label, write);
  }
  if (flags.json) await printJson(outputs);
  else if (plan.length === 0) await printText(outputs, flags);
}

/** A count says only how many rows the table has. A single value is a column of one row. */
function asTable({ outputs: declared = {} }: KernelDeclaration, outputs: Outputs): Record<string, Column> {
  const counts = Object.values(declared).map(({ count }) => count);
  const columns = [...outputs].filter(([name]) => !counts.includes(name));
  return Object.fromEntries(
    columns.map(([name, column]) => [
      name,
      column.values.shape.length > 0 ? column : { values: column.values.reshape(1) as DeviceBuffer },
    ]),
  );
}
