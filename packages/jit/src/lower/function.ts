// Compiles a whole function, for given arguments.
import type { ErrorCode, WarpdockError } from '@warpdock/core';
import type { Node } from 'acorn';
import type { Code } from '../ir/code.js';
import type { Scalar, Settings } from '../numbers/scalar.js';
import { LIMITS } from '../source/limits.js';
import { inline } from './calls.js';
import { type Compilation, Context, type Definition } from './context.js';
import { describe, type Value } from './values.js';

export interface Compiled {
  readonly context: Context;
  readonly body: Code;
  /** By name. A function that returns one number has the name undefined. */
  readonly results: ReadonlyMap<string | undefined, Scalar>;
}

/** All passes together may compile this many nodes. Ordinary functions take under ten passes. */
const MAX_WORK = 25 * LIMITS.size;
/** A result with these names would hide its own methods, or look like a promise. */
const RESERVED = ['dispose', 'then', '__proto__'];

export function compileFunction(
  definition: Definition,
  settings: Settings,
  argumentsIn: (context: Context) => readonly Value[],
): Compiled {
  const compilation: Compilation = { settings, definition, slots: new Map(), loops: new Map(), inline };
  const { root } = definition;
  for (let work = 0; ; ) {
    const context = new Context(compilation);
    const body: Code = [];
    const value = context.builder.into(body, () =>
      inline(context, { form: 'function', ...root, scope: undefined }, argumentsIn(context), root.node),
    );
    if (!context.isStale) return { context, body, results: resultsOf(context, value) };
    work += context.size;
    if (work > MAX_WORK)
      throw context.error(
        root.node,
        'its variables depend on each other in too long a chain. Split it into several kernels.',
      );
  }
}

function placeOfResult(context: Context): Node {
  const { body } = context.compilation.definition.root.node;
  return (
    (body.type === 'BlockStatement' && body.body.findLast(({ type }) => type === 'ReturnStatement')) || body
  );
}

export function errorAtResult(context: Context, message: string, code: ErrorCode): WarpdockError {
  return context.error(placeOfResult(context), message, code);
}

function resultsOf(context: Context, value: Value): Compiled['results'] {
  const at = placeOfResult(context);
  const numberFrom = (part: Value): Scalar => {
    if (part.form === 'scalar' || part.form === 'unknown' || part.form === 'row')
      return context.scalarOf(part, at);
    const remedy =
      part.form === 'undefined'
        ? 'To return an object from an arrow, wrap it: => ({ a, b }).'
        : 'For several results, return an object such as { low, high }.';
    throw context.error(
      at,
      `the function must return a number or a boolean, and it returns ${describe(part)}. ${remedy}`,
    );
  };
  if (value.form !== 'object') return new Map([[undefined, numberFrom(value)]]);
  const { size } = value.fields;
  if (size === 0 || size > LIMITS.outputs)
    throw context.error(at, `a kernel has from 1 to ${LIMITS.outputs} results, and this has ${size}.`);
  const reserved = RESERVED.find((name) => value.fields.has(name));
  if (reserved) throw context.error(at, `a result can't be named ${reserved}. Choose another name.`);
  return new Map([...value.fields].map(([name, field]) => [name, numberFrom(field)]));
}
