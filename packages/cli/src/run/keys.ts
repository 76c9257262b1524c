// An input that takes any dtype, such as the keys of groupBy, is read as its column is: as integers, floats, times or text.
import { type BufferOf, type Context, WarpdockError } from '@warpdock/core';
import { type Column, type ReadTableOptions, readTable } from '@warpdock/io';
import type { Source } from '../files/source.js';

const CODES_AT_ONCE = 1 << 22;

export async function readKeys(
  context: Context,
  { input, label }: Source,
  options: ReadTableOptions,
): Promise<Column> {
  const { columns, rows } = await readTable(context, input, options);
  const [column = { values: context.empty('int64', rows) }, ...others] = Object.values<Column>(columns);
  if (others.length > 0) {
    const names = Object.keys(columns);
    throw new WarpdockError(
      'ERR_SHAPE',
      `${label}: expected one column, got ${names.length}. Pick one, as in ${JSON.stringify(`${label}:${names[0]}`)}.`,
    );
  }
  if (column.labels) return sortLabels(column.values as BufferOf<'int32'>, column.labels);
  if (column.valid && (column.isTime || !hasValues(column)))
    throw new WarpdockError(
      'ERR_FILE',
      `${label}: some of its keys have no value. Give them one with --missing, such as --missing -1.`,
    );
  return column;
}

/** Beside a null, integers become floats, which can't hold them all. */
function hasValues(column: Column): boolean {
  try {
    return Boolean(column.values);
  } catch (error) {
    if ((error as WarpdockError).code === 'ERR_RANGE') return false;
    throw error;
  }
}

/** Renumbers the codes, so that results come in the order of their labels. */
async function sortLabels(codes: BufferOf<'int32'>, labels: readonly string[]): Promise<Column> {
  const sorted = labels.toSorted();
  const places = new Map(sorted.map((label, place) => [label, place]));
  const newCodes = Int32Array.from(labels, (label) => places.get(label) as number);
  for (let first = 0; first < codes.length; first += CODES_AT_ONCE) {
    const part = codes.subarray(first, first + CODES_AT_ONCE);
    part.write((await part.read()).map((code) => newCodes[code] ?? -1));
  }
  return { values: codes, labels: sorted };
}

/** For a column of text or of times. */
export function textOfKey({ labels }: Column, key: number | bigint): string | null {
  return labels ? (labels[Number(key)] ?? null) : new Date(Number(key)).toJSON();
}
