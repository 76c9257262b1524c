// PNG and JPEG, which sharp decodes whole, on the host's threads.
import type { Sharp } from 'sharp';
import { inSteps } from '../bytes/pace.js';
import { ByteSource } from '../bytes/source.js';
import type { Contents, Request } from '../contents.js';
import { loadSharp } from '../dependencies.js';
import { asDamage, badFile } from '../errors.js';
import { formatOfSignature, type ImageFormat, SIGNATURE_BYTES } from '../format.js';
import { bytesOf, viewAs } from '../host/values.js';
import { MAX_IMAGE } from '../limits.js';
import { storedArray } from '../stored/array.js';
import { byteLengthOf } from '../write/source.js';
import { excessOf } from './limit.js';
import { checkChunks } from './png-chunks.js';

export async function openImage(
  format: ImageFormat,
  source: ByteSource,
  request: Request,
): Promise<Contents> {
  const { name } = source;
  const sharp = loadSharp();
  const bytes = await bytesOfImage(format, source);
  const damaged = (error: unknown): never => {
    throw asDamage(name, format.toUpperCase(), error);
  };
  const header = await sharp(bytes, { limitInputPixels: false }).metadata().catch(damaged);
  const { height, width } = header.autoOrient;
  const isCmyk = header.space === 'cmyk';
  const channels = isCmyk ? 3 : header.channels;
  const dtype = header.depth === 'ushort' ? 'uint16' : 'uint8';
  const layout = { dtype, shape: channels === 1 ? [height, width] : [height, width, channels] } as const;
  const excess = excessOf(dtype, layout.shape);
  if (excess) throw badFile(name, excess);

  // A colour profile would change the stored values, so only CMYK is converted by one. A warning may mean lost pixels.
  const image = sharp(bytes, {
    limitInputPixels: false,
    autoOrient: true,
    ignoreIcc: !isCmyk,
    failOn: 'warning',
  });
  const pixels = request.purpose === 'summary' ? [] : [await decode(image, dtype, channels).catch(damaged)];
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield* pixels;
  }
  return storedArray(
    format,
    ByteSource.ofStream(name, chunks(), undefined, byteLengthOf(layout)),
    layout,
    request,
  );
}

/** sharp goes by the contents alone, and would take other formats, such as SVG, under any name. */
async function bytesOfImage(format: ImageFormat, source: ByteSource): Promise<Buffer> {
  const { name } = source;
  const start = await source.peek(SIGNATURE_BYTES);
  if (formatOfSignature(start) !== format) {
    const got = start.length > 0 ? `the bytes ${start.toString('hex')}` : 'an empty file';
    throw badFile(name, `it is not a ${format.toUpperCase()} file: expected its signature, got ${got}.`);
  }
  const file = await source.rest();
  if (file.size > MAX_IMAGE.fileBytes)
    throw badFile(
      name,
      `an image's file may have ${MAX_IMAGE.fileBytes} bytes, and this one has ${file.size}.`,
    );
  const bytes = await file.read(0, file.size);
  if (format === 'png') await checkChunks(name, bytes);
  return bytes;
}

async function decode(image: Sharp, dtype: 'uint8' | 'uint16', channels: number): Promise<Uint8Array> {
  const [grey, colour, depth] =
    dtype === 'uint8' ? (['b-w', 'srgb', 'uchar'] as const) : (['grey16', 'rgb16', 'ushort'] as const);
  const bytes = await image
    .toColourspace(channels === 1 ? grey : colour)
    .raw({ depth })
    .toBuffer();
  if (channels !== 2) return bytes;
  // sharp drops the alpha of raw grey pixels, so those have come as RGBA.
  const values = viewAs(dtype, bytes) as Uint8Array | Uint16Array;
  await inSteps(values.length / 4, (begin, end) => {
    for (let pixel = begin; pixel < end; pixel++) {
      values[2 * pixel] = values[4 * pixel] as number;
      values[2 * pixel + 1] = values[4 * pixel + 3] as number;
    }
  });
  return bytesOf(values.subarray(0, values.length / 2));
}
