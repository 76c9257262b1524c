import { type DeviceBuffer, WarpdockError } from '@warpdock/core';

/** For a literal whose dtype the user didn't choose. An integer may be an id or a time, which rounding would spoil. */
export function refuseRoundedIntegers(name: string, literal: string, buffer: DeviceBuffer): void {
  if (!buffer.dtype.includes('float')) return;
  const values = buffer.readSync();
  const rounded = literal.match(/[^\s,[\]]+/g)?.find((word, index) => {
    const value = Number(values[index]);
    return /^[+-]?\d+$/.test(word) && !(Number.isInteger(value) && BigInt(value) === BigInt(word));
  });
  if (rounded === undefined) return;
  throw new WarpdockError(
    'ERR_RANGE',
    `${name}: ${buffer.dtype} can't hold ${rounded} exactly. ` +
      `Choose a dtype that can with --dtype, or write ${rounded}.0 to have it rounded.`,
  );
}
