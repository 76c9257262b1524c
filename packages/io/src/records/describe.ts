// What the columns of some JSON records hold.
import type { FileRecord, RecordColumn, RecordValue } from './types.js';

type Holds = RecordColumn['holds'];

const isNumber = (value: unknown): boolean => typeof value === 'number' || typeof value === 'bigint';

function holdsOf(value: RecordValue): Holds {
  if (value === null) return 'nulls';
  if (typeof value === 'string') return 'text';
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return 'integers';
  if (typeof value !== 'object') return 'numbers';
  return Array.isArray(value) && value.some(isNumber) ? 'vectors' : 'other';
}

/** For a column that has both. Text among numbers is text, as 1776 is among titles. */
function together(a: Holds, b: Holds): Holds {
  if (a === b || a === 'nulls' || b === 'nulls') return a === 'nulls' ? b : a;
  const areAmong = (...kinds: Holds[]): boolean => kinds.includes(a) && kinds.includes(b);
  if (areAmong('integers', 'numbers')) return 'numbers';
  if (areAmong('integers', 'numbers', 'text')) return 'text';
  // One bad vector must not hide that the others are vectors.
  return [a, b].some((holds) => holds === 'vectors' || holds === 'lists') ? 'lists' : 'other';
}

export function holdsByName(records: readonly FileRecord[]): Map<string, Holds> {
  const [found, lengths] = [new Map<string, Holds>(), new Map<string, number>()];
  for (const { fields, values } of records) {
    fields.forEach(({ name }, place) => {
      const value = values[place] as RecordValue;
      let holds = holdsOf(value);
      if (holds === 'vectors') {
        const { length } = value as number[];
        if (!(value as unknown[]).every(isNumber) || length !== (lengths.get(name) ?? length))
          holds = 'lists';
        lengths.set(name, length);
      }
      found.set(name, together(found.get(name) ?? 'nulls', holds));
    });
  }
  return found;
}
