/** The types that the back ends compute in, by their names in PTX. `pred` is a boolean. */
export type Type = 'pred' | 's32' | 's64' | 'u64' | 'f32' | 'f64';

/** Holds one value for each element. Two registers are the same only if they are the same object. */
export interface Register {
  readonly type: Type;
  /** An integer is a bigint, and so is a `pred`: 0 or 1. */
  readonly constant?: number | bigint;
}

export const SIZES: Readonly<Record<Type, number>> = { pred: 1, s32: 4, s64: 8, u64: 8, f32: 4, f64: 8 };

export const TRUE: Register = { type: 'pred', constant: 1n };
export const FALSE: Register = { type: 'pred', constant: 0n };

export const isFloat = (type: Type): boolean => type === 'f32' || type === 'f64';

export function constant(type: Type, value: number | bigint): Register {
  if (type === 'pred') return value ? TRUE : FALSE;
  return { type, constant: isFloat(type) ? Number(value) : BigInt(value) };
}

const view = new DataView(new ArrayBuffer(8));

/** A constant's bits, as an unsigned integer. */
export function bitsOf({ type, constant: value = 0 }: Register): bigint {
  if (typeof value === 'bigint') return BigInt.asUintN(8 * SIZES[type], value);
  if (type === 'f32') view.setFloat32(0, value);
  else view.setFloat64(0, value);
  return type === 'f32' ? BigInt(view.getUint32(0)) : view.getBigUint64(0);
}
