// Each function here says whether control can reach the end of the statement that it compiled.
import type {
  BreakStatement,
  ContinueStatement,
  DoWhileStatement,
  ForStatement,
  Identifier,
  IfStatement,
  ReturnStatement,
  Statement,
  VariableDeclaration,
  WhileStatement,
} from 'acorn';
import type { Block, Code } from '../ir/code.js';
import type { Scalar } from '../numbers/scalar.js';
import { unsupportedSyntax } from '../source/remedies.js';
import type { Context, Frame, Target } from './context.js';
import { compileCondition, compileExpression } from './expressions.js';
import { assign, declareVariable, findLocal } from './names.js';
import { bindPattern } from './patterns.js';
import type { Slot } from './slot.js';
import { type Scope, scopeIn, UNDEFINED, type Value } from './values.js';

type LoopStatement = ForStatement | WhileStatement | DoWhileStatement;

function compileStatements(context: Context, scope: Scope, statements: readonly Statement[]): boolean {
  declareFunctions(context, scope, statements);
  return statements.every((statement) => compileStatement(context, scope, statement));
}

/** They can be called from above their declarations. */
export function declareFunctions(context: Context, scope: Scope, statements: readonly Statement[]): void {
  const { source } = context.frame as Frame;
  for (const node of statements) {
    if (node.type === 'FunctionDeclaration')
      scope.names.set(node.id.name, { form: 'function', node, source, scope });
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
      return compileIf(context, scope, node);
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return compileLoop(context, scope, node, labels);
    case 'LabeledStatement': {
      const all = [...labels, node.label.name];
      if (/^(For|While|DoWhile|Labeled)Statement$/.test(node.body.type))
        return compileStatement(context, scope, node.body, all);
      return withTarget(context, all, undefined, () => compileStatement(context, scopeIn(scope), node.body));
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

/** A `var` is seen only in its block. Outside it the name is unknown, which is an error and never a wrong value. */
function declare(context: Context, scope: Scope, { kind, declarations }: VariableDeclaration): void {
  const outside = (context.frame as Frame).scope?.parent;
  for (const { id, init } of declarations) {
    const bind = (name: Identifier, value: Value): void => {
      if (kind === 'const') scope.names.set(name.name, value);
      else if (kind !== 'var' || !findLocal(scope, name.name, outside))
        declareVariable(context, scope, name, value);
      else if (init) assign(context, scope, name, value);
    };
    const compile = (expression: NonNullable<typeof init>): Value =>
      compileExpression(context, scope, expression);
    bindPattern(context, id, init ? compile(init) : UNDEFINED, { bind, compile });
  }
}

function compileIf(context: Context, scope: Scope, { test, consequent, alternate }: IfStatement): boolean {
  const { builder, flow } = context;
  const condition = compileCondition(context, scope, test);
  const [yes, no]: [Code, Code] = [[], []];
  const assigned = new Set<Slot>();
  const side = (code: Code, bounds: Scalar['whenTrue'], body: Statement | null | undefined): boolean =>
    flow.branch(assigned, () => {
      flow.assume(bounds);
      return !body || builder.into(code, () => compileStatement(context, scopeIn(scope), body));
    });
  const [yesGoesOn, noGoesOn] = [
    side(yes, condition.whenTrue, consequent),
    side(no, condition.whenFalse, alternate),
  ];
  builder.emit({ kind: 'if', condition: condition.register, yes, no });
  flow.forget(assigned);
  if (!yesGoesOn) flow.assume(condition.whenFalse);
  if (!noGoesOn) flow.assume(condition.whenTrue);
  return yesGoesOn || noGoesOn;
}

/** Compiles a statement that `break` can leave. */
function withTarget(
  context: Context,
  labels: readonly string[],
  next: Block | undefined,
  compile: (target: Target) => boolean,
): boolean {
  const { targets } = context.frame as Frame;
  const target: Target = {
    labels,
    end: { kind: 'block', body: [] },
    next,
    isBroken: false,
    isContinued: false,
  };
  targets.push(target);
  const goesOn = context.flow.region(() => context.builder.into(target.end.body, () => compile(target)));
  targets.pop();
  context.builder.emit(target.end);
  return goesOn || target.isBroken;
}

function compileLoop(
  context: Context,
  outer: Scope,
  node: LoopStatement,
  labels: readonly string[],
): boolean {
  const { builder, flow } = context;
  const scope = scopeIn(outer);
  const { init, update } = node.type === 'ForStatement' ? node : { init: undefined, update: undefined };
  // A minifier moves the `var`s before a loop into its head.
  if (init?.type === 'VariableDeclaration') declare(context, init.kind === 'var' ? outer : scope, init);
  else if (init) compileExpression(context, scope, init);

  const next: Block = { kind: 'block', body: [] };
  return withTarget(context, labels, next, (target) => {
    const test = (): void => {
      const condition = node.test ? compileCondition(context, scope, node.test) : undefined;
      if (!condition || condition.constant === true) return;
      builder.emit({
        kind: 'if',
        condition: condition.register,
        yes: [],
        no: [{ kind: 'exit', block: target.end }],
      });
      target.isBroken = true;
      flow.assume(condition.whenTrue);
    };
    repeat(context, node, () => {
      if (node.type !== 'DoWhileStatement') test();
      flow.region(() => builder.into(next.body, () => compileStatement(context, scopeIn(scope), node.body)));
      if (target.isContinued) builder.emit(next);
      else for (const instruction of next.body) builder.emit(instruction);
      if (update) compileExpression(context, scope, update);
      if (node.type === 'DoWhileStatement') test();
    });
    return false;
  });
}

/** At the top of a loop, the variables that it assigns to may hold anything. An earlier pass found which they are. */
function repeat(context: Context, node: LoopStatement, compileRound: () => void): void {
  const { loops } = context.compilation;
  const key = context.keyOf(node);
  const assigned = loops.get(key) ?? new Set<Slot>();
  const expected = assigned.size;
  loops.set(key, assigned);
  context.flow.forget(assigned);
  const body: Code = [];
  context.flow.branch(assigned, () => context.builder.into(body, compileRound));
  context.builder.emit({ kind: 'loop', body });
  if (assigned.size > expected) context.isStale = true;
}

function jump(context: Context, { type, label }: BreakStatement | ContinueStatement): void {
  const { targets } = context.frame as Frame;
  // The parser has refused a jump with no target.
  const target = targets.findLast(({ labels, next }) =>
    label ? labels.includes(label.name) : next,
  ) as Target;
  if (type === 'BreakStatement') target.isBroken = true;
  else target.isContinued = true;
  context.builder.emit({
    kind: 'exit',
    block: type === 'BreakStatement' ? target.end : (target.next as Block),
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
