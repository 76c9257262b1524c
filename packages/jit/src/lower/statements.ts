// Each function here says whether control can reach the end of the statement that it compiled.
import type {
  DoWhileStatement,
  Expression,
  ForOfStatement,
  ForStatement,
  Identifier,
  ReturnStatement,
  Statement,
  SwitchStatement,
  VariableDeclaration,
  WhileStatement,
} from 'acorn';
import { IMPOSSIBLE } from '../numbers/comparison.js';
import { literal, type Scalar } from '../numbers/scalar.js';
import { unsupportedSyntax } from '../source/remedies.js';
import { choose, conditionOf } from './choices.js';
import type { Context, Frame } from './context.js';
import { assignTo, compileCondition, compileExpression } from './expressions.js';
import { compileLoop } from './loops.js';
import { elementOf, memberOf } from './members.js';
import { assign, declareVariable, findLocal, lookUp } from './names.js';
import { operate } from './operators.js';
import { bindPattern } from './patterns.js';
import type { Slot } from './slot.js';
import { jump, withTarget } from './targets.js';
import { type Scope, scopeIn, UNDEFINED, type Value } from './values.js';

function compileStatements(context: Context, scope: Scope, statements: readonly Statement[]): boolean {
  declareFunctions(context, scope, statements);
  return statements.every((statement) => compileStatement(context, scope, statement));
}

/** They can be called from above their declarations. */
export function declareFunctions(context: Context, scope: Scope, statements: readonly Statement[]): void {
  const { source, uses } = context.frame as Frame;
  for (const node of statements) {
    if (node.type === 'FunctionDeclaration')
      scope.names.set(node.id.name, { form: 'function', node, source, uses, scope });
  }
}

export function compileStatement(
  context: Context,
  scope: Scope,
  node: Statement,
  labels: readonly string[] = [],
): boolean {
  context.enter(node);
  const goesOn = compileByType(context, scope, node, labels);
  context.leave();
  return goesOn;
}

function compileByType(context: Context, scope: Scope, node: Statement, labels: readonly string[]): boolean {
  const nested = (body: Statement | null | undefined): boolean =>
    !body || compileStatement(context, scopeIn(scope), body);
  switch (node.type) {
    case 'EmptyStatement':
    case 'FunctionDeclaration':
      return true;
    case 'ExpressionStatement':
      if (!node.directive) compileExpression(context, scope, node.expression);
      return true;
    case 'VariableDeclaration':
      declare(context, scope, node);
      return true;
    case 'BlockStatement':
      return compileStatements(context, scopeIn(scope), node.body);
    case 'IfStatement':
      return branch(
        context,
        compileCondition(context, scope, node.test),
        () => nested(node.consequent),
        () => nested(node.alternate),
      );
    case 'SwitchStatement':
      return compileSwitch(context, scopeIn(scope), node);
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return compileFor(context, scope, node, labels);
    case 'ForOfStatement':
      return compileForOf(context, scopeIn(scope), node, labels);
    case 'LabeledStatement': {
      const all = [...labels, node.label.name];
      if (/^(For|ForOf|While|DoWhile|Labeled)Statement$/.test(node.body.type))
        return compileStatement(context, scope, node.body, all);
      return withTarget(context, 'label', all, () => nested(node.body));
    }
    case 'BreakStatement':
    case 'ContinueStatement':
      jump(context, node);
      return false;
    case 'ReturnStatement':
      compileReturn(context, scope, node);
      return false;
    default:
      throw context.error(node, unsupportedSyntax(node.type));
  }
}

/**
 * A `var` is seen only in its block. Outside it the name is unknown, which is an error and never a wrong value. `given`
 * is the item of a `for…of`.
 */
function declare(
  context: Context,
  scope: Scope,
  { kind, declarations }: VariableDeclaration,
  given?: Value,
): void {
  const outside = (context.frame as Frame).scope?.parent;
  const compile = (expression: Expression): Value => compileExpression(context, scope, expression);
  for (const { id, init } of declarations) {
    const bind = (name: Identifier, value: Value): void => {
      if (kind === 'const') scope.names.set(name.name, value);
      else if (kind !== 'var' || !findLocal(scope, name.name, outside))
        declareVariable(context, scope, name, value);
      else if (init || given) assign(context, scope, name, value);
    };
    bindPattern(context, id, init ? compile(init) : (given ?? UNDEFINED), { bind, compile });
  }
}

