import { type BufferOf, type Context, type DType, type StreamOptions, WarpdockError } from '@warpdock/core';
import { mismatch } from '@warpdock/core/extend';
import { adoptAllocation, freeFunctionFor } from './allocations.js';
import { checkArguments, isGivenByCaller, type Values } from './arguments.js';
import { type CType, resultAs } from './c-types.js';
import { givesValue } from './check-declaration.js';
import type { Allocation, FunctionDeclaration, HandleType } from './declaration.js';
import { LibraryHandle } from './handles.js';
import { handleTypeOf, Passing, parameterTypeOf, resultTypeOf } from './passing.js';

export type RawFunction = (...args: unknown[]) => unknown;
export type FindFunction = (symbol: string, result: string, parameters: string[]) => RawFunction;

/** Turns a pointer or a handle that a function gave into the object that owns it. */
type Owner = (value: bigint, values: Values) => unknown;

const CUDA_OUT_OF_MEMORY = 2;
const NEVER_SET =
  'the function never set this out-parameter. In C it must take a pointer to the pointer, such as ' +
  'CUdeviceptr*, and assign through it: one passed by value never comes back.';

function ownerOf(
  context: Context,
  find: FindFunction,
  name: string,
  made: Allocation | { readonly handle: HandleType },
): Owner {
  const neverSet = (): Error => new WarpdockError('ERR_POINTER', `${name}: ${NEVER_SET}`);
  if (!('handle' in made)) {
    const free = freeFunctionFor(context, made, (symbol) => find(symbol, 'void', ['uint64_t']));
    return (pointer, values) => {
      if (pointer === 0n && name !== 'result') throw neverSet();
      return adoptAllocation(context, pointer, made, values, free);
    };
  }
  const { handle } = made;
  const free = handle.free === 'never' ? undefined : find(handle.free, 'void', [handleTypeOf(handle)]);
  return (value) => {
    // An integer handle may well be 0.
    if (value !== 0n || (handle.type ?? 'pointer') !== 'pointer')
      return new LibraryHandle(context, handle, value, free);
    throw name === 'result'
      ? new WarpdockError('ERR_POINTER', `it returned null for a ${handle.name}.`)
      : neverSet();
  };
}

function checkStatus({ returns }: FunctionDeclaration, code: unknown): void {
  if (code === 0) return;
  if (returns === 'status')
    throw new WarpdockError(
      code === CUDA_OUT_OF_MEMORY ? 'ERR_OUT_OF_MEMORY' : 'ERR_KERNEL',
      `it returned CUDA error ${code}.`,
    );
  if (typeof returns !== 'object' || !('status' in returns)) return;
  const name = returns.status[code as number];
  throw new WarpdockError('ERR_KERNEL', `it returned ${name ? `${name} (${code})` : `the status ${code}`}.`);
}

export function bind(
  context: Context,
  find: FindFunction,
  name: string,
  declaration: FunctionDeclaration,
): RawFunction {
  const { parameters, returns, symbol = name } = declaration;
  const raw = find(symbol, resultTypeOf(declaration), parameters.map(parameterTypeOf));
  const inputCount = parameters.filter(isGivenByCaller).length;
  const made = [
    ...parameters.flatMap((parameter) =>
      parameter.kind === 'out' ? [[parameter.name, parameter] as const] : [],
    ),
    ...(typeof returns === 'object' && !('status' in returns) ? [['result', returns] as const] : []),
  ];
  const owners = made.map(([key, what]) => [key, ownerOf(context, find, key, what)] as const);
  const needsCard =
    made.some(([, what]) => 'dtype' in what) ||
    parameters.some(({ kind }) => ['device', 'stream', 'context'].includes(kind));

  function buffersOf(values: Values, isWritten: boolean): BufferOf<DType>[] {
    return parameters.flatMap((parameter) => {
      const value = 'name' in parameter && values.get(parameter.name);
      if (value && parameter.kind === 'handle' && isWritten)
        return [LibraryHandle.tokenOf(value as LibraryHandle)];
      return value && parameter.kind === 'device' && (parameter.access !== 'read') === isWritten
        ? [value as BufferOf<DType>]
        : [];
    });
  }

  function callInOrder(values: Values, options: StreamOptions | undefined): Record<string, unknown> {
    const uses = { ...options, reads: buffersOf(values, false), writes: buffersOf(values, true) };
    const [passing, result] = context.external(uses, (stream, cudaContext) => {
      const given = new Passing(parameters, values, { stream, context: cudaContext });
      return [given, raw(...given.args)] as const;
    });
    checkStatus(declaration, result);
    return {
      ...passing.written(),
      ...(givesValue(declaration) && { result: resultAs(returns as CType, result) }),
    };
  }

  /** If one pointer is refused, the scope frees those before it. */
  function adoptAll(results: Record<string, unknown>, values: Values): unknown {
    for (const [key, own] of owners) results[key] = own(BigInt(results[key] as bigint), values);
    const all = Object.values(results);
    return all.length > 1 ? results : all[0];
  }

  return (...args) => {
    if (needsCard && context.device.kind !== 'cuda') {
      throw new WarpdockError(
        'ERR_UNSUPPORTED',
        `${name} works on a card's memory, and this context is on the CPU.`,
      );
    }
    const options = args[inputCount];
    if (
      args.length < inputCount ||
      args.length > inputCount + 1 ||
      (options !== undefined && typeof options !== 'object')
    ) {
      const remedy = 'Lengths, streams, contexts and out-parameters are filled in for you.';
      throw mismatch('ERR_ARGUMENT', name, `${inputCount} arguments`, String(args.length), remedy);
    }
    const values = checkArguments(name, parameters, args);
    try {
      const results = callInOrder(values, options as StreamOptions | undefined);
      return context.scope(() => adoptAll(results, values));
    } catch (cause) {
      throw cause instanceof WarpdockError
        ? new WarpdockError(cause.code, `${name}: ${cause.message}`, { cause })
        : cause;
    }
  };
}
