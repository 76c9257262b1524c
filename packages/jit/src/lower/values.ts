// What an expression can stand for while a function is being compiled. Only scalars exist when the kernel runs:
// objects and arrays are taken apart, and functions are written out where they are called.
import type { DType } from '@warpdock/core';
import { type Register, TRUE } from '../ir/registers.js';
import type { BuiltIn } from '../numbers/functions.js';
import type { Scalar } from '../numbers/scalar.js';
import type { ParsedFunction } from '../source/source.js';

export type Value = Scalar | BuiltIn | Missing | List | Fields | Row | Closure | Namespace | Unknown;

export interface Missing {
  readonly form: 'undefined' | 'null';
}

export const UNDEFINED: Missing = { form: 'undefined' };

export interface List {
  readonly form: 'list';
  readonly items: readonly Value[];
  readonly present?: Register | undefined;
  /** It is a grid kernel's position, so a pattern must name every axis. */
  readonly isPosition?: boolean;
}

export interface Fields {
  readonly form: 'object';
  readonly fields: ReadonlyMap<string, Value>;
  readonly present?: Register | undefined;
}

/** A buffer of a grid kernel, or what is left of it after some of its indices. */
export interface Row {
  readonly form: 'row';
  readonly input: number;
  readonly dtype: DType;
  /** Of the axes that are left. */
  readonly lengths: readonly Scalar[];
  /** Which of the buffer's rows at this depth it is. */
  readonly offset: Register;
  readonly present?: Register | undefined;
}

export interface Closure extends ParsedFunction {
  readonly form: 'function';
  readonly scope: Scope | undefined;
}

export interface Namespace {
  readonly form: 'namespace';
  readonly name: 'Math';
}

/** When a grid kernel is defined, nothing says yet whether an argument is a number, or how many axes it has. */
export interface Unknown {
  readonly form: 'unknown';
  /** For each parameter, the most indices that it has been given. */
  readonly ranks: number[];
  readonly parameter: number;
  readonly depth: number;
}

export interface Scope {
  readonly parent: Scope | undefined;
  /** A variable that can be assigned to is its slot's key. */
  readonly names: Map<string, Value | { readonly form: 'variable'; readonly key: string }>;
}

export const scopeIn = (parent: Scope | undefined): Scope => ({ parent, names: new Map() });

export function presenceOf(value: Value): Register {
  return ('present' in value && value.present) || TRUE;
}

/** For errors. */
export function describe(value: Value): string {
  switch (value.form) {
    case 'scalar':
    case 'unknown':
      return 'a number';
    case 'list':
      return `an array of ${value.items.length}`;
    case 'object':
      return `an object of { ${[...value.fields.keys()].join(', ')} }`;
    case 'row':
      return `an array with ${value.lengths.length} ${value.lengths.length === 1 ? 'axis' : 'axes'}`;
    case 'function':
    case 'built-in':
      return 'a function';
    case 'namespace':
      return value.name;
    default:
      return value.form;
  }
}
