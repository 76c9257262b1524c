// The type of a kernel's function, as it follows from the declaration.
import type { BufferOf, StreamOptions } from '../api/objects.js';
import type { DType, Scalar } from '../dtype/dtype.js';
import type { InputDeclaration, OptionDeclarations, OutputDeclarations } from './declaration.js';
import type { Named } from './parameter-names.js';
import type { CaseOption, FollowedInput, Out, Result, Settled } from './result-type.js';

/** With inputs that broadcast there is a further signature, for a call that starts with a number. */
export type KernelFunction<
  Dtypes extends readonly DType[],
  Inputs extends readonly InputDeclaration[],
  Options extends OptionDeclarations,
  Outputs extends OutputDeclarations,
> = [Extract<Inputs[number], Broadcast>] extends [never]
  ? Kernel<Dtypes[number], Inputs, Options, Outputs, 'lead'>
  : (TakesDtype<Inputs[number]> extends true
      ? KernelWithDtype<Dtypes[number], Inputs, Options, Outputs>
      : unknown) &
      Kernel<Dtypes[number], Inputs, Options, Outputs, 'skip'> &
      Kernel<Dtypes[number], Inputs, Options, Outputs, 'lead'>;

/** An input that may be a buffer or a number. */
type Broadcast = { kind: 'broadcast' };

type OfAnotherDtype = { dtype: DType } | { dtypes: unknown };

/** As `takesDtype` in kernel/layout.ts. */
type TakesDtype<Input> = [Exclude<Input, OfAnotherDtype | { kind: 'broadcast' | 'scalar' }>] extends [never]
  ? [Exclude<Extract<Input, OfAnotherDtype>, { kind: 'scalar' }>] extends [never]
    ? false
    : true
  : false;

/** A call whose dtype comes from the option `dtype` or from `out`, as in `where(mask, 1, 0, { dtype })`. */
export interface KernelWithDtype<
  Allowed extends DType,
  Inputs extends readonly InputDeclaration[],
  Options extends OptionDeclarations,
  Outputs extends OutputDeclarations,
> {
  // biome-ignore lint/style/useShorthandFunctionType: an alias would be expanded where it is used
  <D extends Allowed, To extends SecondDtypes<Options> = DefaultSecondDtype<Options>>(
    ...args: [
      ...InputValues<Inputs, D, 'follow'>,
      options: CallOptions<Options, Outputs, D, To> & ({ readonly dtype: D } | { readonly out: BufferOf<D> }),
    ]
  ): Result<Inputs, Outputs, D, To>;
}

/** An interface, so that a package's declaration files can name it. */
export interface Kernel<
  Allowed extends DType,
  Inputs extends readonly InputDeclaration[],
  Options extends OptionDeclarations,
  Outputs extends OutputDeclarations,
  Start extends Role,
> {
  /** Loads or compiles what a call with these arguments needs, off the event loop where it can. It runs nothing. */
  prepare<D extends Allowed>(
    ...args: [
      ...InputValues<Inputs, D, Start>,
      ...OptionsArgument<Options, Outputs, D, SecondDtypes<Options>>,
    ]
  ): Promise<void>;
  <
    D extends Allowed,
    To extends SecondDtypes<Options> = DefaultSecondDtype<Options>,
    Seen = undefined,
    Own extends OwnDtypes<Inputs, Outputs> = OwnDtypes<Inputs, Outputs>,
    Case extends Cases<Options, Outputs> = DefaultCase<Options, Outputs>,
  >(
    ...args: Start extends 'skip'
      ? UnlessLeadIsBuffer<
          [...InputValues<Inputs, D, Start>, ...OptionsArgument<Options, Outputs, D, To>],
          Inputs,
          Seen
        >
      : [
          ...InputValues<Inputs, D, Start, FollowedInput<Outputs>, Own>,
          ...OptionsArgument<Options, Settled<Outputs, Own, Case>, D, To, CaseOption<Outputs>, Case>,
        ]
  ): Result<Inputs, Settled<Outputs, Own, Case>, D, To>;
}

export type OwnDtypes<Inputs extends readonly InputDeclaration[], Outputs> = Extract<
  Inputs[number],
  { name: FollowedInput<Outputs>; dtypes: readonly DType[] }
>['dtypes'][number];

export type Cases<Options, Outputs> = Extract<
  Options[CaseOption<Outputs> & keyof Options],
  { values: readonly string[] }
>['values'][number];

type DefaultCase<Options, Outputs> = Options[CaseOption<Outputs> & keyof Options] extends {
  default: infer Default extends Cases<Options, Outputs>;
}
  ? Default
  : Cases<Options, Outputs>;

