// The helpers and constants that a function may name, by the names that its source really has.
import { describeValue, mismatch } from '@warpdock/core/extend';
import { LIMITS } from './limits.js';
import { type ParsedFunction, parseFunction, textOf } from './source.js';

/** A copy of a value in `uses`, so that changing the original later changes no kernel. */
export type Used =
  | number
  | boolean
  | bigint
  | string
  | ((...args: never) => unknown)
  | readonly Used[]
  | ReadonlyMap<string, Used>;

/** A function with the names that it may use. */
export interface Defined<Value = Used> extends ParsedFunction {
  readonly uses: Uses<Value>;
}

/** What `deviceFunction` has made, each with a hash of its source and its `uses`. */
export const DEVICE_FUNCTIONS = new WeakMap<object, Defined & { readonly id: string }>();

const BIGINTS = /\b\d\w*n\b|Big[IU]|int64/;

export class Uses<Value = Used> {
  readonly #helpers = new Map<unknown, Defined<Value>>();
  readonly #hasFunctions: boolean;
  readonly #byKey = new Map<string, Value>();
  #mentionsBigints: boolean | undefined;

  /** A library whose functions may use other kinds of value gives its own `copy`. */
  constructor(
    subject: string,
    given: unknown = {},
    copy = copyOf as (subject: string, value: unknown) => Value,
    /** The key of each variable that held a value. A minifier or a bundler leaves the variable's name in the source. */
    readonly variables: ReadonlyMap<string, string> = new Map(),
  ) {
    const uses: unknown = typeof given === 'function' ? given() : given;
    if (typeof uses !== 'object' || uses === null || Array.isArray(uses)) {
      throw mismatch(
        'ERR_ARGUMENT',
        `${subject} uses`,
        'an object such as { helper, SCALE }',
        describeValue(uses),
      );
    }
    for (const [key, value] of Object.entries(uses))
      this.#byKey.set(key, copy(`${subject} uses.${key}`, value));
    this.#hasFunctions = [...this.#byKey.values()].some((value) => typeof value === 'function');
    if (typeof given === 'function') this.variables = this.#readVariables(subject, given);
  }

  entries(): Iterable<[string, Value]> {
    return this.#byKey;
  }

  /** False only if a function with this source and these `uses` can't come upon a bigint of its own. */
  mayGiveBigints(source: string, isBuiltIn: (fn: unknown) => boolean): boolean {
    const mentions = (value: unknown): boolean => {
      if (typeof value === 'object')
        return [...(value as Map<string, Used> | Used[]).values()].some(mentions);
      if (typeof value !== 'function') return typeof value === 'bigint' || BIGINTS.test(String(value));
      const own = DEVICE_FUNCTIONS.get(value);
      if (own) return own.uses.mayGiveBigints(own.source.text, isBuiltIn);
      return BIGINTS.test(isBuiltIn(value) ? value.name : textOf(value));
    };
    this.#mentionsBigints ??= mentions(this.#byKey);
    return this.#mentionsBigints || BIGINTS.test(source);
  }

  /** A function knows the variable that it was defined in, so a helper is still found when that is renamed. */
  find(name: string): Value | undefined {
    if (this.variables.has(name)) return this.#byKey.get(this.variables.get(name) as string);
    const keyed = this.#byKey.get(name);
    if (keyed === undefined && !this.#hasFunctions) return undefined;
    const isNamed = (value: Value | undefined): boolean => typeof value === 'function' && value.name === name;
    if (isNamed(keyed)) return keyed;
    const candidates = new Set([...this.#byKey.values()].filter(isNamed));
    if (keyed !== undefined) candidates.add(keyed);
    // With two, a minifier may have given one helper the other's key, and a guess could be wrong in silence.
    return candidates.size === 1 ? [...candidates][0] : undefined;
  }

  /** For `module.name`, which is what an imported name becomes in CommonJS and under some test runners. */
  findExport(name: string): Value | undefined {
    return this.#byKey.get(name);
  }

  /** A function that was found here. It uses the same names, unless it has its own. */
  helper(subject: string, fn: object): Defined<Value> {
    const helper = (DEVICE_FUNCTIONS.get(fn) as Defined<Value> | undefined) ??
      this.#helpers.get(fn) ?? { ...parseFunction(subject, fn), uses: this };
    this.#helpers.set(fn, helper);
    return helper;
  }

  /** Equal for two that give a function the same meaning. */
  fingerprint(): string {
    return JSON.stringify([this.#byKey, this.variables], (_, value: unknown) => {
      if (typeof value === 'function')
        return ['function', value.name, DEVICE_FUNCTIONS.get(value)?.id ?? textOf(value)].join(' ');
      if (typeof value === 'string') return `'${value}`;
      // JSON has no NaN, infinity or -0.
      if (typeof value === 'number') return Object.is(value, -0) ? '-0' : String(value);
      if (typeof value === 'bigint') return `${value}n`;
      return value instanceof Map ? { entries: [...value] } : value;
    });
  }

  /** From the source of `() => ({ cdf: a, SCALE: b })`. */
  #readVariables(subject: string, given: unknown): Map<string, string> {
    const variables = new Map<string, string>();
    const { body } = parseFunction(`${subject} uses`, given).node;
    const last = body.type === 'BlockStatement' ? body.body.at(-1) : body;
    const object = last?.type === 'ReturnStatement' ? last.argument : last;
    for (const property of object?.type === 'ObjectExpression' ? object.properties : []) {
      if (property.type !== 'Property' || property.key.type !== 'Identifier') continue;
      if (property.value.type === 'Identifier' && this.#byKey.has(property.key.name))
        variables.set(property.value.name, property.key.name);
    }
    return variables;
  }
}

function copyOf(
  subject: string,
  value: unknown,
  budget: { left: number } = { left: LIMITS.constants },
): Used {
  if (budget.left-- < 0) {
    const remedy = 'Pass a larger table to a grid kernel, as a buffer.';
    throw mismatch('ERR_COMPILE', subject, `at most ${LIMITS.constants} values`, 'more', remedy);
  }
  if (['number', 'boolean', 'bigint', 'string', 'function'].includes(typeof value)) return value as Used;
  const copy = (part: unknown): Used => copyOf(subject, part, budget);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as Iterable<unknown>, copy);
  if (describeValue(value) === 'an Object') {
    return new Map(Object.entries(value as object).map(([key, part]) => [key, copy(part)]));
  }
  const expected = 'a function, a number, a boolean, a dtype, or an array or object of those';
  throw mismatch('ERR_COMPILE', subject, expected, describeValue(value), 'Pass a buffer as an argument.');
}
