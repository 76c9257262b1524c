import { Readable } from 'node:stream';
import { describeFile, readArray } from '@warpdock/io';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { little, riffChunk, wav } from './media.js';
import { ctx, failure, plain, read, saved } from './support.js';

const ODD = riffChunk('LIST', Buffer.from('INFOx'));
const integers = (bits) => fc.integer({ min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 });

test.each([
  [1, 8, 'float32', fc.nat(255), (sample) => (sample - 128) / 128],
  [1, 16, 'float32', integers(16), (sample) => sample / 32768],
  [1, 24, 'float32', integers(24), (sample) => sample / 8388608],
  [1, 32, 'float64', integers(32), (sample) => sample / 2147483648],
  [3, 32, 'float32', fc.float(), (sample) => sample],
  [3, 64, 'float64', fc.double(), (sample) => sample],
])('the codec %i with %i bits is read exactly as %s', async (codec, bits, dtype, sample, scaled) => {
  const recordings = fc
    .integer({ min: 1, max: 5 })
    .chain((channels) =>
      fc.tuple(
        fc.constant(channels),
        fc.array(fc.array(sample, { minLength: channels, maxLength: channels })),
      ),
    );
  const extras = fc.constantFrom([], [ODD]);
  const layouts = fc.record({ isExtensible: fc.boolean(), before: extras, after: extras });
  const isExact = async ([channels, frames], layout) => {
    const bytes = wav(frames.flat(), { ...layout, codec, bits, channels });
    const data = Array.from({ length: channels }, (_, channel) =>
      frames.map((frame) => scaled(frame[channel])),
    ).flat();
    const shape = channels === 1 ? [frames.length] : [channels, frames.length];
    expect(await read('in.wav', bytes)).toEqual({ dtype, shape, data });
    expect(await read('in.wav', bytes, { dtype: 'float64', cast: true })).toEqual({
      dtype: 'float64',
      shape,
      data,
    });
  };
  await fc.assert(fc.asyncProperty(recordings, layouts, isExact), { numRuns: 20 });
});

test.each([{}, { dtype: 'float64', cast: true }])(
  'a recording of several blocks is read with %o',
  async (options) => {
    const frames = 600_000;
    const samples = Array.from({ length: 2 * frames }, (_, index) => (index % 65_521) - 32_768);
    const { data } = await read('long.wav', wav(samples, { channels: 2 }), options);
    expect(
      samples.findIndex((sample, index) => data[(index % 2) * frames + (index >> 1)] !== sample / 32768),
    ).toBe(-1);
  },
);

test.each([
  [0, 0],
  [0, undefined],
  [0xffffffff, 0xffffffff],
  [0x7fffefff, 0x7ffff024],
])('a stream whose header has the sizes %i and %i is read to its end', async (dataSize, riffSize) => {
  const bytes = wav([0, 2 ** 22, -(2 ** 23)], { bits: 24, dataSize, riffSize });
  const onWarning = vi.fn();
  for (const stream of [bytes, bytes.subarray(0, -1)])
    expect((await plain(readArray(ctx, Readable.from([stream]), { onWarning }))).data).toEqual([0, 0.5, -1]);
  expect(onWarning).not.toHaveBeenCalled();
});

test('RF64 has its sizes in a chunk of their own', async () => {
  const chunks = wav([16384, -16384], { dataSize: 0xffffffff, after: [ODD] }).subarray(12);
  const sizes = riffChunk('ds64', little(4, 40 + chunks.length, 0, 4, 0, 2, 0, 0));
  const bytes = riffChunk('RF64', Buffer.concat([Buffer.from('WAVE'), sizes, chunks]), 0xffffffff);
  expect((await read('in.wav', bytes)).data).toEqual([0.5, -0.5]);
});

test('describeFile gives the sample rate', async () => {
  expect(await describeFile(saved('in.wav', wav([1, 2, 3, 4, 5, 6], { channels: 2 })))).toMatchObject({
    format: 'wav',
    sampleRate: 8000,
    columns: [{ dtype: 'float32', shape: [2, 3] }],
  });
});

test("samples that the header doesn't count get a warning", async () => {
  const onWarning = vi.fn();
  await read('in.wav', wav([1, 2, 3, 4], { dataSize: 2, riffSize: 38 }), { onWarning });
  expect(onWarning).toHaveBeenCalledWith(expect.stringMatching(/last 6 bytes/));
});

test('a file that is cut short anywhere is refused', async () => {
  const bytes = wav([1, 2, 3, 4], { isExtensible: true, before: [ODD] });
  for (let length = 0; length < bytes.length; length++)
    await expect(read('in.wav', bytes.subarray(0, length))).rejects.toEqual(failure('ERR_FILE'));
});

test.each([
  [{ codec: 2 }, /uncompressed.*id 2 .*ffmpeg/],
  [{ codec: 0x55, isExtensible: true }, /uncompressed.*ffmpeg/],
  [{ codec: 7, bits: 8 }, /mu-law/],
  [{ channels: 0 }, /damaged/],
  [{ channels: 2, dataSize: 0xffffffff }, /whole frames/],
])('%o is refused', async (options, message) => {
  await expect(read('in.wav', wav([1, 2, 3], options))).rejects.toEqual(failure('ERR_FILE', message));
});
