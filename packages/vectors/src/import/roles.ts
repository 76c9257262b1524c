// Which of a file's columns are the id, the vector and the metadata.
import { type Shape, WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import type { TableColumn } from '@warpdock/io';
import type { ImportOptions } from '../api.js';

export type Columns = Readonly<Record<string, TableColumn>>;

export interface Roles {
  readonly id: string | undefined;
  /** One column of lists, or several of numbers. */
  readonly vector: readonly string[];
  readonly metadata: readonly string[];
}

const RANGE = /^(\d+)(-?)(\d*)$/;

const folded = (name: string): string => name.normalize().toLowerCase();

function listOf(names: readonly string[]): string {
  const more = names.length > 8 ? ` and ${names.length - 8} more` : '';
  return names.slice(0, 8).map(describeValue).join(', ') + more;
}

/** Names, numbers from 1 and ranges, as io takes them. An inner object's name stands for its members. */
function pick(file: string, option: string, wanted: unknown, names: readonly string[]): string[] {
  const items = typeof wanted !== 'string' || names.includes(wanted) ? [wanted].flat() : wanted.split(',');
  // An object lists such keys first, so the order of the file's columns is not known.
  const isOrdered = !names.some((name) => /^\d+$/.test(name)) || names.every((name) => /^\d+$/.test(name));
  return items.flatMap((item): string[] => {
    if (typeof item !== 'string')
      throw mismatch('ERR_ARGUMENT', `import ${option}`, 'names of columns', describeValue(item));
    if (names.includes(item)) return [item];
    const text = item.trim();
    const named = names.filter((name) => `${folded(name)}.`.startsWith(`${folded(text)}.`));
    if (named.length > 0 || text === '') return named;
    const [, from, dash, to] = RANGE.exec(text) ?? [];
    const [first, last] = [Number(from), Number(to || (dash ? names.length : from))];
    if (isOrdered && first >= 1 && first <= last && last <= names.length) return names.slice(first - 1, last);
    const known = `The ${names.length} columns are ${listOf(names)}.`;
    throw new WarpdockError(
      'ERR_FILE',
      `${file}: there is no column ${describeValue(text)} for the ${option}. ${known}`,
    );
  });
}

/** `raw` of a wide decimal has one more axis, for the words of each value. */
export const rowShapeOf = ({ raw, type }: TableColumn): Shape =>
  raw.shape.slice(1, type.kind === 'decimal' && type.precision > 18 ? -1 : undefined);

/** Some databases write their integers as decimals. */
function canBeIds(column: TableColumn): boolean {
  const { raw, type, isTime } = column;
  const isWhole = type.kind === 'decimal' ? type.scale === 0 : /int/.test(raw.dtype);
  return type.kind === 'text' || (isWhole && !isTime && rowShapeOf(column).length === 0);
}

export function rolesOf(file: string, columns: Columns, options: ImportOptions): Roles {
  const names = Object.keys(columns);
  const refusal = (message: string): Error => new WarpdockError('ERR_FILE', `${file}: ${message}`);
  const picked = (option: 'id' | 'vector' | 'metadata'): string[] | undefined =>
    options[option] === undefined ? undefined : pick(file, option, options[option], names);
  const holdsNumbers = (name: string, axes: number): boolean => {
    const column = columns[name] as TableColumn;
    return column.type.kind !== 'text' && !column.isTime && rowShapeOf(column).length + 1 === axes;
  };

  const ids = picked('id') ?? names.filter((name) => folded(name) === 'id');
  const [id] = ids;
  if (ids.length > 1) throw refusal(`the ids must be one column, and not ${listOf(ids)}. Name it with --id.`);
  if (id !== undefined && !canBeIds(columns[id] as TableColumn)) {
    const remedy = "In delimited text, give it the dtype 'text', as --dtype NAME=text does.";
    throw refusal(`the ids in ${describeValue(id)} are neither text nor whole numbers. ${remedy}`);
  }

  const metadata = picked('metadata');
  const free = names.filter((name) => name !== id && !metadata?.includes(name));
  const lists = free.filter((name) => holdsNumbers(name, 2));
  const vector =
    picked('vector') ?? (lists.length > 0 ? lists : free.filter((name) => holdsNumbers(name, 1)));
  const isOneList = vector.length === 1 && holdsNumbers(vector[0] as string, 2);
  // A lone column of numbers is more likely a label beside vectors that could not be read.
  const leastNumbers = options.vector === undefined ? 2 : 1;
  if (!isOneList && !(vector.length >= leastNumbers && vector.every((name) => holdsNumbers(name, 1)))) {
    const expected = 'the vectors must be one column of lists, or several columns of numbers';
    throw refusal(`${expected}. Name them with --vector, from among ${listOf(names)}.`);
  }
  const inVector = new Set(vector);
  return { id, vector, metadata: metadata ?? free.filter((name) => !inVector.has(name)) };
}
