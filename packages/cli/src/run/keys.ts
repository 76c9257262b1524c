// An input that takes any dtype, such as the keys of groupBy, is read as its column is: as integers, floats, times or text.
import { type Context, WarpdockError } from '@warpdock/core';
import { type Column, type ReadTableOptions, readTable, recode } from '@warpdock/io';
import type { Source } from '../files/source.js';

const NUMBER = /^[\s\d.,+-]+(e[+-]?\d+)?$/i;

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
  if (column.valid && !column.labels && (column.isTime || !hasValues(column)))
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

/** Undefined unless it is one column of text. Numbers with a few mistakes among them aren't text. */
export async function readText(
  context: Context,
  source: Source,
  options: ReadTableOptions,
): Promise<Column | undefined> {
  const column = await readKeys(context, source, options).catch(() => undefined);
  const { labels = [] } = column ?? {};
  const words = labels.filter((label) => !NUMBER.test(label));
  return words.length > labels.length / 2 ? column : undefined;
}

/** Renumbers columns of text, so that a code means the same in all of them, and results come in the order of their labels. */
export function withCommonLabels(columns: readonly Column[]): Column[] {
  const all = columns.flatMap(({ labels = [] }) => labels).sort();
  const labels = all.filter((label, index) => label !== all[index - 1]);
  return columns.map((column) => {
    const recoded = recode(column, { labels });
    column.values.dispose();
    return recoded;
  });
}

/** For a column of text or of times. */
export function textOfKey({ labels }: Column, key: number | bigint): string | null {
  return labels ? (labels[Number(key)] ?? null) : new Date(Number(key)).toJSON();
}
