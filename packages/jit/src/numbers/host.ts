// Values that depend only on a call's number arguments. The host computes them once for each call, in float64, so the
// device needs no float64 for them.
import type { DType } from '@warpdock/core';
import { type Input, storageTypeOf } from '../ir/program.js';
import type { Register } from '../ir/registers.js';

export type HostValue = number | boolean;
/** Computes one value from those before it, or from the call's arguments. */
type Step = (earlier: readonly HostValue[], args: readonly unknown[]) => HostValue;

/** Each step may become two parameters, and a launch has room for only so many. The device computes the rest. */
const MAX_STEPS = 96;

export class Host {
  readonly #steps: Step[] = [];
  readonly #parameters: (Input & { readonly step: number })[] = [];

  /** Gives the step's number, or undefined if there are too many. */
  add(step: Step): number | undefined {
    return this.#steps.length < MAX_STEPS ? this.#steps.push(step) - 1 : undefined;
  }

  /** A register that holds the step's value on the device. */
  parameter(step: number, dtype: DType): Register {
    const register = { type: storageTypeOf(dtype) };
    this.#parameters.push({ role: 'number', dtype, register, step });
    return register;
  }

  /** The parameters that the finished code uses, and a function that gives their values for a call. */
  finish(used: ReadonlySet<Register>): { inputs: Input[]; valuesFor(args: readonly unknown[]): HostValue[] } {
    const inputs = this.#parameters.filter(({ register }) => used.has(register));
    const steps = this.#steps.slice(0, 1 + Math.max(-1, ...inputs.map(({ step }) => step)));
    const valuesFor = (args: readonly unknown[]): HostValue[] => {
      const values: HostValue[] = [];
      for (const step of steps) values.push(step(values, args));
      return inputs.map(({ step }) => values[step] as HostValue);
    };
    return { inputs, valuesFor };
  }
}
