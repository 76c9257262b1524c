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

/**
 * The driver's compiler takes those twenty even for a constant. This is Robison's method, for any 32 bits: where the
 * reciprocal rounded up isn't exact enough, the one rounded down is, with a dividend that is greater by one.
 */
export function divideByConstant(
  writer: Writer,
  dividend: string,
  divisor: bigint,
): Record<'divideUnsigned' | 'remainderUnsigned', string> {
  const shift = BigInt((divisor - 1n).toString(2).length - 1);
  const scale = 2n ** (32n + shift);
  const up = (scale + divisor - 1n) / divisor;
  const [multiplier, addend] = up * divisor - scale <= 2n ** shift ? [up, 0n] : [up - 1n, up - 1n];
  const product = writer.compute('u64', 'mad.wide.u32', dividend, String(multiplier), String(addend));
  const high = writer.compute('s32', 'cvt.u32.u64', writer.compute('u64', 'shr.u64', product, 32));
  const quotient = writer.compute('s32', 'shr.u32', high, String(shift));
  return {
    divideUnsigned: quotient,
    remainderUnsigned: writer.compute(
      's32',
      'sub.u32',
      dividend,
      writer.compute('s32', 'mul.lo.u32', quotient, String(divisor)),
    ),
  };
}
