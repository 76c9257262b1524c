// What the command does differently for a JavaScript function that jit compiles.
import type { ExportedKernel } from '@warpdock/core/extend';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../failure.js';

export function addReduceFlags(command: Command): void {
  command
    .addOption(
      new Option('--reduce <how>', 'reduce the results, without storing them').choices([
        'sum',
        'mean',
        'min',
        'max',
      ]),
    )
    .option('--axis <integer>', 'reduce along this axis only; a negative one counts from the end', parseAxis)
    .option('--keep-dims', 'keep each reduced axis, with the length 1');
}

function parseAxis(text: string): number {
  if (/^-?\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected an integer.');
}

export function withReduction(
  { call }: ExportedKernel,
  { reduce, axis, keepDims }: Record<string, unknown>,
): ExportedKernel['call'] {
  if (typeof reduce !== 'string') {
    if (axis === undefined && keepDims === undefined) return call;
    throw new UsageError(`--${keepDims ? 'keep-dims' : 'axis'} needs --reduce.`);
  }
  const reduction: ExportedKernel['call'] = Reflect.get(call, reduce);
  return (...args) => reduction(...args.slice(0, -1), { ...(args.at(-1) as object), axis, keepDims });
}

/** A lone literal goes in as JavaScript's own value, so that it changes no dtype and a whole number stays exact. */
export function scalarFrom(word: string): number | bigint | boolean | undefined {
  const text = word.trim().toLowerCase();
  if (text.startsWith('[')) return undefined;
  if (text === 'true' || text === 'false') return text === 'true';
  const value = Number(text.replace(/inf(inity)?/, 'Infinity'));
  const isLong =
    /^[+-]?\d+$/.test(text) &&
    !Number.isSafeInteger(value) &&
    value >= -(2 ** 63) &&
    BigInt(text) < 2n ** 64n;
  return isLong ? BigInt(text) : value;
}
