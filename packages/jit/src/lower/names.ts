// Declaring, reading and assigning to names.
import type { Identifier, Node } from 'acorn';
import { BUILT_INS, builtInFor } from '../numbers/functions.js';
import { isConstant, literal } from '../numbers/scalar.js';
import { unknownName } from '../source/remedies.js';
import { parseFunction } from '../source/source.js';
import type { Used } from '../source/uses.js';
import type { Context } from './context.js';
import { type Scope, UNDEFINED, type Value } from './values.js';

type Binding = ReturnType<Scope['names']['get']>;

/** Looks from `scope` outwards, but not in `end` or beyond. */
export function findLocal(scope: Scope | undefined, name: string, end?: Scope): Binding {
  for (let current = scope; current && current !== end; current = current.parent) {
    if (current.names.has(name)) return current.names.get(name);
  }
  return undefined;
}

export function declareVariable(context: Context, scope: Scope, node: Identifier, value: Value): void {
  scope.names.set(node.name, { form: 'variable', key: context.keyOf(node) });
  assign(context, scope, node, value);
}

export function assign(context: Context, scope: Scope, node: Identifier, value: Value): void {
  const binding = findLocal(scope, node.name);
  if (binding?.form !== 'variable') {
    const problem = binding
      ? 'is a constant. Declare it with let.'
      : 'is not a variable of this function. Declare it with let, and return the result.';
    throw context.error(node, `${node.name} ${problem}`);
  }
  const slot = context.slotAt(binding.key);
  slot.store(context, value);
  context.flow.noteAssignment(slot, value);
}

/** Undefined if nothing has that name. */
export function lookUp(context: Context, scope: Scope, node: Identifier): Value | undefined {
  const binding = findLocal(scope, node.name);
  if (!binding) return lookUpOutside(context, node);
  if (binding.form !== 'variable') return binding;
  const slot = context.slotAt(binding.key);
  const value = context.flow.valueOf(slot) ?? context.load(slot, node);
  context.flow.noteLoad(slot, value);
  return value;
}

function lookUpOutside(context: Context, node: Identifier): Value | undefined {
  const { name } = node;
  const { definition } = context.compilation;
  const used = definition.uses.find(name);
  if (used !== undefined) return valueOfUsed(context, name, used, node);
  if (name === 'undefined') return UNDEFINED;
  if (name === 'Math') return { form: 'namespace', name };
  return (
    BUILT_INS.get(name) ??
    (name === definition.name ? { form: 'function', ...definition.root, scope: undefined } : undefined)
  );
}

/** For `module.name`, where `module` is nothing that the kernel knows. */
export function lookUpExport(context: Context, module: Identifier, name: string): Value {
  const used = context.compilation.definition.uses.findExport(name);
  if (used !== undefined) return valueOfUsed(context, name, used, module);
  if (name === 'erf') return BUILT_INS.get(name) as Value;
  // These are the names that tsc, esbuild, webpack and Vite give to an imported module.
  const isGenerated = /^(exports$|import_|__vi|.*(_\d+|_MODULE_\d+__)$)/.test(module.name);
  throw context.error(module, unknownName(isGenerated ? name : module.name));
}

function valueOfUsed(context: Context, name: string, used: Used, at: Node): Value {
  if (isConstant(used)) return literal(used);
  context.enter(at);
  context.leave();
  if (typeof used === 'function') return builtInFor(used) ?? helper(context, name, used);
  const part = (value: Used): Value => valueOfUsed(context, name, value, at);
  if (!(used instanceof Map)) return { form: 'list', items: (used as readonly Used[]).map(part) };
  return { form: 'object', fields: new Map([...used].map(([key, value]) => [key, part(value)])) };
}

function helper(context: Context, name: string, fn: unknown): Value {
  const { helpers, root } = context.compilation.definition;
  const parsed = helpers.get(fn) ?? parseFunction(`${root.source.subject} helper ${name}`, fn);
  helpers.set(fn, parsed);
  return { form: 'function', ...parsed, scope: undefined };
}
