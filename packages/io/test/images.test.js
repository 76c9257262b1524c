import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { deflateSync } from 'node:zlib';
import { convertFile, describeFile, readArray, writeArray } from '@warpdock/io';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { big, parsePng, png, pngChunk } from './media.js';
import { ctx, failure, folder, plain, read, saved } from './support.js';

const counting = (length, step = 1) => Array.from({ length }, (_, index) => (index * step) % 256);

async function written(values, dtype, shape, options, name = 'out.png') {
  const buffer = ctx.from(values, { dtype, shape });
  await writeArray(join(folder, name), buffer, options).finally(() => buffer.dispose());
  return readFileSync(join(folder, name));
}

test.each([1, 2, 3, 4].flatMap((channels) => [8, 16].map((bits) => [channels, bits])))(
  'a PNG with %i channels of %i bits is read and written exactly',
  async (channels, bits) => {
    const value = fc.oneof(fc.nat(2 ** bits - 1), fc.constantFrom(0, 2 ** bits - 1));
    const side = fc.integer({ min: 1, max: 9 });
    const images = fc.tuple(side, side).chain(([height, width]) => {
      const length = height * width * channels;
      return fc.record({
        dtype: fc.constant(`uint${bits}`),
        shape: fc.constant(channels === 1 ? [height, width] : [height, width, channels]),
        data: fc.array(value, { minLength: length, maxLength: length }),
      });
    });
    const isExact = async ({ dtype, shape, data }) => {
      expect(await read('in.png', png(shape, data, { bits }))).toEqual({ dtype, shape, data });
      expect(parsePng(await written(data, dtype, shape))).toEqual({ dtype, shape, data });
    };
    await fc.assert(fc.asyncProperty(images, isExact), { numRuns: 10 });
  },
);

test('palettes, transparent colours and packed bits are expanded', async () => {
  const palette = pngChunk('PLTE', [1, 2, 3, 4, 5, 6]);
  const paletted = (...chunks) => read('in.png', png([1, 2], [1, 0], { colour: 3, chunks }));
  expect(await paletted(palette)).toEqual({ dtype: 'uint8', shape: [1, 2, 3], data: [4, 5, 6, 1, 2, 3] });
  expect((await paletted(palette, pngChunk('tRNS', [9]))).data).toEqual([4, 5, 6, 255, 1, 2, 3, 9]);
  expect((await read('in.png', png([1, 2], [7, 8], { chunks: [pngChunk('tRNS', [0, 7])] }))).data).toEqual([
    7, 0, 8, 255,
  ]);
  expect((await read('in.png', png([1, 4], [0b00011011], { bits: 2 }))).data).toEqual([0, 85, 170, 255]);
});

test.each([8, 16])('neither a gamma nor a colour profile changes values of %i bits', async (bits) => {
  const { icc } = await sharp(
    await sharp(png([1, 1, 3], [0, 0, 0]))
      .withIccProfile('p3')
      .toBuffer(),
  ).metadata();
  const profile = (bytes) => pngChunk('iCCP', [...Buffer.from('p3\0\0'), ...deflateSync(bytes)]);
  for (const chunk of [pngChunk('gAMA', big(4, 100_000)), profile(icc), profile('not a profile')])
    expect((await read('in.png', png([1, 1, 3], [200, 90, 30], { bits, chunks: [chunk] }))).data).toEqual([
      200, 90, 30,
    ]);
});

const exif = (orientation) =>
  Buffer.concat([Buffer.from('MM'), big(2, 42, 0, 8, 1, 0x112, 3, 0, 1, orientation, 0, 0, 0)]);

test.each([
  [2, [2, 3], [2, 1, 0, 5, 4, 3]],
  [3, [2, 3], [5, 4, 3, 2, 1, 0]],
  [5, [3, 2], [0, 3, 1, 4, 2, 5]],
  [6, [3, 2], [3, 0, 4, 1, 5, 2]],
  [8, [3, 2], [2, 5, 1, 4, 0, 3]],
])('the orientation %i is applied', async (orientation, shape, data) => {
  const chunks = [pngChunk('eXIf', exif(orientation))];
  expect(await read('in.png', png([2, 3], counting(6), { chunks }))).toMatchObject({ shape, data });

  const levels = counting(6, 40);
  const jpeg = await written(levels, 'uint8', [2, 3], {}, 'out.jpg');
  const tag = Buffer.concat([Buffer.from('Exif\0\0'), exif(orientation)]);
  const turned = await read(
    'in.jpg',
    Buffer.concat([big(2, 0xffd8, 0xffe1, tag.length + 2), tag, jpeg.subarray(2)]),
  );
  expect({ ...turned, data: turned.data.map((level) => Math.round(level / 40)) }).toMatchObject({
    shape,
    data,
  });
});

test('a JPEG keeps colours closely, and CMYK is read as sRGB', async () => {
  const data = counting(16 * 16).flatMap((index) =>
    [index, 200 - index / 2, index % 2 ? 60 : 90].map(Math.round),
  );
  const back = await read('in.JPEG', await written(data, 'uint8', [16, 16, 3], {}, 'out.jpg'));
  expect(back.shape).toEqual([16, 16, 3]);
  expect(Math.max(...data.map((value, index) => Math.abs(value - back.data[index])))).toBeLessThan(12);

  const cmyk = await read(
    'in.jpg',
    await sharp(png([1, 1, 3], [180, 100, 90]))
      .toColourspace('cmyk')
      .jpeg()
      .toBuffer(),
  );
  expect(cmyk.shape).toEqual([1, 1, 3]);
  for (const [index, value] of [180, 100, 90].entries())
    expect(Math.abs(cmyk.data[index] - value)).toBeLessThan(15);
});

