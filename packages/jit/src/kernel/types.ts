// The types of a kernel, which follow from its function.
import type { Context, DeviceBuffer, DType, ShapeLike, StreamOptions } from '@warpdock/core';

/** What a call may pass for a parameter. */
export type Operand = DeviceBuffer | number | bigint | boolean;

/** What a function may return. An element read outside a buffer is undefined to TypeScript. */
export type Result = Element | { readonly [name: string]: Element };
type Element = number | boolean | undefined;

export type ResultDtypes = DType | { readonly [name: string]: DType };

export interface DefineOptions<To extends ResultDtypes | undefined = ResultDtypes | undefined> {
  /**
   * The helpers and constants that the function names. If a minifier will rename them, pass a function that returns
   * this object.
   */
  readonly uses?: object | undefined;
  /** The result's dtype, or that of each named result. */
  readonly to?: To;
  /** For `warpdock list`. By default it is the start of the source. */
  readonly summary?: string | undefined;
}

export interface GridOptions {
  /** By default that of the first buffer, else that of `out`. */
  readonly shape?: ShapeLike | undefined;
  /** Needed only by a call with no buffer at all. */
  readonly context?: Context | undefined;
}

export interface ReduceOptions {
  /** A negative one counts from the end. All of them by default. */
  readonly axis?: number | undefined;
  /** Keeps each reduced axis, with the length 1, so that the result broadcasts against the inputs. */
  readonly keepDims?: boolean | undefined;
}

type Reduction = 'sum' | 'mean' | 'min' | 'max';

/** `Parameters` are those of the function, `R` is what it returns, and `To` is the definition's `to`. */
export interface JitKernel<Parameters extends readonly unknown[], R, To, Options = unknown>
  extends Callable<Parameters, R, To, Options, undefined> {
  readonly sum: Callable<Parameters, R, To, Options & ReduceOptions, 'sum'>;
  readonly mean: Callable<Parameters, R, To, Options & ReduceOptions, 'mean'>;
  readonly min: Callable<Parameters, R, To, Options & ReduceOptions, 'min'>;
  readonly max: Callable<Parameters, R, To, Options & ReduceOptions, 'max'>;
}

export interface Callable<
  Parameters extends readonly unknown[],
  R,
  To,
  Options,
  How extends Reduction | undefined,
> {
  <Args extends Operands<Parameters>>(...args: Args): Outputs<R, To, Args[number], How>;
  <Args extends Operands<Parameters>>(
    ...args: [
      ...Args,
      options: (CallOptions<Outputs<R, To, NoInfer<Args>[number], How>> & Options) | undefined,
    ]
  ): Outputs<R, To, Args[number], How>;
  /** Compiles for these arguments off the event loop, so that the first call with such arguments doesn't wait. */
  prepare(
    ...args: Operands<Parameters> | [...Operands<Parameters>, options: CallOptions<unknown> & Options]
  ): Promise<void>;
}

type Operands<Parameters extends readonly unknown[]> = Extract<
  { [Index in keyof Parameters]: Operand },
  unknown[]
>;

interface CallOptions<Out> extends StreamOptions {
  readonly out?: (Out extends { readonly dtype: DType } ? Out : Partial<Out>) | undefined;
}

type Outputs<R, To, Arg, How> = unknown extends R
  ? Output<number, To, Arg, How>
  : [R] extends [Element]
    ? Output<R, To, Arg, How>
    : {
        readonly [Name in keyof R]: Output<
          R[Name],
          To extends object ? (Name extends keyof To ? To[Name] : undefined) : To,
          Arg,
          How
        >;
      } & Named;

interface Named extends Disposable {
  /** Disposes of the results that the call allocated. */
  dispose(): void;
}

type Output<R, To, Arg, How> = DeviceBuffer<
  Reduced<
    To extends DType
      ? To
      : unknown extends R
        ? Widest<DtypeOf<Arg>>
        : [R] extends [boolean]
          ? 'bool'
          : Widest<DtypeOf<Arg>>,
    How
  >
>;

type DtypeOf<Arg> = Arg extends { readonly dtype: infer D } ? D : never;
type Float = 'float16' | 'bfloat16' | 'float32' | 'float64';

type Widest<D> = DType extends D
  ? Float
  : 'float64' extends D
    ? 'float64'
    : 'float32' extends D
      ? 'float32'
      : 'float16' | 'bfloat16' extends D
        ? 'float32'
        : [Extract<D, Float>] extends [never]
          ? 'float64'
          : Extract<D, Float>;

type Reduced<D extends DType, How> = How extends 'sum' | 'mean'
  ? D extends Float
    ? D extends 'float64'
      ? D
      : 'float32'
    : How extends 'mean'
      ? 'float64'
      : D extends `uint${string}`
        ? 'uint64'
        : 'int64'
  : D;
