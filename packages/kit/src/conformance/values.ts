// The contents of a case's inputs.
import type { Context, DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { storedAs } from './compare.js';

const AWKWARD_FLOATS = [
  0,
  -0,
  1,
  -1,
  0.5,
  Number.NaN,
  Infinity,
  -Infinity,
  6e-8,
  1e-40,
  -5e-324,
  65504,
  3e38,
  -1e300,
  1e22,
  100,
];

/** Most cases have the same inputs as an earlier one, and making them takes longer than running the kernel. */
const samples = new Map<string, Uint8Array>();

/** The values that an example gives by index. */
export function givenBytes(
  context: Context,
  dtype: DType,
  length: number,
  valueAt: (index: number) => number,
): Uint8Array {
  const [store, isFloat] = [storedAs(dtype), dtype.includes('float')];
  const values = new Array<number | bigint>(length);
  for (let index = 0; index < length; index++)
    values[index] = store(isFloat ? valueAt(index) : Math.trunc(valueAt(index) || 0));
  return context.from(values, { dtype }).readBytesSync();
}

/** Random values, which later cases share. Don't change them. */
export function sampleBytes(context: Context, ...sample: Parameters<typeof sampleValues>): Uint8Array {
  const key = sample.join();
  const bytes =
    samples.get(key) ?? context.from(sampleValues(...sample), { dtype: sample[0] }).readBytesSync();
  samples.set(key, bytes);
  return bytes;
}

/** The same values for the same seed. Floats are moderate, with awkward ones mixed in if asked for. */
function sampleValues(dtype: DType, length: number, seed: number, isAwkward: boolean): (number | bigint)[] {
  let state = Math.imul(seed + 1, 0x9e3779b9) | 1;
  const next = (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
  const bits = 8 * sizeOf(dtype);
  const isSigned = dtype.startsWith('int');
  const float = (): number => {
    if (isAwkward && next() % 8 === 0) return AWKWARD_FLOATS[next() % AWKWARD_FLOATS.length] as number;
    return (next() / 2 ** 32 + next() / 2 ** 64) * 16 - 8;
  };
  // Small ones too, so that ties, zeros and the least value all occur.
  const high = (): number =>
    next() % 4 === 0 ? ([0, 0, 2 ** 31, 2 ** 32 - 1][next() % 4] as number) : next();
  const integer = (): number => (isSigned ? high() >> (32 - bits) : high() >>> (32 - bits));
  const bigInteger = (): bigint =>
    (isSigned ? BigInt.asIntN : BigInt.asUintN)(64, (BigInt(high()) << 32n) | BigInt(next() % 2 && next()));
  const draw = dtype.includes('float')
    ? float
    : dtype === 'bool'
      ? () => next() & 1
      : bits === 64
        ? bigInteger
        : integer;
  const values = new Array<number | bigint>(length);
  for (let index = 0; index < length; index++) values[index] = draw();
  return values;
}
