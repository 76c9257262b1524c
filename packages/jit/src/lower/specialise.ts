// From a function and the types of one call to a program.
import type { DType } from '@warpdock/core';
import type { Code } from '../ir/code.js';
import { type Input, type Output, type Program, type Reducer, storageTypeOf } from '../ir/program.js';
import { constant, type Register } from '../ir/registers.js';
import { shareRepeats } from '../ir/repeats.js';
import { removeUnused } from '../ir/unused.js';
import { FLOAT, integer, type Kind, SAFE, SMALL } from '../numbers/kinds.js';
import { accumulatorFor, type Reduction } from '../numbers/reducers.js';
import { type Scalar, scalar } from '../numbers/scalar.js';
import { fromStorage, isFloatDtype, toStorage } from '../numbers/storage.js';
import type { Context, Definition } from './context.js';
import { type Compiled, compileFunction } from './function.js';
import { read } from './members.js';
import type { Row, Value } from './values.js';

/** All that the code depends on about an argument that isn't a buffer. */
export type NumberClass = 'boolean' | 'small' | 'whole' | 'fraction' | 'int64' | 'uint64';

/** The `to` option. */
export type ResultDtypes = DType | Readonly<Record<string, DType>> | undefined;

export interface Signature {
  readonly args: readonly (NumberClass | { readonly dtype: DType; readonly rank: number })[];
  /** The result's rank, for a grid kernel. It is undefined for an elementwise one. */
  readonly gridRank: number | undefined;
  /** Some buffer has SMALL elements or more. */
  readonly isLarge: boolean;
  readonly reduction: Reduction | undefined;
}

/** No device has this many bytes. */
const LONGEST = 2n ** 44n;

const NUMBER_DTYPES = {
  boolean: 'bool',
  small: 'int32',
  whole: 'int64',
  int64: 'int64',
  uint64: 'uint64',
} as const;
const NUMBER_KINDS: { readonly [Class in NumberClass]?: Kind } = {
  small: integer(-BigInt(SMALL), BigInt(SMALL)),
  whole: SAFE,
};

export function specialise(definition: Definition, to: ResultDtypes, signature: Signature): Program {
  const { args, gridRank, isLarge, reduction } = signature;
  const widest = widestFloat(args.flatMap((arg) => (typeof arg === 'object' ? arg.dtype : [])));
  const floatDtype = widest === 'float64' ? widest : 'float32';
  const indexType = isLarge ? 's64' : 's32';
  const indexKind = integer(0n, isLarge ? LONGEST : BigInt(SMALL - 1));

  const inputOf = (role: Input['role'], dtype: DType): Input => ({
    role,
    dtype,
    register: { type: storageTypeOf(dtype) },
  });
  const inputs = args.map((arg) => {
    if (typeof arg === 'object') return inputOf(gridRank === undefined ? 'element' : 'array', arg.dtype);
    return inputOf('number', arg === 'fraction' ? floatDtype : NUMBER_DTYPES[arg]);
  });
  const lengths = args.map((arg) =>
    Array.from({ length: typeof arg === 'object' && gridRank !== undefined ? arg.rank : 0 }, () =>
      inputOf('number', isLarge ? 'int64' : 'int32'),
    ),
  );
  const position = Array.from({ length: gridRank ?? 0 }, (): Register => ({ type: indexType }));

  const argumentAt = (context: Context, { role, dtype, register }: Input, input: number): Value => {
    if (role !== 'array') {
      const value = fromStorage(context, dtype, register);
      return role === 'number'
        ? { ...value, kind: NUMBER_KINDS[args[input] as NumberClass] ?? value.kind }
        : value;
    }
    const axes = (lengths[input] as Input[]).map((length) => scalar(indexKind, length.register));
    const row: Row = { form: 'row', input, dtype, lengths: axes, offset: constant(indexType, 0) };
    return axes.length > 0 ? row : read(context, row);
  };
  const settings = {
    floatType: storageTypeOf(floatDtype) as 'f32' | 'f64',
    keepsIntegers: (typeof to === 'object' ? Object.values(to) : [to]).some((dtype) =>
      dtype?.endsWith('int64'),
    ),
  };
  const compiled = compileFunction(definition, settings, (context) => {
    const values = inputs.map((input, index) => argumentAt(context, input, index));
    if (gridRank === undefined) return values;
    return [
      { form: 'list', isPosition: true, items: position.map((register) => scalar(indexKind, register)) },
      ...values,
    ];
  });

  const results = [...compiled.results].map(([name, value]): Result => {
    const chosen =
      typeof to === 'object' ? (Object.hasOwn(to, name as string) ? to[name as string] : undefined) : to;
    return {
      value,
      dtype: chosen ?? (value.kind.name === 'boolean' ? 'bool' : widest),
      isChosen: chosen !== undefined,
    };
  });
  const ending = reduction ? reduced(compiled, results, reduction, indexType) : stored(compiled, results);
  return { inputs: [...inputs, ...lengths.flat()], position, body: compiled.body, indexType, ...ending };
}

