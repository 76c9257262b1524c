import { mismatch } from '@warpdock/core/extend';
import { badFile, quote } from '../errors.js';
import { badOption, type ReadArrayOptions } from '../options.js';

/** The positions, from 0, of the columns that the user picked. */
export function pickColumns(
  file: string,
  wanted: ReadArrayOptions['columns'],
  names: readonly string[],
  width: number,
): number[] {
  const items = typeof wanted !== 'string' ? wanted : names.includes(wanted) ? [wanted] : wanted.split(',');
  if (!Array.isArray(items) || items.length === 0)
    throw badOption('columns', 'names, numbers or ranges', wanted);
  return items.flatMap((item: unknown) => {
    const text = String(item).trim();
    const named = typeof item === 'string' ? positionOfName(file, text, names) : undefined;
    if (named !== undefined) return [named];
    const [, from, dash, to] = /^(\d+)(-?)(\d*)$/.exec(text) ?? [];
    if (from === undefined) throw badFile(file, `there is no column ${quote(text)}. ${describeNames(names)}`);
    const [first, last] = [Number(from), Number(to || (dash ? width : from))];
    if (first >= 1 && first <= last && last <= width)
      return Array.from({ length: last - first + 1 }, (_, step) => first - 1 + step);
    throw mismatch('ERR_RANGE', file, `columns from 1 to ${width}`, text);
  });
}

function positionOfName(file: string, name: string, names: readonly string[]): number | undefined {
  for (const fold of [(text: string) => text, (text: string) => text.normalize().toLowerCase()]) {
    const matches = [...names.keys()].filter((position) => fold(names[position] as string) === fold(name));
    if (matches.length === 1) return matches[0];
    if (matches.length > 1) {
      const numbers = matches.map((position) => position + 1).join(' and ');
      throw badFile(file, `columns ${numbers} are all named ${quote(name)}. Pick one by its number.`);
    }
  }
  return undefined;
}

function describeNames(names: readonly string[]): string {
  if (names.length === 0) return 'No header was found: pick columns by number, or pass --header.';
  return `The header has ${names.slice(0, 8).map(quote).join(', ')}${names.length > 8 ? ', …' : ''}.`;
}

/** By its name where it has one. */
export function describeColumn(position: number, names: readonly string[]): string {
  const name = names[position];
  if (!name) return `column ${position + 1}`;
  return `column ${/^[\p{L}_][\p{L}\d_]{0,30}$/u.test(name) ? name : quote(name)} (${position + 1})`;
}
