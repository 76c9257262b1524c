// From an array of any dtype to the whole numbers that an image stores.
import { WarpdockError } from '@warpdock/core';
import { lengthOf, sizeOf } from '@warpdock/core/extend';
import { inSteps } from '../bytes/pace.js';
import { pumpOut } from '../device/pump.js';
import type { ImageFormat } from '../format.js';
import { numbersOf, viewAs } from '../host/values.js';
import { type WriteArrayOptions, warn } from '../options.js';
import type { SourceArray } from '../write/source.js';

export async function samplesOf(
  format: ImageFormat,
  array: SourceArray,
  stored: 'uint8' | 'uint16',
  options: WriteArrayOptions,
): Promise<Uint8Array | Uint16Array> {
  const { dtype, shape } = array;
  const samples = new (stored === 'uint8' ? Uint8Array : Uint16Array)(lengthOf(shape));
  const white = 2 ** (8 * sizeOf(stored)) - 1;
  const scale = dtype === 'bool' ? white : 1;
  const found = { least: Infinity, most: -Infinity, nans: 0 };
  let done = 0;

  async function take(chunk: Uint8Array | string): Promise<void> {
    const values = numbersOf(dtype, viewAs(dtype, chunk as Uint8Array));
    const part = samples.subarray(done, done + values.length);
    done += values.length;
    if (dtype === stored) return part.set(values as Uint8Array);
    await inSteps(values.length, (begin, end) => {
      let { least, most, nans } = found;
      for (let index = begin; index < end; index++) {
        const value = Number(values[index]) * scale;
        if (value < least) least = value;
        if (value > most) most = value;
        if (Number.isNaN(value)) nans++;
        // The array cuts off the fraction.
        part[index] = value + 0.5;
      }
      Object.assign(found, { least, most, nans });
    });
  }
  await pumpOut(array, take, options.onProgress);

  const { least, most, nans } = found;
  const subject = `A ${format.toUpperCase()} of ${8 * sizeOf(stored)} bits holds values from 0 to ${white}`;
  const evaluating = (expression: string): string =>
    `\`warpdock eval '${expression}' x=FILE${stored === 'uint16' ? ' --to uint16' : ''}\``;
  if (nans > 0)
    throw new WarpdockError(
      'ERR_RANGE',
      `${subject}, and the array has NaN in ${nans} of its elements. Replace that, as with \`warpdock eval 'x === x ? x : 0' x=FILE\`.`,
    );
  const range = `the array's go from ${least} to ${most}`;
  if (least < -0.5 || most >= white + 0.5) {
    const rounded = (expression: string): string =>
      stored === 'uint16' ? `round(${expression})` : expression;
    const clip = `Clip them, as with ${evaluating(rounded(`min(max(x, 0), ${white})`))}.`;
    const low = Math.min(least, 0);
    const scaled = `${low < 0 ? `(x + ${-low})` : 'x'} / ${Math.max(most, 0) - low} * ${white}`;
    const remedies = [
      clip,
      Number.isFinite(most - least) && `Or scale them, as with ${evaluating(rounded(scaled))}.`,
      format === 'png' &&
        stored === 'uint8' &&
        least >= -0.5 &&
        most < 65535.5 &&
        "Or write 16 bits, with { bitDepth: 16 } or `warpdock eval 'round(x)' x=FILE --to uint16`.",
    ];
    throw new WarpdockError('ERR_RANGE', `${subject}, and ${range}. ${remedies.filter(Boolean).join(' ')}`);
  }
  // Some libraries take 1 for white.
  if (dtype.includes('float') && most > 0 && most <= 1)
    warn(
      options,
      `${subject}, and ${range}, so the image is black. If 1 is white, multiply them by ${white}.`,
    );
  return samples;
}
