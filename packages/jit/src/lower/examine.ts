// When a kernel is defined, its function is compiled once with stand-ins for the arguments, to find its errors.
import { WarpdockError } from '@warpdock/core';
import { currentRehearsal } from '@warpdock/core/extend';
import { flatten } from '../ir/code.js';
import { mustStay } from '../ir/effects.js';
import type { Lengths } from '../ir/program.js';
import { FLOAT, SMALL } from '../numbers/kinds.js';
import { type Settings, scalar } from '../numbers/scalar.js';
import { LIMITS } from '../source/limits.js';
import { errorAt } from '../source/source.js';
import { examineBarriers } from './barriers.js';
import type { Definition, Purpose } from './context.js';
import { type Compiled, compileFunction } from './function.js';
import { globalFor } from './globals.js';
import { errorAtResult, resultsOf } from './results.js';
import { launchOf, threadParameter } from './thread-parameter.js';
import type { Value } from './values.js';

/** What a kernel takes and gives, whatever its dtypes. */
export interface Outline {
  /** Those that a call passes, so not the position or the thread. */
  readonly parameters: readonly string[];
  /** Unless it is elementwise: how many indices the first parameter is given, and then each of those. */
  readonly ranks: readonly number[];
  /** Undefined if the function returns one number or one array. */
  readonly outputNames: readonly string[] | undefined;
  /** For each output, the length of the last axis that it adds, if it is an array. */
  readonly outputWidths: readonly (number | undefined)[];
  /** It has a bigint of its own, whatever its arguments are. */
  readonly hasBigints: boolean;
  readonly drawsRandom: boolean;
  /** A `kernel` that may take much longer to compile than it took to examine. */
  readonly isLong: boolean;
  /** Pairs of parameters whose elements are compared as they are. */
  readonly compared: readonly (readonly [number, number])[];
}

const UNSEEN = {
  ranks: [],
  outputNames: [],
  outputWidths: [],
  hasBigints: false,
  drawsRandom: false,
  isLong: true,
  compared: [],
};

const PLAIN: Settings = { floatType: 'f64', prefersFloat32: false, keepsIntegers: false, hasBigints: false };

/** Only a `kernel` has a block. */
export function examine(definition: Definition, block: Lengths | undefined): Outline {
  // Its unrolled loops may be most of a `kernel`. Their later rounds rarely show anything new, and its first call compiles them.
  if (
    block &&
    !definition.uses.mayGiveBigints(definition.root.source.text, (fn) => globalFor(fn) !== undefined)
  ) {
    // In a `prepare`, another thread is about to compile it all.
    if (currentRehearsal()) return { ...UNSEEN, parameters: parametersOf(definition) };
    try {
      return outlineOf(definition, block, 'skim');
    } catch (error) {
      // The missing rounds may be the cause.
      if (!(error instanceof WarpdockError)) throw error;
    }
  }
  return outlineOf(definition, block, 'examine');
}

function outlineOf(definition: Definition, block: Lengths | undefined, purpose: Purpose): Outline {
  const parameters = parametersOf(definition);
  const { kind, root } = definition;
  const ranks = new Array<number>(parameters.length + 1).fill(0);
  const standIns: Value[] =
    kind === 'elementwise'
      ? parameters.map(() => scalar(FLOAT, { type: 'f64' }))
      : ranks.map((_, parameter) => ({ form: 'unknown', ranks, parameter, depth: 0 }));
  const launch = block && launchOf(block);
  const compiled = compileFunction(definition, PLAIN, purpose, (context) =>
    launch ? standIns.with(0, threadParameter(context, launch, SMALL)) : standIns,
  );
  const { context } = compiled;
  if (launch) {
    checkHasEffect(compiled);
    examineBarriers(compiled.body, { ...launch, end: context.outermost?.body });
  }
  const results = launch ? new Map() : resultsOf(compiled);
  const [position] = root.node.params;
  if (kind === 'grid' && position?.type === 'ArrayPattern') ranks[0] = position.elements.length;
  const parameterOf = (value: Value): number =>
    value.form === 'unknown'
      ? value.parameter - 1
      : standIns.findIndex(
          (own) => own.form === 'scalar' && value.form === 'scalar' && own.register === value.register,
        );
  return {
    compared: context.compared
      .map(([left, right]) => [parameterOf(left), parameterOf(right)] as const)
      .filter(([left, right]) => left >= 0 && right >= 0 && left !== right),
    parameters,
    ranks,
    hasBigints: context.hasMetBigint,
    drawsRandom: context.generator !== undefined,
    isLong: context.hasSkippedRounds,
    outputNames: results.has(undefined) ? undefined : [...results.keys()],
    outputWidths: [...results.values()].map(({ isArray, items }) => (isArray ? items.length : undefined)),
  };
}

function parametersOf({ kind, root: { source, node } }: Definition): string[] {
  return node.params.slice(kind === 'elementwise' ? 0 : 1).map((parameter, index) => {
    if (index >= LIMITS.parameters) {
      throw errorAt(
        source,
        parameter.start,
        `a kernel has at most ${LIMITS.parameters} parameters. Put constants in \`uses\`.`,
      );
    }
    if (parameter.type === 'Identifier') return parameter.name;
    const remedy =
      kind === 'elementwise' && parameter.type === 'ArrayPattern'
        ? 'A function of a position is for grid.'
        : 'Each one is a buffer or a number that every call passes.';
    throw errorAt(source, parameter.start, `expected a plain name for this parameter. ${remedy}`);
  });
}

function checkHasEffect({ context, body, value }: Compiled): void {
  if (value.form === 'undefined' || context.writesUnknown || flatten(body).some(mustStay)) return;
  throw errorAtResult(
    context,
    'a `kernel` has no result. Assign this to an element of a buffer, or use grid.',
  );
}
