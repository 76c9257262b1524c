// Declaring, reading and assigning to names.
import type { Identifier, Node } from 'acorn';
import { isConstant, literal } from '../numbers/scalar.js';
import { unknownName } from '../source/remedies.js';
import type { Used } from '../source/uses.js';
import type { Context, Frame } from './context.js';
import { EXPORTED, globalFor, globalNamed } from './globals.js';
import type { Scope, Value } from './values.js';

type Binding = ReturnType<Scope['names']['get']>;

/** Looks from `scope` outwards, but not in `end` or beyond. */
export function findLocal(scope: Scope | undefined, name: string, end?: Scope): Binding {
  for (let current = scope; current && current !== end; current = current.parent) {
    if (current.names.has(name)) return current.names.get(name);
  }
  return undefined;
}

export function declareVariable(context: Context, scope: Scope, node: Identifier, value: Value): void {
  const key = context.keyOf(node);
  scope.names.set(node.name, { form: 'variable', key, loopDepth: context.loopDepth });
  store(context, key, value);
}

export function assign(context: Context, scope: Scope, node: Identifier, value: Value): void {
  const binding = findLocal(scope, node.name);
  if (binding?.form !== 'variable') {
    const problem = binding
      ? 'is a constant. Declare it with let.'
      : 'is not a variable of this function. Declare it with let, and return the result.';
    throw context.error(node, `${node.name} ${problem}`);
  }
  if (loopDepthOf(value) > binding.loopDepth) {
    const problem = `${node.name} would keep an array that the loop's next round makes anew, in the same memory.`;
    throw context.error(node, `${problem} Make both arrays before the loop, and swap them: [a, b] = [b, a].`);
  }
  store(context, binding.key, value);
}

function store(context: Context, key: string, value: Value): void {
  const slot = context.slotAt(key);
  slot.store(context, value);
  context.flow.noteAssignment(slot, value);
}

function loopDepthOf(value: Value): number {
  if (value.form === 'row') return value.array.loopDepth;
  const parts =
    value.form === 'list' ? value.items : value.form === 'object' ? [...value.fields.values()] : [];
  return Math.max(0, ...parts.map(loopDepthOf));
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
  const used = (context.frame as Frame).uses.find(name);
  if (used !== undefined) return valueOfUsed(context, name, used, node);
  return (
    globalNamed(name) ??
    (name === definition.name
      ? { form: 'function', ...definition.root, uses: definition.uses, scope: undefined }
      : undefined)
  );
}

/** For `module.name`, where `module` is nothing that the kernel knows. */
export function lookUpExport(context: Context, module: Identifier, name: string): Value {
  const used = (context.frame as Frame).uses.findExport(name);
  if (used !== undefined) return valueOfUsed(context, name, used, module);
  if (EXPORTED.includes(name)) return globalNamed(name) as Value;
  // These are the names that tsc, esbuild, webpack and Vite give to an imported module.
  const isGenerated = /^(exports$|import_|__vi|.*(_\d+|_MODULE_\d+__)$)/.test(module.name);
  throw context.error(module, unknownName(isGenerated ? name : module.name));
}

/** The arrays and objects of `uses`. An unrolled loop may look at one in each of its rounds. */
const TABLES = new WeakMap<object, Value>();

function valueOfUsed(context: Context, name: string, used: Used, at: Node): Value {
  if (isConstant(used)) return literal(used);
  if (typeof used === 'string') return { form: 'text', text: used };
  context.enter(at);
  context.leave();
  if (typeof used === 'function') return globalFor(used) ?? helper(context, name, used);
  const part = (value: Used): Value => valueOfUsed(context, name, value, at);
  const value: Value =
    TABLES.get(used) ??
    (used instanceof Map
      ? { form: 'object', fields: new Map([...used].map(([key, field]) => [key, part(field)])) }
      : { form: 'list', items: (used as readonly Used[]).map(part) });
  TABLES.set(used, value);
  return value;
}

function helper({ compilation, frame }: Context, name: string, fn: object): Value {
  const defined = (frame as Frame).uses.helper(`${compilation.definition.kind} helper ${name}`, fn);
  return { form: 'function', ...defined, scope: undefined };
}
