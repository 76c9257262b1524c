// PNG and JPEG, which sharp encodes whole, on the host's threads.
import { type Shape, WarpdockError } from '@warpdock/core';
import { describeShape, mismatch } from '@warpdock/core/extend';
import type { Write } from '../bytes/sink.js';
import { loadSharp } from '../dependencies.js';
import type { ImageFormat } from '../format.js';
import type { WriteArrayOptions } from '../options.js';
import type { SourceArray } from '../write/source.js';
import { excessOf } from './limit.js';
import { samplesOf } from './samples.js';

/** The longest sides that libjpeg writes, and that libpng reads by default. */
const MAX_SIDE = { jpeg: 65_500, png: 1_000_000 };
const JPEG = { quality: 95, chromaSubsampling: '4:4:4' };
const SPACES = { uint8: ['b-w', 'srgb'], uint16: ['grey16', 'rgb16'] } as const;

export async function writeImage(
  format: ImageFormat,
  array: SourceArray,
  write: Write,
  options: WriteArrayOptions,
): Promise<void> {
  const sharp = loadSharp();
  const raw = sizeOfImage(format, array.shape);
  const { bitDepth = format === 'png' && array.dtype === 'uint16' ? 16 : 8 } = options;
  const stored = bitDepth === 16 ? 'uint16' : 'uint8';
  const excess = excessOf(stored, array.shape);
  if (excess) throw new WarpdockError('ERR_SHAPE', `The array is too large: ${excess}`);

  const samples = await samplesOf(format, array, stored, options);
  const image = sharp(samples, { raw, limitInputPixels: false }).toColourspace(
    SPACES[stored][raw.channels < 3 ? 0 : 1],
  );
  await write(
    await (format === 'png' ? image.png({ adaptiveFiltering: true }) : image.jpeg(JPEG)).toBuffer(),
  );
}

function sizeOfImage(
  format: ImageFormat,
  shape: Shape,
): { height: number; width: number; channels: 1 | 2 | 3 | 4 } {
  const [height = 0, width = 0, channels = 1] = shape;
  const refusal = (expected: string, remedy?: string): WarpdockError =>
    mismatch('ERR_SHAPE', `A ${format.toUpperCase()}`, expected, `the shape ${describeShape(shape)}`, remedy);
  if (shape.length < 2 || shape.length > 3 || channels < 1 || channels > 4)
    throw refusal(
      '[height, width], or [height, width, channels] with 1 to 4 channels',
      shape.length > 2
        ? 'Pick one image with slice, or move the channels last with transpose.'
        : 'Give it two axes.',
    );
  if (Math.min(height, width) < 1 || Math.max(height, width) > MAX_SIDE[format])
    throw refusal(`sides of 1 to ${MAX_SIDE[format]} pixels`, 'An .npy file holds any shape.');
  if (format === 'jpeg' && channels % 2 === 0)
    throw refusal('1 or 3 channels', 'JPEG has no alpha. Write a PNG, or drop the last channel with slice.');
  return { height, width, channels: channels as 1 | 2 | 3 | 4 };
}