/** A side that a constant rules out isn't compiled, so it may use what exists only for other constants. */
function branch(context: Context, condition: Scalar, ifTrue: () => boolean, ifFalse: () => boolean): boolean {
  if (condition.constant !== undefined) return condition.constant ? ifTrue() : ifFalse();
  // Ranges are right only when the function is compiled for a call.
  if (!context.isExamining && condition.whenFalse === IMPOSSIBLE) return ifTrue();
  if (!context.isExamining && condition.whenTrue === IMPOSSIBLE) return ifFalse();
  const { builder, flow } = context;
  const assigned = new Set<Slot>();
  const goOn: boolean[] = [];
  const side = (bounds: Scalar['whenTrue'], compile: () => boolean) => (): void =>
    flow.branch(assigned, () => {
      flow.assume(bounds);
      goOn.push(compile());
    });
  builder.when(condition.register, side(condition.whenTrue, ifTrue), side(condition.whenFalse, ifFalse));
  flow.forget(assigned);
  if (!goOn[0]) flow.assume(condition.whenFalse);
  if (!goOn[1]) flow.assume(condition.whenTrue);
  return goOn.includes(true);
}

/** First it finds the case to start at. Each case then runs if it is that one or a later one. */
function compileSwitch(context: Context, scope: Scope, { discriminant, cases }: SwitchStatement): boolean {
  const value = compileExpression(context, scope, discriminant);
  const fallback = cases.findIndex(({ test }) => !test);
  const startFrom = (index: number): Value => {
    const clause = cases[index];
    if (!clause) return literal(fallback < 0 ? index : fallback);
    if (!clause.test) return startFrom(index + 1);
    context.enter(clause);
    const isEqual = operate(context, clause, '===', value, compileExpression(context, scope, clause.test));
    const matches = conditionOf(context, isEqual, clause);
    const start = choose(
      context,
      clause,
      matches,
      () => literal(index),
      () => startFrom(index + 1),
    );
    context.leave();
    return start;
  };
  const start = startFrom(0);
  declareFunctions(
    context,
    scope,
    cases.flatMap(({ consequent }) => consequent),
  );
  return withTarget(context, 'switch', [], () =>
    cases.every((clause, index) => {
      const isSure = fallback >= 0 && index === cases.length - 1;
      const runs = isSure ? literal(true) : (operate(context, clause, '<=', start, literal(index)) as Scalar);
      const run = (): boolean =>
        clause.consequent.every((statement) => compileStatement(context, scope, statement));
      return branch(context, runs, run, () => true);
    }),
  );
}

function compileFor(
  context: Context,
  outer: Scope,
  node: ForStatement | WhileStatement | DoWhileStatement,
  labels: readonly string[],
): boolean {
  const scope = scopeIn(outer);
  const { init, update } = node.type === 'ForStatement' ? node : { init: undefined, update: undefined };
  // A minifier moves the `var`s before a loop into its head.
  if (init?.type === 'VariableDeclaration') declare(context, init.kind === 'var' ? outer : scope, init);
  else if (init) compileExpression(context, scope, init);
  return compileLoop(context, {
    node,
    labels,
    isOpenEnded: !update,
    testsLast: node.type === 'DoWhileStatement',
    test: () => (node.test ? compileCondition(context, scope, node.test) : literal(true)),
    body: () => compileStatement(context, scopeIn(scope), node.body),
    update: () => void (update && compileExpression(context, scope, update)),
  });
}

function compileForOf(
  context: Context,
  scope: Scope,
  node: ForOfStatement,
  labels: readonly string[],
): boolean {
  const { left, right, body } = node;
  const array = compileExpression(context, scope, right);
  const length = memberOf(context, array, 'length', right);
  // No name in the source can be this one.
  const counter: Identifier = { type: 'Identifier', name: '#', start: node.start, end: node.start };
  declareVariable(context, scope, counter, literal(0));
  const index = (): Scalar => context.flow.narrow(lookUp(context, scope, counter) as Scalar);
  return compileLoop(context, {
    node,
    labels,
    mustUnroll: array.form === 'list',
    test: () => operate(context, node, '<', index(), length) as Scalar,
    body() {
      const [inner, item] = [scopeIn(scope), elementOf(context, array, index(), right)];
      if (left.type === 'VariableDeclaration') declare(context, inner, left, item);
      else assignTo(context, inner, left, item);
      return compileStatement(context, scopeIn(inner), body);
    },
    update: () => assign(context, scope, counter, operate(context, node, '+', index(), literal(1))),
  });
}

function compileReturn(context: Context, scope: Scope, { argument }: ReturnStatement): void {
  const frame = context.frame as Frame;
  const value = argument ? compileExpression(context, scope, argument) : UNDEFINED;
  context.slotAt(frame.path).store(context, value);
  context.builder.emit({ kind: 'exit', block: frame.body });
  frame.returnsEarly = true;
  frame.returnsValue ||= value.form !== 'undefined';
}
