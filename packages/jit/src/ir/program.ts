// A function compiled for the dtypes of one call, before a back end has seen it.
import type { DType } from '@warpdock/core';
import type { Code } from './code.js';
import type { Register, Type } from './registers.js';

export interface Program {
  /** The call's arguments, then the length of each axis of each `array`, and then the numbers from the host. */
  readonly inputs: readonly Input[];
  /** Computes those last numbers from the call's arguments. It is undefined if there are none. */
  readonly hostValues: ((args: readonly unknown[]) => readonly (number | boolean)[]) | undefined;
  /** The element's position, with one register for each axis. Only a grid kernel has them. */
  readonly position: readonly Register[];
  readonly body: Code;
  readonly reducer: Reducer | undefined;
  readonly outputs: readonly Output[];
  /** The type of offsets and positions. 32 bits are quicker, where every buffer is small enough. */
  readonly indexType: 's32' | 's64';
}

export interface Input {
  /**
   * - `element` is a buffer that is broadcast. The back end loads its element into the register.
   * - `array` is a buffer that the body reads for itself.
   * - `number` is the same for all elements.
   */
  readonly role: 'element' | 'array' | 'number';
  readonly dtype: DType;
  readonly register: Register;
}

export interface Output {
  readonly dtype: DType;
  /** Holds what to store, after the body or after the reducer's `finish`. */
  readonly register: Register;
}

/** The steps of a reduction. All but `finish` assign to `state`. */
export interface Reducer {
  readonly state: readonly Register[];
  readonly start: Code;
  /** Takes in the body's results, which are in `elements`. */
  readonly add: Code;
  readonly elements: readonly Register[];
  /** Takes in a second state, which is in `other`. */
  readonly merge: Code;
  readonly other: readonly Register[];
  /** Sets the outputs' registers. The number of elements is in `count`. */
  readonly finish: Code;
  readonly count: Register;
}

/** The type of the register that holds a dtype's bits. Narrower elements are extended to 32 bits. */
export function storageTypeOf(dtype: DType): Type {
  return STORAGE_TYPES[dtype] ?? 's32';
}

const STORAGE_TYPES: { readonly [D in DType]?: Type } = {
  int64: 's64',
  uint64: 'u64',
  float32: 'f32',
  float64: 'f64',
};

/** Whether a narrow element is extended with its sign. */
export const isSigned = (dtype: DType): boolean => dtype.startsWith('int');
