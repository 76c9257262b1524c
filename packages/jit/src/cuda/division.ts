// Dividing by a length takes a card some twenty instructions, or a hundred in 64 bits. With a multiplier that
// the host works out, it takes three. This is Granlund and Montgomery's method, for dividends with a spare bit.
import type { Writer } from './writer.js';

/** The launch's numbers for dividing by `divisor`. */
export function divisorNumbers(
  name: string,
  divisor: number,
  bits: 32 | 64,
): Record<string, number | bigint> {
  const value = Math.max(1, divisor);
  let shift = 0;
  while (2 ** shift < value) shift++;
  const multiplier = (BigInt(2 ** shift - value) << BigInt(bits)) / BigInt(value) + 1n;
  return {
    [name]: divisor,
    [`${name}Multiplier`]: bits === 32 ? Number(multiplier) : multiplier,
    [`${name}Shift`]: shift,
  };
}

export function divide(
  writer: Writer,
  number: (name: string) => string,
  dividend: string,
  name: string,
): [quotient: string, remainder: string] {
  const scaled = writer.index('add', writer.index('mul.hi', dividend, number(`${name}Multiplier`)), dividend);
  const quotient = writer.index('shr', scaled, writer.narrow(number(`${name}Shift`)));
  return [quotient, writer.index('sub', dividend, writer.index('mul.lo', quotient, number(name)))];
}
