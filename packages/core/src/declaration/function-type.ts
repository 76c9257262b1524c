// The type of a kernel's function, as it follows from the declaration.
import type { BufferOf, DeviceBuffer, StreamOptions } from '../api/objects.js';
import type { DType, Scalar } from '../dtype/dtype.js';
import type { InputDeclaration, OptionDeclarations, OutputDeclarations } from './declaration.js';
import type { Named } from './parameter-names.js';

/** With operands there is a further signature, for a call that starts with a number. */
export type KernelFunction<
  Dtypes extends readonly DType[],
  Inputs extends readonly InputDeclaration[],
  Options extends OptionDeclarations,
  Outputs extends OutputDeclarations,
> = [Extract<Inputs[number], { kind: 'operand' }>] extends [never]
  ? Kernel<Dtypes[number], Inputs, Options, Outputs, 'lead'>
  : Kernel<Dtypes[number], Inputs, Options, Outputs, 'skip'> &
      Kernel<Dtypes[number], Inputs, Options, Outputs, 'lead'>;

/** An interface, so that a package's declaration files can name it. */
export interface Kernel<
  Allowed extends DType,
  Inputs extends readonly InputDeclaration[],
  Options extends OptionDeclarations,
  Outputs extends OutputDeclarations,
  Start extends Role,
> {
  // biome-ignore lint/style/useShorthandFunctionType: an alias would be expanded where it is used
  <D extends Allowed, To extends SecondDtypes<Options> = DefaultSecondDtype<Options>, Seen = undefined>(
    ...args: Start extends 'skip'
      ? UnlessLeadIsBuffer<
          [...InputValues<Inputs, D, Start>, ...OptionsArgument<Options, Outputs, D, To>],
          Inputs,
          Seen
        >
      : [...InputValues<Inputs, D, Start>, ...OptionsArgument<Options, Outputs, D, To>]
  ): Result<Inputs, Outputs, D, To>;
}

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
  ? First extends { dtype: DType } | { dtypes: unknown } | { kind: 'scalar' }
    ? [never, ...Probes<Rest, Seen>]
    : [{ readonly byteLength: Seen }, ...Probes<Rest, never>]
  : [];

/** One input leads and fixes the dtype. If the others took part, two dtypes would infer as their union. */
type Role = 'skip' | 'lead' | 'follow';

type InputValues<Inputs, D extends DType, Next extends Role> = Inputs extends readonly [
  infer First,
  ...infer Rest,
]
  ? First extends { dtype: infer Fixed extends DType } | { dtypes: readonly (infer Fixed extends DType)[] }
    ? [...Named<First, Value<First, Fixed>>, ...InputValues<Rest, D, Next>]
    : First extends { kind: 'scalar' }
      ? [...Named<First, NoInfer<Scalar<D>>>, ...InputValues<Rest, D, Next>]
      : Next extends 'skip'
        ? [
            ...Named<First, First extends { kind: 'operand' } ? NoInfer<Scalar<D>> : never>,
            ...InputValues<Rest, D, 'lead'>,
          ]
        : [
            ...Named<First, Next extends 'lead' ? Lead<First, D> : NoInfer<Value<First, D>>>,
            ...InputValues<Rest, D, 'follow'>,
          ]
  : [];

type Value<Input, D extends DType> = Input extends { kind: 'scalar' }
  ? Scalar<D>
  : Input extends { kind: 'operand' }
    ? BufferOf<D> | Scalar<D>
    : Lead<Input, D>;

type Lead<Input, D extends DType> = Input extends { kind: 'list' } ? readonly BufferOf<D>[] : BufferOf<D>;

type DtypeOption<Options extends OptionDeclarations> = Extract<Options[keyof Options], { type: 'dtype' }>;

type SecondDtypes<Options extends OptionDeclarations> = DtypeOption<Options>['values'][number];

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
    ? readonly number[]
    : Option extends { type: 'uint64' }
      ? number | bigint
      : Option extends { type: 'boolean' }
        ? boolean
        : Option extends { type: 'dtype' }
          ? To
          : Option extends { values: readonly (infer Choice)[] }
            ? Choice
            : NoInfer<BufferOf<Option extends { dtype: infer Fixed extends DType } ? Fixed : D>>;

type CallOptions<Options, Outputs, D extends DType, To> = StreamOptions & {
  readonly [Name in RequiredNames<Options>]: OptionValue<Options[Name], D, To>;
} & {
  readonly [Name in Exclude<keyof Options, RequiredNames<Options>>]?:
    | OptionValue<Options[Name], D, To>
    | undefined;
} & ([keyof Outputs] extends [never] ? unknown : { readonly out?: NoInfer<Out<Outputs, D, To>> | undefined });

type OptionsArgument<Options, Outputs, D extends DType, To> = [RequiredNames<Options>] extends [never]
  ? [options?: CallOptions<Options, Outputs, D, To>]
  : [options: CallOptions<Options, Outputs, D, To>];

type OutputDtype<Output, D extends DType, To> = Output extends { dtype: infer Rule }
  ? Rule extends DType
    ? Rule
    : Rule extends { option: string }
      ? To & DType
      : D extends keyof Rule
        ? Rule[D] & DType
        : D
  : Output extends { dtypes: readonly (infer Own extends DType)[] }
    ? Own
    : D;

type IsSingle<Names, All = Names> = Names extends unknown ? ([All] extends [Names] ? true : false) : never;

type Out<Outputs, D extends DType, To> =
  IsSingle<keyof Outputs> extends true
    ? BufferOf<OutputDtype<Outputs[keyof Outputs], D, To>>
    : { readonly [Name in keyof Outputs]?: BufferOf<OutputDtype<Outputs[Name], D, To>> | undefined };

type Result<Inputs extends readonly InputDeclaration[], Outputs, D extends DType, To> = [
  keyof Outputs,
] extends [never]
  ? DeviceBuffer<OutputDtype<Extract<Inputs[number], { kind: 'inout' }>, D, To>>
  : IsSingle<keyof Outputs> extends true
    ? DeviceBuffer<OutputDtype<Outputs[keyof Outputs], D, To>>
    : { readonly [Name in keyof Outputs]: DeviceBuffer<OutputDtype<Outputs[Name], D, To>> } & Disposable & {
          dispose(): void;
        };
