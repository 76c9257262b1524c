import type {
  AssignmentExpression,
  CallExpression,
  Expression,
  MemberExpression,
  Node,
  Pattern,
  PrivateIdentifier,
  SpreadElement,
  Super,
  UnaryExpression,
  UpdateExpression,
} from 'acorn';
import { toNumber } from '../numbers/arithmetic.js';
import { isBigint } from '../numbers/kinds.js';
import { UNARY_OPERATORS } from '../numbers/operators.js';
import { applyPrimitive, type Primitive } from '../numbers/primitive.js';
import { isConstant, literal, type Scalar } from '../numbers/scalar.js';
import { unknownName, unsupportedOperator, unsupportedSyntax } from '../source/remedies.js';
import { choose, conditionOf, logical } from './choices.js';
import type { Context, Frame } from './context.js';
import { elementOf, memberOf } from './members.js';
import { assign, lookUp, lookUpExport } from './names.js';
import { applyBinary } from './operators.js';
import { bindPattern, nameOf } from './patterns.js';
import { describe, type Scope, UNDEFINED, type Value } from './values.js';

type AnyExpression = Expression | SpreadElement | Super | PrivateIdentifier;

export function compileExpression(context: Context, scope: Scope, node: AnyExpression): Value {
  context.enter(node);
  const value = compileByType(context, scope, node);
  if (value.form === 'scalar' && (isBigint(value.kind) || typeof value.constant === 'bigint'))
    context.hasMetBigint = true;
  context.leave();
  return value;
}

export function compileCondition(context: Context, scope: Scope, node: Expression): Scalar {
  return conditionOf(context, compileExpression(context, scope, node), node);
}

function compileByType(context: Context, scope: Scope, node: AnyExpression): Value {
  const compile = (inner: AnyExpression): Value => compileExpression(context, scope, inner);
  switch (node.type) {
    case 'Literal':
      if (isConstant(node.value)) return literal(node.value);
      if (node.raw === 'null') return { form: 'null' };
      throw context.error(node, unsupportedSyntax(node.type));
    case 'Identifier': {
      const value = lookUp(context, scope, node);
      if (!value) throw context.error(node, unknownName(node.name));
      return value;
    }
    case 'UnaryExpression':
      return compileUnary(context, scope, node);
    case 'BinaryExpression': {
      const left = { value: compile(node.left), node: node.left };
      return applyBinary(context, node, node.operator, left, {
        value: compile(node.right),
        node: node.right,
      });
    }
    case 'LogicalExpression':
      return logical(context, node, node.operator, compile(node.left), () => compile(node.right));
    case 'ConditionalExpression':
      return choose(
        context,
        node,
        compileCondition(context, scope, node.test),
        () => compile(node.consequent),
        () => compile(node.alternate),
      );
    case 'AssignmentExpression':
      return compileAssignment(context, scope, node);
    case 'UpdateExpression':
      return compileUpdate(context, scope, node);
    case 'SequenceExpression':
      return node.expressions.map(compile).at(-1) as Value;
    // Indexing an absent row gives an absent element anyway, so `?.` is the same as `.`.
    case 'ChainExpression':
      return compile(node.expression);
    case 'MemberExpression':
      return compileMember(context, scope, node);
    case 'CallExpression':
      return compileCall(context, scope, node);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return { form: 'function', node, source: (context.frame as Frame).source, scope };
    case 'ArrayExpression':
      return { form: 'list', items: node.elements.map((item) => (item ? compile(item) : UNDEFINED)) };
    case 'ObjectExpression': {
      const entries = node.properties.map((property): [string, Value] => {
        if (property.type !== 'Property') throw context.error(property, unsupportedSyntax(property.type));
        return [nameOf(context, property), compile(property.value)];
      });
      return { form: 'object', fields: new Map(entries) };
    }
    default:
      throw context.error(node, unsupportedSyntax(node.type));
  }
}

function compileUnary(context: Context, scope: Scope, node: UnaryExpression): Value {
  const { operator, argument } = node;
  if (operator === 'typeof' || operator === 'delete')
    throw context.error(node, unsupportedOperator(operator));
  const value = compileExpression(context, scope, argument);
  if (operator === 'void') return UNDEFINED;
  const operand =
    operator === '!' ? conditionOf(context, value, argument) : context.scalarOf(value, argument);
  return applyPrimitive(context, UNARY_OPERATORS[operator] as Primitive, [operand]);
}

function assignTo(context: Context, scope: Scope, target: Pattern, value: Value): Value {
  bindPattern(context, target, value, {
    bind: (name, part) => assign(context, scope, name, part),
    compile: (expression) => compileExpression(context, scope, expression),
  });
  return value;
}

function compileAssignment(context: Context, scope: Scope, node: AssignmentExpression): Value {
  const { left, right } = node;
  const operator = node.operator.slice(0, -1);
  const assignRight = (): Value => assignTo(context, scope, left, compileExpression(context, scope, right));
  if (operator === '' || left.type !== 'Identifier') return assignRight();
  const before = compileExpression(context, scope, left);
  if (['&&', '||', '??'].includes(operator)) return logical(context, node, operator, before, assignRight);
  const operand = { value: compileExpression(context, scope, right), node: right };
  return assignTo(
    context,
    scope,
    left,
    applyBinary(context, node, operator, { value: before, node: left }, operand),
  );
}

function compileUpdate(context: Context, scope: Scope, node: UpdateExpression): Value {
  const { argument } = node;
  const before = context.scalarOf(compileExpression(context, scope, argument), argument);
  const after = applyBinary(
    context,
    node,
    node.operator.slice(1),
    { value: before, node },
    { value: literal(1), node },
  );
  assignTo(context, scope, argument as Pattern, after);
  return node.prefix ? after : toNumber(context, before);
}

function compileMember(
  context: Context,
  scope: Scope,
  { object, property, computed }: MemberExpression,
): Value {
  const name = computed ? property.type === 'Literal' && property.value : 'name' in property && property.name;
  if (typeof name !== 'string') {
    const array = compileExpression(context, scope, object);
    return elementOf(
      context,
      array,
      context.scalarOf(compileExpression(context, scope, property), property),
      object,
    );
  }
  if (object.type === 'Identifier' && !lookUp(context, scope, object))
    return lookUpExport(context, object, name);
  return memberOf(context, compileExpression(context, scope, object), name, property);
}

function compileCall(context: Context, scope: Scope, node: CallExpression): Value {
  const compile = (inner: AnyExpression): Value => compileExpression(context, scope, inner);
  // esbuild, and so tsx, wraps each named function as __name(fn, "name").
  if (node.callee.type === 'Identifier' && node.callee.name === '__name' && node.arguments[0])
    return compile(node.arguments[0]);
  const callee = compile(node.callee);
  if (callee.form === 'function')
    return context.compilation.inline(context, callee, node.arguments.map(compile), node);
  if (callee.form !== 'built-in') {
    throw context.error(
      node,
      `expected a function, got ${describe(callee)}. Give a helper in \`uses\`, and not as an argument.`,
    );
  }
  checkArity(context, node, callee.name, callee.arity, node.arguments.length);
  return callee.call(
    context,
    node.arguments.map((argument) => context.scalarOf(compile(argument), argument)),
  );
}

function checkArity(
  context: Context,
  at: Node,
  name: string,
  arity: number | undefined,
  count: number,
): void {
  if (arity === undefined || arity === count) return;
  throw context.error(at, `${name} takes ${arity} argument${arity === 1 ? '' : 's'}, and got ${count}.`);
}
