import { type BufferOf, type Context, type DType, type StreamOptions, WarpdockError } from '@warpdock/core';
import { mismatch } from '@warpdock/core/extend';
import { adoptAllocation, type Free, freeFunctionFor } from './allocations.js';
import { checkArguments, isGivenByCaller, type Values } from './arguments.js';
import { type CType, isWide } from './c-types.js';
import { givesValue } from './check-declaration.js';
import type { Allocation, FunctionDeclaration, Parameter } from './declaration.js';

export type RawFunction = (...args: unknown[]) => unknown;
export type FindFunction = (symbol: string, result: string, parameters: string[]) => RawFunction;

const CUDA_OUT_OF_MEMORY = 2;
const NEVER_SET =
  'the function never set this out-parameter. In C it must take a pointer to the pointer, such as ' +
  'CUdeviceptr*, and assign through it: one passed by value never comes back.';

/** Device pointers and handles cross as 64-bit integers, which the x64 calling convention treats alike. */
function cTypeOf(parameter: Parameter): string {
  if ('type' in parameter) return parameter.type;
  return parameter.kind === 'host' || parameter.kind === 'out' ? 'void *' : 'uint64_t';
}

export function bind(
  context: Context,
  find: FindFunction,
  name: string,
  declaration: FunctionDeclaration,
): RawFunction {
  const { parameters, returns = 'void', symbol = name } = declaration;
  const resultType = returns === 'status' ? 'int' : typeof returns === 'object' ? 'uint64_t' : returns;
  const raw = find(symbol, resultType, parameters.map(cTypeOf));
  const inputCount = parameters.filter(isGivenByCaller).length;
  const allocations = new Map<string, Allocation>(
    parameters.flatMap((p) => (p.kind === 'out' ? [[p.name, p]] : [])),
  );
  if (typeof returns === 'object') allocations.set('result', returns);
  const frees = new Map<Allocation, Free | undefined>();
  for (const allocation of allocations.values()) {
    frees.set(
      allocation,
      freeFunctionFor(context, allocation, (free) => find(free, 'void', ['uint64_t'])),
    );
  }
  const needsCard =
    allocations.size > 0 || parameters.some(({ kind }) => ['device', 'stream', 'context'].includes(kind));

  function callInOrder(values: Values, options: StreamOptions | undefined): Record<string, unknown> {
    const buffers = (isWritten: boolean): BufferOf<DType>[] =>
      parameters.flatMap((p) =>
        p.kind === 'device' && (p.access !== 'read') === isWritten
          ? [values.get(p.name) as BufferOf<DType>]
          : [],
      );
    const cells = new Map([...allocations.keys()].map((key) => [key, new BigUint64Array(1)]));
    const result = context.external(
      { ...options, reads: buffers(false), writes: buffers(true) },
      (stream, cudaContext) =>
        raw(
          ...parameters.map((parameter) => {
            if (!('name' in parameter)) return parameter.kind === 'stream' ? stream : cudaContext;
            const value = cells.get(parameter.name) ?? values.get(parameter.name);
            return parameter.kind === 'device' ? (value as BufferOf<DType>).pointer : value;
          }),
        ),
    );
    if (returns === 'status' && result !== 0) {
      throw new WarpdockError(
        result === CUDA_OUT_OF_MEMORY ? 'ERR_OUT_OF_MEMORY' : 'ERR_KERNEL',
        `it returned CUDA error ${result}.`,
      );
    }
    const results: Record<string, unknown> = Object.fromEntries(
      [...cells].map(([key, [pointer]]) => [key, pointer]),
    );
    if (givesValue(declaration))
      results.result = isWide(resultType as CType) ? BigInt(result as number) : result;
    return results;
  }

  /** If one pointer is refused, the scope frees those before it. */
  function adoptAll(results: Record<string, unknown>, values: Values): unknown {
    for (const [key, allocation] of allocations) {
      const pointer = results[key] as bigint;
      if (pointer === 0n && allocation !== returns)
        throw new WarpdockError('ERR_POINTER', `${key}: ${NEVER_SET}`);
      results[key] = adoptAllocation(context, pointer, allocation, values, frees.get(allocation));
    }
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
