// Exact arithmetic on floats, as bigints. Every double is a whole number of units of 2^-1074.
export const UNIT_BITS = 1074;

const view = new DataView(new ArrayBuffer(8));

export function unitsOf(value) {
  if (typeof value === 'bigint') return value << BigInt(UNIT_BITS);
  view.setFloat64(0, Math.abs(value));
  const bits = view.getBigUint64(0);
  const [exponent, fraction] = [bits >> 52n, BigInt.asUintN(52, bits)];
  const units = exponent === 0n ? fraction : (fraction | (1n << 52n)) << (exponent - 1n);
  return value < 0 ? -units : units;
}

export const abs = (value) => (value < 0n ? -value : value);
export const total = (values) => values.reduce((sum, value) => sum + value, 0n);
const bitLength = (value) => abs(value).toString(2).length;

/** numerator / denominator × 2^exponent, as a double. */
export function ratio(numerator, denominator = 1n, exponent = 0) {
  if (numerator === 0n) return 0;
  const shift = 100 - bitLength(numerator) + bitLength(denominator);
  const power = exponent - shift + 100;
  // In two steps, since one power of two might be beyond the range when the result isn't.
  const half = Math.trunc(power / 2);
  return (Number((numerator << BigInt(shift)) / denominator) / 2 ** 100) * 2 ** half * 2 ** (power - half);
}

/** For each float dtype: its bits of precision, and the exponents of its least and greatest powers of two. */
export const FORMATS = {
  float16: { precision: 11, least: -24, greatest: 15 },
  bfloat16: { precision: 8, least: -133, greatest: 127 },
  float32: { precision: 24, least: -149, greatest: 127 },
  float64: { precision: 53, least: -1074, greatest: 1023 },
};

/** How many units in the last place `actual` is off, beyond `slack`. Infinity counts as the next float up. */
export function ulpsOff(actual, expected, dtype, slack = 0) {
  if (actual === expected) return 0;
  const { precision, least, greatest } = FORMATS[dtype];
  const limit = Math.min(2 ** (greatest + 1), Number.MAX_VALUE);
  const [got, wanted] = [actual, expected].map((value) => Math.max(-limit, Math.min(limit, value)));
  const exponent = Math.min(greatest, Math.floor(Math.log2(Math.abs(wanted))));
  return Math.max(0, Math.abs(got - wanted) - slack) / 2 ** Math.max(least, exponent - precision + 1);
}
