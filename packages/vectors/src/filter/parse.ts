// Checks a filter as it is written, and copies it into a tree, so that the caller may change it at once.
import { describeValue, mismatch } from '@warpdock/core/extend';
import { isPlainObject, isValidDate } from '../input/json.js';
import { after, MAX_STRING_LENGTH, NULL, rangeOfType, termOf } from './terms.js';

export type Value = string | number | boolean | null | Date;

/** Some value at `path` is one of `values`, or has a term from the first of `bounds` to just before the second. */
export type Test =
  | { readonly path: string; readonly values: readonly Value[] }
  | { readonly path: string; readonly bounds: readonly [string, string] };

export type Condition<Leaf = Test> =
  Leaf | { readonly all: readonly Condition<Leaf>[] } | { readonly not: Condition<Leaf> };

export interface ParsedFilter {
  readonly condition: Condition;
  readonly paths: readonly string[];
  readonly counts: Readonly<Record<keyof typeof LIMITS, number>>;
}

export const LIMITS = { conditions: 128, keys: 32, levels: 16, values: 10_000, characters: 2 ** 19 } as const;

const OPERATORS = '$eq, $ne, $in, $nin, $gt, $gte, $lt, $lte, $exists, $and, $or and $not';
const BEYOND_ALL_TERMS = '\uffff';

const not = (condition: Condition): Condition => ('not' in condition ? condition.not : { not: condition });
const all = (conditions: Condition[]): Condition =>
  conditions.length === 1 ? (conditions[0] as Condition) : { all: conditions };

function wrong(where: string, expected: string, got: unknown, remedy?: string): Error {
  return mismatch('ERR_ARGUMENT', `filter ${where}`.trimEnd(), expected, describeValue(got), remedy);
}

class Parser {
  readonly paths = new Set<string>();
  readonly counts = { conditions: 0, keys: 0, levels: 0, values: 0, characters: 0 };

  /** `path` is that of the keys around this object, if there are any. */
  parseObject(filter: unknown, path: string | undefined): Condition {
    if (!isPlainObject(filter)) throw wrong(path ?? '', 'a plain object', filter);
    this.#count('levels', 1);
    const conditions = Object.keys(filter).map((key) => {
      if (key.startsWith('$')) return this.#parseOperator(key, filter[key], path);
      this.#count('characters', key.length);
      return this.#parseCondition(filter[key], path === undefined ? key : `${path}.${key}`);
    });
    this.counts.levels--;
    if (conditions.length > 0) return all(conditions);
    if (path !== undefined) throw wrong(path, 'a value, operators or inner keys', filter, 'It is empty.');
    this.#count('conditions', 1);
    return all([]);
  }

  #parseCondition(value: unknown, path: string | undefined): Condition {
    return path === undefined || isPlainObject(value)
      ? this.parseObject(value, path)
      : this.#oneOf(path, [value]);
  }

  #parseOperator(operator: string, operand: unknown, path: string | undefined): Condition {
    const where = `${path ?? ''} ${operator}`.trimStart();
    const list = (): unknown[] => {
      if (!Array.isArray(operand)) throw wrong(where, 'an array', operand);
      if (operand.length > LIMITS.values) this.#count('values', operand.length);
      return [...operand];
    };
    const key = (): string => {
      if (path !== undefined) return path;
      throw wrong('', 'a key, $and, $or or $not', operator, `Write { key: { ${operator}: … } }.`);
    };
    switch (operator) {
      case '$and':
      case '$or': {
        const parts = list().map((part) => this.#parseCondition(part, path));
        if (parts.length === 0) this.#count('conditions', 1);
        return operator === '$and' ? all(parts) : not(all(parts.map(not)));
      }
      case '$not':
        return not(this.#parseCondition(operand, path));
      case '$eq':
        return this.#oneOf(key(), [operand]);
      case '$ne':
        return not(this.#oneOf(key(), [operand]));
      case '$in':
        return this.#oneOf(key(), list());
      case '$nin':
        return not(this.#oneOf(key(), list()));
      case '$exists': {
        if (typeof operand !== 'boolean') throw wrong(where, 'true or false', operand);
        const exists = this.#counted({ path: key(), bounds: [NULL, BEYOND_ALL_TERMS] });
        return operand ? exists : not(exists);
      }
      case '$gt':
      case '$gte':
      case '$lt':
      case '$lte': {
        if (operand === null || typeof operand === 'boolean')
          throw wrong(where, 'a number, a string or a Date', operand);
        this.#count('values', 1);
        const term = termOf(this.#checkValue(where, operand));
        const [least, beyond] = rangeOfType(term);
        const edge = operator === '$gt' || operator === '$lte' ? after(term) : term;
        return this.#counted({
          path: key(),
          bounds: operator.startsWith('$g') ? [edge, beyond] : [least, edge],
        });
      }
      default:
        throw wrong(path ?? '', `one of the operators ${OPERATORS}`, operator);
    }
  }

  #oneOf(path: string, values: readonly unknown[]): Test {
    this.#count('values', values.length);
    return this.#counted({ path, values: values.map((value) => this.#checkValue(path, value)) });
  }

  #counted(test: Test): Test {
    this.#count('conditions', 1);
    if (!this.paths.has(test.path)) this.#count('keys', 1);
    this.paths.add(test.path);
    return test;
  }

  #checkValue(where: string, value: unknown): Value {
    if (typeof value === 'string') {
      if (value.length > MAX_STRING_LENGTH) {
        const expected = `a string of at most ${MAX_STRING_LENGTH} characters`;
        throw mismatch('ERR_RANGE', `filter ${where}`, expected, `one of ${value.length}`);
      }
      this.#count('characters', value.length);
      return value;
    }
    if (value === null || typeof value === 'boolean' || (typeof value === 'number' && !Number.isNaN(value)))
      return value;
    if (isValidDate(value)) return new Date(value.getTime());
    const remedy = Array.isArray(value) ? 'Use $in for any of its values, or $and for all of them.' : '';
    throw wrong(where, 'a string, a number, a boolean, null or a Date', value, remedy);
  }

  #count(what: keyof typeof LIMITS, more: number): void {
    this.counts[what] += more;
    if (this.counts[what] > LIMITS[what])
      throw mismatch('ERR_RANGE', 'filter', `at most ${LIMITS[what]} ${what}`, 'more');
  }
}

/** Gives undefined for a filter that asks nothing. */
export function parseFilter(filter: unknown): ParsedFilter | undefined {
  if (filter === undefined) return undefined;
  const parser = new Parser();
  const condition = parser.parseObject(filter, undefined);
  if ('all' in condition && condition.all.length === 0) return undefined;
  return { condition, paths: [...parser.paths], counts: parser.counts };
}
