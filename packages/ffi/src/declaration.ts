import type { BufferOf, DeviceBuffer, DType, HostArray, StreamOptions } from '@warpdock/core';
import type { CInteger, CType, CWideInteger } from './c-types.js';

/** A number of elements, or the name of the parameter that holds it; or several, to be multiplied; or a function of the integer parameters. */
export type Count =
  number | string | readonly (number | string)[] | ((values: Integers) => number | readonly number[]);

// biome-ignore lint/suspicious/noExplicitAny: as numbers, each would be possibly undefined in a strict project
type Integers = Readonly<Record<string, any>>;

/** The 16-bit floats have no typed array that C could read. Declare their bits as uint16. */
type HostDType = Exclude<DType, 'float16' | 'bfloat16'>;

interface Nullable {
  /** The caller may pass null. */
  readonly nullable?: boolean;
}

interface ArrayParameter extends Nullable {
  readonly name: string;
  readonly access: 'read' | 'write' | 'readwrite';
  /** How many elements the function takes it to have. */
  readonly count: Count;
  /** It may have more than that. */
  readonly atLeast?: boolean;
}

/** A device pointer that the function hands back. */
export interface Allocation {
  readonly dtype: DType;
  /** Also the shape of the buffer. */
  readonly count: Count;
  /** 'core' for cudaMalloc or cuMemAlloc, 'never', or the name of a function that takes the pointer. */
  readonly free: string;
}

/** A kind of object that a library makes, and that only it looks inside. */
export interface HandleType {
  /** Such as 'cufftHandle'. A handle fits only the parameters whose type has the same name. */
  readonly name: string;
  /** A pointer by default. */
  readonly type?: 'pointer' | CInteger;
  /** The name of the function that destroys one, or 'never'. */
  readonly free: string;
}

/** Scopes dispose of it as they do of a buffer. Its destructor runs after the last queued work that uses it. */
export interface Handle<Name extends string = string> extends Disposable {
  readonly type: Name;
  dispose(): void;
}

interface HandleResult {
  readonly handle: HandleType;
}

/** A library's own codes, by number. Any but 0 is an error. */
export interface Status {
  readonly status: Readonly<Record<number, string>>;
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
  // A scalar by its address. What the function writes there is among the results.
  | {
      readonly kind: 'address';
      readonly name: string;
      readonly type: CType;
      readonly access: ArrayParameter['access'];
    }
  | (Nullable & { readonly kind: 'string'; readonly name: string })
  | (Nullable & HandleResult & { readonly kind: 'handle'; readonly name: string })
  | { readonly kind: 'null' }
  | { readonly kind: 'stream'; readonly byAddress?: boolean }
  | { readonly kind: 'context'; readonly byAddress?: boolean }
  // The address of a pointer or a handle, which the function sets.
  | ((Allocation | HandleResult) & { readonly kind: 'out'; readonly name: string });

export interface FunctionDeclaration {
  /** In the order of the C function's. */
  readonly parameters: readonly Parameter[];
  /** 'status' is a cudaError_t or a CUresult, and throws unless it is 0. Nothing by default. */
  readonly returns?: 'void' | 'status' | 'string' | CType | Allocation | HandleResult | Status;
  /** The exported name, where it isn't the declaration's key. */
  readonly symbol?: string;
}

export type Library<Declarations extends Readonly<Record<string, FunctionDeclaration>>> = {
  readonly [Name in keyof Declarations]: ForeignFunction<Declarations[Name]>;
};

/** Takes the parameters that aren't filled in. Gives its one result, or an object of several. */
export type ForeignFunction<Declaration extends FunctionDeclaration> = (
  ...args: [...Arguments<Declaration['parameters']>, options?: StreamOptions]
) => Unwrapped<Results<Declaration>>;

type Arguments<Parameters> = Parameters extends readonly [infer First, ...infer Rest]
  ? [Argument<First>] extends [never]
    ? Arguments<Rest>
    : [Argument<First> | (First extends { nullable: true } ? null : never), ...Arguments<Rest>]
  : [];

type Argument<P> = P extends { kind: 'device'; dtype: infer D extends DType }
  ? BufferOf<D>
  : P extends { kind: 'host'; dtype: infer D extends DType }
    ? HostArray<D>
    : P extends
          | { kind: 'scalar'; type: infer Type }
          | { kind: 'address'; access: 'read' | 'readwrite'; type: infer Type }
      ? Type extends CWideInteger
        ? number | bigint
        : Value<Type>
      : P extends { kind: 'string' }
        ? string
        : P extends { kind: 'handle' }
          ? Value<P>
          : never;

type Value<Type> = Type extends Allocation
  ? DeviceBuffer<Type['dtype']>
  : Type extends HandleResult
    ? Handle<Type['handle']['name']>
    : Type extends { kind: 'address'; type: infer Scalar }
      ? Value<Scalar>
      : Type extends CWideInteger
        ? bigint
        : Type extends 'bool'
          ? boolean
          : Type extends 'string'
            ? string | null
            : number;

type Written =
  { kind: 'out'; name: string } | { kind: 'address'; name: string; access: 'write' | 'readwrite' };

type Results<Declaration extends FunctionDeclaration> = {
  readonly [Out in Extract<Declaration['parameters'][number], Written> as Out['name']]: Value<Out>;
} & (Declaration extends { returns: infer Type extends CType | 'string' | Allocation | HandleResult }
  ? { readonly result: Value<Type> }
  : unknown);

type IsSingle<Names, All = Names> = Names extends unknown ? ([All] extends [Names] ? true : false) : never;

type Unwrapped<All> = [keyof All] extends [never]
  ? undefined
  : IsSingle<keyof All> extends true
    ? All[keyof All]
    : All;
