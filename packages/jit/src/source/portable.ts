// Functions and their `uses` as plain data, which another thread can compile.
import { parseFunction, STAND_INS } from './source.js';
import { DEVICE_FUNCTIONS, type Used, Uses } from './uses.js';

/** A function that jit knows has only a name. One without `uses` has those of the function that lists it. */
interface PortableFunction {
  readonly name: string;
  readonly text?: string;
  readonly uses?: PortableUses | undefined;
}

type Portable =
  Exclude<Used, object> | PortableFunction | readonly Portable[] | ReadonlyMap<string, Portable>;

export interface PortableUses {
  readonly byKey: readonly (readonly [string, Portable])[];
  readonly variables: ReadonlyMap<string, string>;
}

/** The functions that need no source, by their names in a kernel. */
export type Known = ReadonlyMap<string, unknown>;

function mapParts<From, To>(value: From, change: (part: never) => To): To[] | Map<string, To> | undefined {
  if (Array.isArray(value)) return value.map((part) => change(part as never));
  if (value instanceof Map) return new Map([...value].map(([key, part]) => [key, change(part as never)]));
  return undefined;
}

/** `done` has the functions so far, so that each stays one function. */
export function portableOf(
  uses: Uses,
  known: Known,
  done = new Map<unknown, PortableFunction>(),
): PortableUses {
  const convert = (value: Used): Portable => {
    if (typeof value !== 'function') return mapParts(value, convert) ?? (value as Portable);
    const name = [...known].find(([, original]) => original === value)?.[0];
    if (name) return { name };
    const own = DEVICE_FUNCTIONS.get(value);
    const portable = done.get(value) ?? {
      name: value.name,
      text: (own ?? uses.helper('helper', value)).source.text,
      uses: own && portableOf(own.uses, known, done),
    };
    done.set(value, portable);
    return portable;
  };
  return {
    byKey: [...uses.entries()].map(([key, value]) => [key, convert(value)]),
    variables: uses.variables,
  };
}

export function usesFrom(
  { byKey, variables }: PortableUses,
  known: Known,
  done = new Map<unknown, Used>(),
): Uses {
  const restore = (value: Portable): Used => {
    if (typeof value !== 'object') return value;
    const parts = mapParts(value, restore);
    if (parts) return parts;
    const { name, text, uses } = value as PortableFunction;
    if (text === undefined) return known.get(name) as Used;
    const standIn = done.get(value) ?? standInFor(name, text, uses && usesFrom(uses, known, done));
    done.set(value, standIn);
    return standIn;
  };
  return new Uses('uses', Object.fromEntries(byKey), (_, value) => restore(value as Portable), variables);
}

/** jit never calls a function, so anything with its name and its source will do. */
function standInFor(name: string, text: string, uses: Uses | undefined): Used {
  const standIn = Object.defineProperty(() => {}, 'name', { value: name });
  if (uses) DEVICE_FUNCTIONS.set(standIn, { ...parseFunction(name, text), uses, id: '' });
  else STAND_INS.set(standIn, text);
  return standIn;
}
