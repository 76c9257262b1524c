// How each kind of parameter crosses into C, and how what the function wrote comes back.
import { type BufferOf, type DType, WarpdockError } from '@warpdock/core';
import type { Values } from './arguments.js';
import { koffiTypeOf, resultAs } from './c-types.js';
import type { FunctionDeclaration, HandleType, Parameter } from './declaration.js';
import { LibraryHandle } from './handles.js';
import { loadKoffi } from './koffi.js';

/** Device pointers and handles cross as 64-bit integers, which x64 and arm64 pass as they do pointers. */
const POINTER = 'uint64_t';

export const handleTypeOf = ({ type = 'pointer' }: HandleType): string =>
  type === 'pointer' ? POINTER : koffiTypeOf(type);

export function parameterTypeOf(parameter: Parameter): string {
  if (parameter.kind === 'host' || cellTypeOf(parameter)) return 'void *';
  if (parameter.kind === 'string') return 'const char *';
  if (parameter.kind === 'handle') return handleTypeOf(parameter.handle);
  return 'type' in parameter ? koffiTypeOf(parameter.type) : POINTER;
}

export function resultTypeOf({ returns = 'void' }: FunctionDeclaration): string {
  if (typeof returns === 'object')
    return 'status' in returns ? 'int' : 'handle' in returns ? handleTypeOf(returns.handle) : POINTER;
  if (returns === 'void') return returns;
  return returns === 'status' ? 'int' : returns === 'string' ? 'const char *' : koffiTypeOf(returns);
}

/** For a parameter that is passed as the address of a value: that value's type. */
function cellTypeOf(parameter: Parameter): string | undefined {
  if (parameter.kind === 'address') return koffiTypeOf(parameter.type);
  if (parameter.kind === 'out') return 'handle' in parameter ? handleTypeOf(parameter.handle) : POINTER;
  return 'byAddress' in parameter && parameter.byAddress ? POINTER : undefined;
}

/** The arguments of one call, as C takes them. */
export class Passing {
  readonly args: unknown[];

  constructor(
    private readonly parameters: readonly Parameter[],
    values: Values,
    private readonly ours: Readonly<Record<'stream' | 'context', bigint>>,
  ) {
    this.args = parameters.map((parameter) => {
      const value = this.#rawValueOf(parameter, values);
      const type = cellTypeOf(parameter);
      if (!type) return value;
      // No value here is wider than this, and it has the alignment of any.
      const cell = new BigUint64Array(1);
      if (value !== undefined) loadKoffi().encode(cell, type, value);
      return cell;
    });
  }

  /** By name. It throws if the function replaced our context or stream, whose address it got. */
  written(): Record<string, unknown> {
    const results: Record<string, unknown> = {};
    this.parameters.forEach((parameter, index) => {
      const type = cellTypeOf(parameter);
      if (!type) return;
      const value = loadKoffi().decode(this.args[index], type);
      if (parameter.kind === 'out') results[parameter.name] = BigInt(value);
      else if (parameter.kind === 'address' && parameter.access !== 'read')
        results[parameter.name] = resultAs(parameter.type, value);
      else if (
        (parameter.kind === 'context' || parameter.kind === 'stream') &&
        BigInt(value) !== this.ours[parameter.kind]
      ) {
        const message = `it put a ${parameter.kind} of its own in the place of ours, so its work is apart from ours. Our buffers are unharmed. Have it use the one that it is given.`;
        throw new WarpdockError('ERR_CONTEXT_MISMATCH', message);
      }
    });
    return results;
  }

  #rawValueOf(parameter: Parameter, values: Values): unknown {
    if (!('name' in parameter)) return parameter.kind === 'null' ? 0n : this.ours[parameter.kind];
    const value = values.get(parameter.name);
    if (parameter.kind === 'device') return (value as BufferOf<DType> | null)?.pointer ?? 0n;
    if (parameter.kind === 'handle')
      return value === null ? 0n : LibraryHandle.rawValueOf(value as LibraryHandle);
    return value;
  }
}
