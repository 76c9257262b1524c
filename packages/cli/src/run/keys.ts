// An input that takes any dtype, such as the keys of groupBy, is read as its column is: as integers, floats, times or text.
import { type Context, WarpdockError } from '@warpdock/core';
import { type Column, type ColumnType, type ReadTableOptions, readTable, recode } from '@warpdock/io';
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
  if (column.labels) return column;
  const { raw, type, valid, isTime } = column;
  if (await holdsAllInValues(column)) return { values: column.values, isTime };
  if (raw && isTime && !valid) return { values: raw, type, isTime };
  const problem = valid
    ? 'some of its keys have no value. Give them one with --missing, such as --missing 0'
    : 'float64 would round its keys. Convert them with `warpdock convert --dtype int64`';
  throw new WarpdockError('ERR_FILE', `${label}: ${problem}.`);
}

const ticksPerMillisecond = (type: ColumnType | undefined): number =>
  type?.kind === 'timestamp' ? ({ s: 1, ms: 1, us: 1e3, ns: 1e6 } as const)[type.unit] : 1;

/** `values` has times as whole milliseconds, and makes floats of decimals and of the integers beside a null. */
async function holdsAllInValues(column: Column): Promise<boolean> {
  const { raw, type } = column;
  const ticks = ticksPerMillisecond(type);
  if (raw && ticks > 1) {
    const { elementwise } = await import('@warpdock/jit');
    using finer = elementwise('(time, ticks) => time % ticks !== 0n').sum(raw, BigInt(ticks));
    return Number(await finer.item()) === 0;
  }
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
export function textOfKey({ labels, type }: Column, key: number | bigint): string | null {
  if (labels) return labels[Number(key)] ?? null;
  const ticks = BigInt(ticksPerMillisecond(type));
  if (ticks === 1n) return new Date(Number(key)).toJSON();
  const rest = ((BigInt(key) % ticks) + ticks) % ticks;
  return new Date(Number((BigInt(key) - rest) / ticks))
    .toJSON()
    .replace('Z', `${String(ticks + rest).slice(1)}Z`);
}
