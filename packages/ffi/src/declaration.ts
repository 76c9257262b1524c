import type { BufferOf, DeviceBuffer, DType, HostArray, StreamOptions } from '@warpdock/core';
import type { CInteger, CType, CWideInteger } from './c-types.js';

/** A number of elements, or the name of the parameter that holds it; or several, to be multiplied. */
export type Count = number | string | readonly (number | string)[];

/** The 16-bit floats have no typed array that C could read. Declare their bits as uint16. */
type HostDType = Exclude<DType, 'float16' | 'bfloat16'>;

interface ArrayParameter {
  readonly name: string;
  readonly access: 'read' | 'write' | 'readwrite';
  /** Exactly how many elements the function takes it to have. */
  readonly count: Count;
}

/** A device pointer that the function hands back. */
export interface Allocation {
  readonly dtype: DType;
  /** Also the shape of the buffer. */
  readonly count: Count;
  /** 'core' for cudaMalloc or cuMemAlloc, 'never', or the name of a function that takes the pointer. */
  readonly free: string;
}

export type Parameter =
  | (ArrayParameter & { readonly kind: 'device'; readonly dtype: DType })
  | (ArrayParameter & { readonly kind: 'host'; readonly dtype: HostDType })
  | { readonly kind: 'scalar'; readonly name: string; readonly type: CType }
  // Filled in from the array parameter that it names.
  | {
      readonly kind: 'length';
      readonly name: string;
      readonly type: CInteger;
      readonly of: string;
      readonly unit?: 'elements' | 'bytes';
    }
  | { readonly kind: 'stream' }
  | { readonly kind: 'context' }
  // The address of a pointer, which the function sets.
  | (Allocation & { readonly kind: 'out'; readonly name: string });

export interface FunctionDeclaration {
  /** In the order of the C function's. */
  readonly parameters: readonly Parameter[];
  /** 'status' is a cudaError_t or a CUresult, and throws unless it is 0. Nothing by default. */
  readonly returns?: 'void' | 'status' | CType | Allocation;
  /** The exported name, where it isn't the declaration's key. */
  readonly symbol?: string;
}

export type Library<Declarations extends Readonly<Record<string, FunctionDeclaration>>> = {
  readonly [Name in keyof Declarations]: ForeignFunction<Declarations[Name]>;
};

/** Takes the device, host and scalar parameters. Gives its one result, or an object of several. */
export type ForeignFunction<Declaration extends FunctionDeclaration> = (
  ...args: [...Arguments<Declaration['parameters']>, options?: StreamOptions]
) => Unwrapped<Results<Declaration>>;

type Arguments<Parameters> = Parameters extends readonly [infer First, ...infer Rest]
  ? First extends { kind: 'device'; dtype: infer D extends DType }
    ? [BufferOf<D>, ...Arguments<Rest>]
    : First extends { kind: 'host'; dtype: infer D extends DType }
      ? [HostArray<D>, ...Arguments<Rest>]
      : First extends { kind: 'scalar'; type: infer Type }
        ? [Type extends CWideInteger ? number | bigint : Value<Type>, ...Arguments<Rest>]
        : Arguments<Rest>
  : [];

type Value<Type> = Type extends Allocation
  ? DeviceBuffer<Type['dtype']>
  : Type extends CWideInteger
    ? bigint
    : Type extends 'bool'
      ? boolean
      : number;

type Results<Declaration extends FunctionDeclaration> = {
  readonly [Out in Extract<Declaration['parameters'][number], { kind: 'out' }> as Out['name']]: Value<Out>;
} & (Declaration extends { returns: infer Type extends CType | Allocation }
  ? { readonly result: Value<Type> }
  : unknown);

type IsSingle<Names, All = Names> = Names extends unknown ? ([All] extends [Names] ? true : false) : never;

type Unwrapped<All> = [keyof All] extends [never]
  ? undefined
  : IsSingle<keyof All> extends true
    ? All[keyof All]
    : All;