function widestFloat(dtypes: readonly DType[]): DType {
  const floats = new Set(dtypes.filter(isFloatDtype));
  if (floats.size === 0 || floats.has('float64')) return 'float64';
  return floats.size === 1 ? ([...floats][0] as DType) : 'float32';
}

interface Result {
  readonly value: Scalar;
  readonly dtype: DType;
  /** The definition's `to` gave the dtype. */
  readonly isChosen: boolean;
}

type Ending = Pick<Program, 'outputs' | 'reducer'>;

function stored({ context, body }: Compiled, results: readonly Result[]): Ending {
  const outputs = context.builder.into(body, () =>
    results.map(({ value, dtype }) => ({ dtype, register: toStorage(context, dtype, value) })),
  );
  shareRepeats(body);
  removeUnused(
    body,
    outputs.map(({ register }) => register),
  );
  return { outputs, reducer: undefined };
}

function reduced(
  { context, body }: Compiled,
  results: readonly Result[],
  reduction: Reduction,
  indexType: 's32' | 's64',
): Ending {
  const { builder } = context;
  const [start, add, merge, finish]: [Code, Code, Code, Code] = [[], [], [], []];
  const [state, other, elements]: [Register[], Register[], Register[]] = [[], [], []];
  const count: Register = { type: indexType };
  const outputs = results.map((result): Output => {
    const accumulator = accumulatorFor(context, reduction, result.dtype);
    const [own, theirs] = [0, 1].map(() => accumulator.start.map(({ type }) => ({ type }))) as [
      Register[],
      Register[],
    ];
    const update = (code: Code, next: () => readonly Register[]): void =>
      builder.into(code, () =>
        next().forEach((register, index) => void builder.assign(own[index] as Register, register)),
      );
    const element = builder.into(body, () => asElement(context, result));
    update(start, () => accumulator.start);
    update(add, () => accumulator.add(own, element));
    update(merge, () => accumulator.merge(own, theirs));
    state.push(...own);
    other.push(...theirs);
    elements.push(element.register);
    const { dtype } = accumulator;
    return {
      dtype,
      register: builder.into(finish, () => toStorage(context, dtype, accumulator.finish(own, count))),
    };
  });
  shareRepeats(body);
  removeUnused(body, elements);
  const reducer: Reducer = { state, start, add, elements, merge, other, finish, count };
  return { outputs, reducer };
}

/** The element as it would be stored. But one that is never stored isn't rounded to 16 bits unless `to` asks for that. */
function asElement(context: Context, { value, dtype, isChosen }: Result): Scalar {
  const held = isFloatDtype(dtype) && dtype !== 'float64' && !isChosen ? 'float32' : dtype;
  const bits = toStorage(context, held, value);
  // The call's float type may be narrower than the result.
  return held === 'float64' ? scalar(FLOAT, bits) : fromStorage(context, held, bits);
}