/**
 * When two signatures both refuse a call, TypeScript's error starts with "No overload matches this call", and
 * hides the reason. It doesn't count a signature of the wrong length, though. So the one for a leading number
 * has no parameters when the call leads with a buffer, and the error for float32 beside float64 names both.
 * The last branch is never taken. It is there for TypeScript to infer `Seen` from.
 */
type UnlessLeadIsBuffer<Args extends unknown[], Inputs, Seen> = [Seen] extends [undefined]
  ? Args
  : [Seen] extends [unknown]
    ? []
    : [...Probes<Inputs, Seen>, options?: never];

/** Infers `Seen` only if the input that could lead is a buffer. */
type Probes<Inputs, Seen> = Inputs extends readonly [infer First, ...infer Rest]
  ? First extends OfAnotherDtype | { kind: 'scalar' }
    ? [never, ...Probes<Rest, Seen>]
    : [{ readonly byteLength: Seen }, ...Probes<Rest, never>]
  : [];

/** One input leads and fixes the dtype. If the others took part, two dtypes would infer as their union. */
type Role = 'skip' | 'lead' | 'follow';

/** The input named `Followed` has the dtype `Own`, so that TypeScript infers it for the output that shares it. */
type InputValues<
  Inputs,
  D extends DType,
  Next extends Role,
  Followed = never,
  Own extends DType = never,
> = Inputs extends readonly [infer First, ...infer Rest]
  ? First extends { dtype: infer Fixed extends DType } | { dtypes: readonly (infer Fixed extends DType)[] }
    ? [
        ...Named<First, First extends { name: Followed } ? BufferOf<Own> : Value<First, Fixed>>,
        ...InputValues<Rest, D, Next, Followed, Own>,
      ]
    : First extends { kind: 'scalar' }
      ? [...Named<First, NoInfer<Scalar<D>>>, ...InputValues<Rest, D, Next, Followed, Own>]
      : Next extends 'skip'
        ? [
            ...Named<First, First extends Broadcast ? NoInfer<Scalar<D>> : never>,
            ...InputValues<Rest, D, 'lead', Followed, Own>,
          ]
        : [
            ...Named<First, Next extends 'lead' ? Lead<First, D> : NoInfer<Value<First, D>>>,
            ...InputValues<Rest, D, 'follow', Followed, Own>,
          ]
  : [];

type Value<Input, D extends DType> = Input extends { kind: 'scalar' }
  ? Scalar<D>
  : Input extends Broadcast
    ? BufferOf<D> | Scalar<D>
    : Lead<Input, D>;

type Lead<Input, D extends DType> = Input extends { kind: 'list' } ? readonly BufferOf<D>[] : BufferOf<D>;

type DtypeOption<Options extends OptionDeclarations> = Extract<Options[keyof Options], { type: 'dtype' }>;

export type SecondDtypes<Options extends OptionDeclarations> = DtypeOption<Options>['values'][number];

type DefaultSecondDtype<Options extends OptionDeclarations> =
  DtypeOption<Options> extends { default: infer Default extends SecondDtypes<Options> }
    ? Default
    : SecondDtypes<Options>;

type RequiredNames<Options> = {
  [Name in keyof Options]: Options[Name] extends
    | { default: unknown }
    | { optional: true }
    | { type: 'buffer' }
    ? never
    : Name;
}[keyof Options];

type OptionValue<Option, D extends DType, To> = Option extends { type: 'integer' | 'number' }
  ? number
  : Option extends { type: 'integers' | 'numbers' }
    ? readonly number[] | (Option extends { acceptsNumber: true } ? number : never)
    : Option extends { type: 'scalar' }
      ? NoInfer<Scalar<D>>
      : Option extends { type: 'uint64' }
        ? number | bigint
        : Option extends { type: 'boolean' }
          ? boolean
          : Option extends { type: 'dtype' }
            ? To
            : Option extends { values: readonly (infer Choice)[] }
              ? Choice
              : NoInfer<BufferOf<Option extends { dtype: infer Fixed extends DType } ? Fixed : D>>;

type CallOptions<Options, Outputs, D extends DType, To, CaseName = never, Case = never> = StreamOptions & {
  readonly [Name in RequiredNames<Options>]: Name extends CaseName ? Case : OptionValue<Options[Name], D, To>;
} & {
  readonly [Name in Exclude<keyof Options, RequiredNames<Options>>]?:
    | (Name extends CaseName ? Case : OptionValue<Options[Name], D, To>)
    | undefined;
} & ([keyof Outputs] extends [never] ? unknown : { readonly out?: NoInfer<Out<Outputs, D, To>> | undefined });

type OptionsArgument<Options, Outputs, D extends DType, To, CaseName = never, Case = never> = [
  RequiredNames<Options>,
] extends [never]
  ? [options?: CallOptions<Options, Outputs, D, To, CaseName, Case>]
  : [options: CallOptions<Options, Outputs, D, To, CaseName, Case>];
