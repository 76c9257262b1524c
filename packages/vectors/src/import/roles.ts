// Which of a file's columns are the id, the vector and the metadata.
import { WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import type { RecordColumn } from '@warpdock/io';
import type { ImportOptions } from '../api.js';

export interface Roles {
  readonly id: string | undefined;
  /** One column of lists, or several of numbers. */
  readonly vector: readonly string[];
  readonly isOneList: boolean;
  /** The columns of single numbers. */
  readonly numbers: ReadonlySet<string>;
  /** It also judges the names that only later rows have. */
  isMetadata(name: string): boolean;
}

export const NOT_IDS =
  "neither text nor whole numbers. In a text file, give the column the dtype 'text', as --dtype NAME=text does.";

const RANGE = /^(\d+)(-?)(\d*)$/;

const folded = (name: string): string => name.normalize().toLowerCase();

function listOf(names: readonly string[]): string {
  const more = names.length > 8 ? ` and ${names.length - 8} more` : '';
  return names.slice(0, 8).map(describeValue).join(', ') + more;
}

const itemsOf = (wanted: unknown, names: readonly string[]): unknown[] =>
  typeof wanted !== 'string' || names.includes(wanted) ? [wanted].flat() : wanted.split(',');

/** Names, numbers from 1 and ranges, as io takes them. An inner object's name stands for its members. */
function pick(file: string, option: string, wanted: unknown, names: readonly string[]): string[] {
  return itemsOf(wanted, names).flatMap((item): string[] => {
    if (typeof item !== 'string')
      throw mismatch('ERR_ARGUMENT', `import ${option}`, 'names of columns', describeValue(item));
    if (names.includes(item)) return [item];
    const text = item.trim();
    const named = names.filter((name) => `${folded(name)}.`.startsWith(`${folded(text)}.`));
    if (named.length > 0 || text === '') return named;
    const [, from, dash, to] = RANGE.exec(text) ?? [];
    const [first, last] = [Number(from), Number(to || (dash ? names.length : from))];
    if (first >= 1 && first <= last && last <= names.length) return names.slice(first - 1, last);
    const known = `The ${names.length} columns are ${listOf(names)}.`;
    throw new WarpdockError(
      'ERR_FILE',
      `${file}: there is no column ${describeValue(text)} for the ${option}. ${known}`,
    );
  });
}

/** An inner object's name also stands for the members that only later records have. */
function pickerOf(file: string, wanted: unknown, names: readonly string[]): (name: string) => boolean {
  const picked = new Set(pick(file, 'metadata', wanted, names));
  const starts = (itemsOf(wanted, names) as string[]).map((item) => `${folded(item.trim())}.`);
  return (name) => picked.has(name) || starts.some((start) => folded(name).startsWith(start));
}

const holdsAny = (column: RecordColumn | undefined, ...kinds: RecordColumn['holds'][]): boolean =>
  column !== undefined && kinds.includes(column.holds);

/** `columns` are those of the file's first rows. */
export function rolesOf(file: string, columns: readonly RecordColumn[], options: ImportOptions): Roles {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const names = [...byName.keys()];
  const refusal = (message: string): Error => new WarpdockError('ERR_FILE', `${file}: ${message}`);
  const picked = (option: 'id' | 'vector' | 'metadata'): string[] | undefined =>
    options[option] === undefined ? undefined : pick(file, option, options[option], names);
  const holdsNumbers = (name: string): boolean => holdsAny(byName.get(name), 'integers', 'numbers');

  const ids = picked('id') ?? names.filter((name) => folded(name) === 'id');
  const [id] = ids;
  if (ids.length > 1) throw refusal(`the ids must be one column, and not ${listOf(ids)}. Name it with --id.`);
  if (id !== undefined && !holdsAny(byName.get(id), 'text', 'integers', 'nulls'))
    throw refusal(`the ids in ${describeValue(id)} are ${NOT_IDS}`);

  const metadata = options.metadata === undefined ? undefined : pickerOf(file, options.metadata, names);
  const free = names.filter((name) => name !== id && !metadata?.(name));
  // The members of `metadata` are the vector only if nothing else could be.
  const outer = free.filter((name) => !name.startsWith('metadata.'));
  const candidates = [outer, free].flatMap((some) => [
    some.filter((name) => holdsAny(byName.get(name), 'vectors')),
    // These are likely vectors of which one is wrong, so the numbers beside them must not take their place.
    some.filter((name) => holdsAny(byName.get(name), 'lists')),
    some.filter(holdsNumbers),
  ]);
  const isOneList = (some: readonly string[]): boolean =>
    some.length === 1 && holdsAny(byName.get(some[0] as string), 'vectors', 'lists');
  // A lone column of numbers is more likely a label beside vectors that could not be read.
  const isLoneNumber = (some: readonly string[]): boolean => some.length === 1 && !isOneList(some);
  const vector = picked('vector') ?? candidates.find((some) => some.length > 0 && !isLoneNumber(some)) ?? [];
  if (!isOneList(vector) && !(vector.length > 0 && vector.every(holdsNumbers))) {
    const expected = 'the vectors must be one column of lists, or several columns of numbers';
    throw refusal(`${expected}. Name them with --vector, from among ${listOf(names)}.`);
  }
  const inVector = new Set(vector);
  return {
    id,
    vector,
    isOneList: isOneList(vector),
    numbers: new Set(names.filter(holdsNumbers)),
    isMetadata: metadata ?? ((name) => name !== id && !inVector.has(name)),
  };
}

/** For delimited text, whose ids must stay as they are spelled, and whose vectors are worth parsing in bulk. */
export function cellRolesOf(
  file: string,
  columns: readonly RecordColumn[],
  options: ImportOptions,
): { text: string[]; numbers: readonly string[] } {
  try {
    const { id, vector } = rolesOf(file, columns, options);
    return { text: id === undefined ? [] : [id], numbers: vector };
  } catch (error) {
    // Folders and other files may have the columns that this one lacks. If not, the first rows are refused.
    if (!(error instanceof WarpdockError)) throw error;
    const isId = (name: string): boolean => folded(name) === folded(String(options.id ?? 'id'));
    return { text: columns.map(({ name }) => name).filter(isId), numbers: [] };
  }
}
