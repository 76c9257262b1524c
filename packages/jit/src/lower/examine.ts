// When a kernel is defined, its function is compiled once with stand-ins for the arguments, to find its errors.
import { FLOAT } from '../numbers/kinds.js';
import { type Settings, scalar } from '../numbers/scalar.js';
import { LIMITS } from '../source/limits.js';
import { errorAt } from '../source/source.js';
import type { Definition } from './context.js';
import { compileFunction } from './function.js';
import type { Value } from './values.js';

/** What a kernel takes and gives, whatever its dtypes. */
export interface Outline {
  /** Those that a call passes, so not a grid kernel's position. */
  readonly parameters: readonly string[];
  /** For a grid kernel: how many indices the position is given, and then each parameter. */
  readonly ranks: readonly number[];
  /** Undefined if the function returns one number. */
  readonly outputNames: readonly string[] | undefined;
  /** It has a bigint of its own, whatever its arguments are. */
  readonly hasBigints: boolean;
  /** Pairs of parameters whose elements are compared as they are. */
  readonly compared: readonly (readonly [number, number])[];
}

const PLAIN: Settings = { floatType: 'f64', prefersFloat32: false, keepsIntegers: false, hasBigints: false };

export function examine(definition: Definition, isGrid: boolean): Outline {
  const { source, node } = definition.root;
  const passed = node.params.slice(isGrid ? 1 : 0);
  const parameters = passed.map((parameter, index) => {
    if (index >= LIMITS.parameters) {
      throw errorAt(
        source,
        parameter.start,
        `a kernel has at most ${LIMITS.parameters} parameters. Put constants in \`uses\`.`,
      );
    }
    if (parameter.type === 'Identifier') return parameter.name;
    const remedy =
      !isGrid && parameter.type === 'ArrayPattern'
        ? 'A function of a position is for grid.'
        : 'Each one is a buffer or a number that every call passes.';
    throw errorAt(source, parameter.start, `expected a plain name for this parameter. ${remedy}`);
  });
  const ranks = new Array<number>(parameters.length + 1).fill(0);
  const standIns: Value[] = isGrid
    ? ranks.map((_, parameter) => ({ form: 'unknown', ranks, parameter, depth: 0 }))
    : parameters.map(() => scalar(FLOAT, { type: 'f64' }));
  const { context, results } = compileFunction(definition, PLAIN, () => standIns);
  const [position] = node.params;
  if (isGrid && position?.type === 'ArrayPattern') ranks[0] = position.elements.length;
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
    outputNames: results.has(undefined) ? undefined : ([...results.keys()] as string[]),
  };
}
