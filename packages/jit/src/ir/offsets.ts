// An access can add a constant to its address for nothing. So neighbours such as a[i - 1] and a[i + 1] can share one
// address, if the constant is first taken out of the offset.
import type { Builder } from './builder.js';
import { type Code, type Compute, flatten, rewrite, variablesOf } from './code.js';
import { isAccess } from './effects.js';
import { constant, isFloat, type Register, type Type } from './registers.js';

/** An integer as a base and a constant. Where the integer has 32 bits, only the low 32 of its parts count. */
export interface Sum {
  /** The base is the sum of these registers, each times a factor of which these are the low 32 bits. */
  readonly terms: readonly (readonly [register: Register, factor: number])[];
  readonly constant: number;
  /** Emits the base. It keeps the order of the operations, so that equal bases are found to be equal. */
  base(builder: Builder): Register;
}

const LARGEST_CONSTANT = 2 ** 20;
const MAX_DEPTH = 8;
const LINEAR = ['add', 'subtract', 'multiply'];
const CONVERSIONS = ['toS32', 'toS64'];

const scaled = ({ terms }: Sum, by: number): Sum['terms'] =>
  terms.map(([register, factor]) => [register, Math.imul(factor, by)]);

/** It is undefined where the result's constant depends on a base. */
function combined(family: string, a: Sum, b: Sum, type: Type): Sum | undefined {
  if (family === 'multiply') {
    const [{ terms, constant: factor }, other] = a.terms.length === 0 ? [a, b] : [b, a];
    if (terms.length > 0) return undefined;
    return {
      terms: scaled(other, factor),
      constant: other.constant * factor,
      base: (builder) => builder.compute('multiply', other.base(builder), constant(type, factor)),
    };
  }
  const [name, sign] = family === 'add' ? (['add', 1] as const) : (['subtract', -1] as const);
  return {
    terms: [...a.terms, ...scaled(b, sign)],
    constant: a.constant + sign * b.constant,
    base:
      b.terms.length === 0
        ? a.base
        : a.terms.length === 0 && sign === 1
          ? b.base
          : (builder) => builder.compute(name, a.base(builder), b.base(builder)),
  };
}

export function splitterOf(code: Code): (integer: Register) => Sum {
  const steps = flatten(code);
  const variables = variablesOf(steps);
  const definitions = new Map<Register, Compute>();
  for (const step of steps) {
    // A variable may have changed by the time of the access.
    if (
      step.kind === 'compute' &&
      !step.operands.some((operand) => variables.has(operand) || isFloat(operand.type))
    )
      definitions.set(step.target, step);
  }

  const split = (register: Register, isNarrow: boolean, depth: number): Sum => {
    const known = Number(register.constant);
    if (Math.abs(known) <= LARGEST_CONSTANT)
      return { terms: [], constant: known, base: () => constant(register.type, 0) };
    const whole: Sum = { terms: [[register, 1]], constant: 0, base: () => register };
    const definition = depth < MAX_DEPTH ? definitions.get(register) : undefined;
    const family = definition?.operation.family ?? '';
    if (!definition || !(LINEAR.includes(family) || (isNarrow && CONVERSIONS.includes(family)))) return whole;
    const [a, b] = definition.operands.map((operand) => split(operand, isNarrow, depth + 1)) as [Sum, Sum?];
    const sum = b
      ? combined(family, a, b, register.type)
      : { ...a, base: (builder: Builder) => builder.convert(a.base(builder), register.type) };
    return sum && sum.constant !== 0 && Math.abs(sum.constant) <= LARGEST_CONSTANT ? sum : whole;
  };
  return (integer) => split(integer, integer.type === 's32', 0);
}

/** Moves the constant part of each offset to its access's displacement, in place. */
export function separateDisplacements(code: Code, builder: Builder): void {
  const split = splitterOf(code);
  rewrite(code, builder, (step) => {
    if (!isAccess(step)) return step;
    const [offset, ...rest] = step.operands;
    const { base, constant: added } = split(offset);
    const displacement = step.displacement + added;
    return { ...step, displacement, operands: [base(builder), ...rest] } as typeof step;
  });
}
