// The usual forms of numbers, read from a text's character codes. Each function stores NaN for any other form.

const MINUS = 45;
const PLUS = 43;
const ZERO = 48;
const LOWER_E = 101;
/** A float64 holds every number of this many digits exactly. */
const EXACT_DIGITS = 15;
/** These are exact too, so one multiplication or division by them rounds correctly. */
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** False too for the NaN that a read past the end gives. */
function isDigit(digit: number): boolean {
  return digit >= 0 && digit <= 9;
}

/**
 * Reads a sign and digits, and returns where they end. The number goes to `into[index]`. It must not have a leading zero, since 007
 * may be a label.
 */
export function scanInteger(codes: Uint16Array, start: number, into: Float64Array, index: number): number {
  const isNegative = codes[start] === MINUS;
  const first = isNegative ? start + 1 : start;
  let value = 0;
  let at = first;
  for (; isDigit((codes[at] as number) - ZERO); at++) value = value * 10 + ((codes[at] as number) - ZERO);
  const digits = at - first;
  const isPlain = digits > 0 && digits <= EXACT_DIGITS && (codes[first] !== ZERO || digits === 1);
  into[index] = isPlain ? (isNegative ? -value : value) : Number.NaN;
  return at;
}

/** The same for a number that may have a fraction and an exponent. `mark` is the code of the decimal mark, or -1 while that isn't known. */
export function scanDecimal(
  codes: Uint16Array,
  start: number,
  mark: number,
  into: Float64Array,
  index: number,
): number {
  const isNegative = codes[start] === MINUS;
  const first = isNegative ? start + 1 : start;
  // The digits that don't fit in `high` exactly go into `low`.
  let high = 0;
  let low = 0;
  let lowDigits = 0;
  let markAt = -1;
  let at = first;
  for (; ; at++) {
    const digit = (codes[at] as number) - ZERO;
    if (!isDigit(digit)) {
      if (digit !== mark - ZERO || markAt >= 0) break;
      markAt = at;
    } else if (high < 1e14) high = high * 10 + digit;
    else {
      low = low * 10 + digit;
      lowDigits++;
    }
  }
  let isNumber = at > first && markAt !== first && markAt !== at - 1;
  let exponent = markAt < 0 ? 0 : markAt + 1 - at;
  // The bit of 32 makes a letter lower case.
  if (((codes[at] as number) | 32) === LOWER_E) {
    const sign = codes[++at];
    if (sign === MINUS || sign === PLUS) at++;
    const digitsAt = at;
    let written = 0;
    for (; isDigit((codes[at] as number) - ZERO); at++)
      written = Math.min(written * 10 + (codes[at] as number) - ZERO, 1e8);
    isNumber &&= at > digitsAt;
    exponent += sign === MINUS ? 0 - written : written;
  }

  let value = Number.NaN;
  if (isNumber && Math.abs(exponent) < POWERS.length) {
    const power = POWERS[Math.abs(exponent)] as number;
    if (lowDigits === 0) value = exponent > 0 ? high * power : high / power;
    else if (exponent <= 0) value = longQuotient(high, low, lowDigits, power);
  }
  into[index] = isNegative ? -value : value;
  return at;
}

/**
 * Divides a number of up to 22 digits, as Python and NumPy write them, by a power of ten. A first quotient is corrected by its
 * remainder. If the result lies too near the middle between two floats to be sure of its rounding, it is NaN.
 */
function longQuotient(high: number, low: number, lowDigits: number, divisor: number): number {
  if (lowDigits > 7) return Number.NaN;
  const scale = POWERS[lowDigits] as number;
  const top = high * scale;
  const rest = productError(high, scale) + low;
  const quotient = top / divisor;
  const correction = (top - quotient * divisor - productError(quotient, divisor) + rest) / divisor;
  const doubt = quotient * 2 ** -70;
  const value = quotient + (correction + doubt);
  return value === quotient + (correction - doubt) ? value : Number.NaN;
}

/** What rounding takes from a * b. By Dekker's method, each factor is cut into two halves whose products are exact. */
function productError(a: number, b: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function upperHalf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}
