// The names that every function may use without listing them in `uses`.
import type { DType } from '@warpdock/core';
import { randomNormal } from '../functions/random-normal.js';
import { BUILT_INS, builtInFor } from '../numbers/functions.js';
import { UNDEFINED, type Value } from './values.js';

export const TYPED_ARRAYS: ReadonlyMap<string, DType> = new Map([
  ['Int8Array', 'int8'],
  ['Uint8Array', 'uint8'],
  ['Int16Array', 'int16'],
  ['Uint16Array', 'uint16'],
  ['Int32Array', 'int32'],
  ['Uint32Array', 'uint32'],
  ['BigInt64Array', 'int64'],
  ['BigUint64Array', 'uint64'],
  ['Float32Array', 'float32'],
  ['Float64Array', 'float64'],
]);

/** With the function itself, by which one is recognised in `uses`. */
const INTRINSICS = new Map<string, unknown>([
  ['Math.random', Math.random],
  ['randomNormal', randomNormal],
  ['console.log', console.log],
  ...[...TYPED_ARRAYS.keys()].map((name) => [name, Reflect.get(globalThis, name)] as const),
]);

/** All that need no source. */
export const KNOWN_FUNCTIONS: ReadonlyMap<string, unknown> = new Map([
  ...INTRINSICS,
  ...[...BUILT_INS].flatMap(([name, known]) =>
    'original' in known ? [[name, known.original] as const] : [],
  ),
]);

/** Those that jit exports. A build tool may turn such a name into a member of the module. */
export const EXPORTED = ['erf', 'fma', 'rsqrt', 'randomNormal'];

/** By a name such as `NaN` or `Math.sin`. */
export function globalNamed(name: string): Value | undefined {
  if (name === 'undefined') return UNDEFINED;
  if (name === 'Math' || name === 'console') return { form: 'namespace', name };
  return INTRINSICS.has(name) ? { form: 'intrinsic', name } : BUILT_INS.get(name);
}

export function globalFor(fn: unknown): Value | undefined {
  for (const [name, original] of INTRINSICS) if (original === fn) return { form: 'intrinsic', name };
  return builtInFor(fn);
}