test('an image is known by its signature, and converted and described as other arrays are', async () => {
  const bytes = png([2, 2], [1, 2, 3, 4]);
  const image = { dtype: 'uint8', shape: [2, 2], data: [1, 2, 3, 4] };
  expect(await read('misnamed.jpg', bytes)).toEqual(image);
  expect(await plain(readArray(ctx, Readable.from([...bytes].map((byte) => Buffer.of(byte)))))).toEqual(
    image,
  );
  expect(await read('in.png', bytes, { dtype: 'float32', cast: true })).toEqual({
    ...image,
    dtype: 'float32',
  });
  await expect(read('in.png', bytes, { dtype: 'float32' })).rejects.toEqual(failure('ERR_DTYPE'));
  const file = saved('in.png', bytes);
  expect(await describeFile(file)).toMatchObject({
    format: 'png',
    columns: [{ dtype: 'uint8', shape: [2, 2] }],
  });
  await convertFile(file, join(folder, 'image.npy'), { dtype: 'float64' });
  await convertFile(join(folder, 'image.npy'), file);
  expect(parsePng(readFileSync(file))).toEqual(image);
  await expect(readArray(ctx, [file, file])).rejects.toEqual(failure('ERR_SHAPE', /one file at a time/));
});

test('an image that is cut short anywhere, or a PNG with any byte changed, is refused', async () => {
  const [shape, data] = [[8, 8], counting(64, 37)];
  const [whole, jpeg] = [png(shape, data), await written(data, 'uint8', shape, {}, 'out.jpg')];
  const refuse = (name, bytes) => expect(read(name, bytes)).rejects.toEqual(failure('ERR_FILE'));
  for (let at = 0; at < whole.length; at++) {
    await refuse('in.png', whole.subarray(0, at));
    await refuse('in.png', whole.with(at, whole[at] ^ 1));
  }
  for (let at = 0; at < jpeg.length - 2; at += 7) await refuse('in.jpg', jpeg.subarray(0, at));
});

test.each([
  ['an animation', png([1, 1], [0], { chunks: [pngChunk('acTL', big(4, 2, 0))] }), /animated/],
  ['too few rows', png([9, 2], [1, 2]), /damaged/],
  ['too many pixels', png([20_000, 20_000], [0]), /268435456 pixels/],
  ['too many bytes', png([16_000, 16_000, 4], [0], { bits: 16 }), /1073741824 bytes/],
  ['another format', '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>', /not a PNG/],
])('a PNG with %s is refused', async (_, bytes, message) => {
  await expect(read('in.png', bytes)).rejects.toEqual(failure('ERR_FILE', message));
});

test.each([
  ['float32', [-0.4, 0.5, 127.49, 255.00002], {}, 'uint8', [0, 1, 127, 255]],
  ['float16', [0, 1.75, 100, 255], {}, 'uint8', [0, 2, 100, 255]],
  ['int64', [0n, 1n, 2n, 255n], {}, 'uint8', [0, 1, 2, 255]],
  ['bool', [0, 1, 1, 0], {}, 'uint8', [0, 255, 255, 0]],
  ['float64', [0, 3, 299.6, 65535.01], { bitDepth: 16 }, 'uint16', [0, 3, 300, 65535]],
])('%s is rounded to pixels', async (from, values, options, dtype, data) => {
  expect(parsePng(await written(values, from, [2, 2, 1], options))).toEqual({ dtype, shape: [2, 2], data });
});

test('floats from 0 to 1 get a warning', async () => {
  const onWarning = vi.fn();
  await written([0, 0.9], 'float32', [1, 2], { onWarning });
  expect(onWarning).toHaveBeenCalledWith(expect.stringMatching(/multiply them by 255/));
});

test.each([
  ['kept.png', [0, 1e6], 'float32', [1, 2], 'ERR_RANGE', /from 0 to 1000000\. Clip.*scale/],
  ['kept.png', [0, 255.5], 'float32', [1, 2], 'ERR_RANGE', /bitDepth: 16/],
  ['kept.png', [-1, 0], 'int8', [1, 2], 'ERR_RANGE', /from -1 to 0/],
  ['kept.png', [Number.NaN, 0], 'float64', [1, 2], 'ERR_RANGE', /NaN/],
  ['kept.jpg', [300, 0], 'uint16', [1, 2], 'ERR_RANGE', /0 to 255/],
  ['kept.jpg', [1, 2], 'uint8', [1, 1, 2], 'ERR_SHAPE', /no alpha/],
  ['kept.jpg', counting(65_501), 'uint8', [1, 65_501], 'ERR_SHAPE', /65500/],
  ['kept.png', counting(5), 'uint8', [1, 1, 5], 'ERR_SHAPE', /1 to 4 channels/],
  ['kept.png', [1, 2], 'uint8', [2], 'ERR_SHAPE', /two axes/],
  ['kept.png', [], 'uint8', [0, 2], 'ERR_SHAPE', /sides/],
  ['kept.wav', [0], 'float32', [1], 'ERR_FILE', /no format that writeArray writes/],
])('refusal %# leaves %s as it was', async (name, values, dtype, shape, code, message) => {
  const file = saved(name, 'old');
  await expect(written(values, dtype, shape, {}, name)).rejects.toEqual(failure(code, message));
  expect(readFileSync(file, 'utf8')).toBe('old');
  expect(readdirSync(folder).filter((entry) => entry.endsWith('.part'))).toEqual([]);
});
