// What is known about a number or a boolean before the kernel runs. That decides how it is computed.

export type Kind = { readonly name: 'boolean' | 'float' } | Integer;

/** A whole number with known bounds, which lets most of them be computed in 32 bits. */
export interface Integer {
  readonly name: 'integer';
  readonly least: bigint;
  readonly greatest: bigint;
  /** It comes from 64-bit data or a bigint. So bit operators keep all its bits, and it wraps beyond 64 of them. */
  readonly isBigint: boolean;
}

export const BOOLEAN: Kind = { name: 'boolean' };
export const FLOAT: Kind = { name: 'float' };

export function integer(least: bigint, greatest: bigint, isBigint = false): Integer {
  return { name: 'integer', least, greatest, isBigint };
}

export const INT32 = integer(-(2n ** 31n), 2n ** 31n - 1n);
export const UINT32 = integer(0n, 2n ** 32n - 1n);
export const INT64 = integer(-(2n ** 63n), 2n ** 63n - 1n, true);
export const UINT64 = integer(0n, 2n ** 64n - 1n, true);
/** Either of those two. It takes 64 bits and a sign. */
export const INT65 = integer(INT64.least, UINT64.greatest, true);
/** The integers that float32 holds exactly. */
export const SAFE32 = integer(-(2n ** 24n), 2n ** 24n);
/** The integers that float64 holds exactly. */
export const SAFE = integer(-(2n ** 53n), 2n ** 53n);

/** Lengths and whole arguments under this count as small. Half of int32's range leaves room to add two. */
export const SMALL = 2 ** 30;

export const lesser = (a: bigint, b: bigint): bigint => (a < b ? a : b);
export const greater = (a: bigint, b: bigint): bigint => (a > b ? a : b);
export const magnitudeOf = ({ least, greatest }: Integer): bigint => greater(-least, greatest);

export function fitsIn(inner: Integer, outer: Integer): boolean {
  return inner.least >= outer.least && inner.greatest <= outer.greatest;
}

export const needsSign = (kind: Integer): boolean => !fitsIn(kind, INT64) && !fitsIn(kind, UINT64);

export const isBigint = (kind: Kind): boolean => kind.name === 'integer' && kind.isBigint;

export function isSame(a: Kind, b: Kind): boolean {
  if (a.name !== 'integer' || b.name !== 'integer') return a.name === b.name;
  return a.least === b.least && a.greatest === b.greatest && a.isBigint === b.isBigint;
}

/** A boolean counts as 0 or 1. */
export function numeric(kind: Kind): Kind {
  return kind.name === 'boolean' ? integer(0n, 1n) : kind;
}

/** The kind that can hold either. */
export function join(first: Kind, second: Kind): Kind {
  if (first.name === 'boolean' && second.name === 'boolean') return BOOLEAN;
  const [a, b] = [numeric(first), numeric(second)];
  return a.name === 'integer' && b.name === 'integer' ? hull(a, b) : FLOAT;
}

export function hull(a: Integer, b: Integer): Integer {
  return integer(lesser(a.least, b.least), greater(a.greatest, b.greatest), a.isBigint || b.isBigint);
}

/**
 * The kind of a result with these bounds, once it is wrapped to 64 bits. Signed operands give a signed result, and
 * a result that is never negative is unsigned.
 */
export function wrapped(exact: Integer, ...operands: readonly Integer[]): Integer {
  if (!needsSign(exact)) return exact;
  if (exact.least >= 0n) return UINT64;
  return operands.every((kind) => fitsIn(kind, INT64)) ? INT64 : INT65;
}

/** The bounds that a growing variable is given in turn, so that a loop's analysis ends after a few rounds. */
const BOUNDS = [
  0n,
  SAFE32.greatest,
  BigInt(SMALL),
  2n ** 31n - 1n,
  2n ** 31n,
  2n ** 32n,
  2n ** 53n,
  2n ** 62n,
];
/** A variable that only grows by such a step would need more than a billion steps to get far past that bound. */
const HARMLESS_STEPS = new Map([
  [2n ** 53n, 2n ** 12n],
  [2n ** 62n, 2n ** 32n],
]);

/** For a variable that keeps growing, as in a loop. It is undefined once the variable might pass 64 bits. */
export function widened(before: Integer, after: Integer): Integer | undefined {
  const bound = (old: bigint, now: bigint): bigint | undefined =>
    now - old <= (HARMLESS_STEPS.get(old) ?? 0n) ? old : BOUNDS.find((candidate) => candidate >= now);
  const [least, greatest] = [bound(-before.least, -after.least), bound(before.greatest, after.greatest)];
  return least === undefined || greatest === undefined
    ? undefined
    : integer(-least, greatest, after.isBigint);
}
