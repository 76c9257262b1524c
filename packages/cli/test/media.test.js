import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePng, png, wav } from '../../io/test/media.js';
import { folder, jsonOf, outputOf, shell } from './support.js';

writeFileSync(join(folder, 'photo.png'), png([2, 2], [0, 100, 200, 255]));
writeFileSync(join(folder, 'deep.png'), png([2, 2], [0, 100, 200, 60_000], { bits: 16 }));
writeFileSync(join(folder, 'sound.wav'), wav([16384, -8192, 0, 8192], { channels: 2 }));

const AVERAGE = "'[[0.5,0.5],[0.5,0.5]]'";

function pictureOf(line) {
  outputOf(`${line} -o out.png`);
  return parsePng(readFileSync(join(folder, 'out.png')));
}

test.each([
  [`warpdock run matmul photo.png ${AVERAGE}`, 'uint8', [50, 50, 228, 228]],
  [`warpdock run matmul - ${AVERAGE} < photo.png`, 'uint8', [50, 50, 228, 228]],
  [`warpdock run matmul deep.png ${AVERAGE}`, 'uint16', [50, 50, 30_100, 30_100]],
  ['warpdock run multiply photo.png 0.1 --dtype float64', 'uint8', [0, 10, 20, 26]],
  ["warpdock eval 'x > 150' x=photo.png", 'uint8', [0, 0, 255, 255]],
  ["warpdock eval 'x / 257' x=deep.png", 'uint8', [0, 0, 1, 233]],
])('%s draws a picture', (line, dtype, data) => {
  expect(pictureOf(line)).toEqual({ dtype, shape: [2, 2], data });
});

test.each([
  ['add photo.png 100', [100, 200, 300, 355]],
  ['add photo.png photo.png', [0, 200, 400, 510]],
  ['subtract 0 deep.png', [0, -100, -200, -60_000]],
  ['multiply photo.png 0.5', [0, 50, 100, 127.5]],
])("%s doesn't wrap around", (call, data) => {
  expect(jsonOf(`warpdock run ${call}`)).toMatchObject({ dtype: 'float32', data });
});

test("an image keeps its dtype if that is safe, and otherwise gets float32 or another input's float", () => {
  expect(jsonOf('warpdock run sum photo.png')).toMatchObject({ dtype: 'uint64' });
  expect(jsonOf('warpdock run transpose photo.png').dtype).toBe('uint8');
  expect(jsonOf('warpdock run sqrt photo.png').dtype).toBe('float32');
  outputOf('warpdock run add 0.5 0 -o half.npy');
  expect(jsonOf('warpdock run add photo.png half.npy')).toMatchObject({
    dtype: 'float64',
    data: [0.5, 100.5, 200.5, 255.5],
  });
  expect(shell('warpdock run add photo.png 0 --dtype int8').stderr).toMatch(/200/);
});

test.each([
  [
    '[[-500000,0],[400000,1000000]]',
    [
      [0, 0, 255, 255],
      [0, 85, 153, 255],
    ],
  ],
  [
    '[[0,0.6],[100,1020]]',
    [
      [0, 1, 100, 255],
      [0, 0, 25, 255],
      [0, 1, 100, 1020],
    ],
  ],
  ['[[NaN,1],[2,3]]', [[0, 1, 2, 3]]],
])('each remedy for %s works', (values, pictures) => {
  writeFileSync(join(folder, 'values.json'), values);
  const { stderr } = shell('warpdock convert values.json refused.png');
  expect(stderr).toContain('ERR_RANGE');
  const remedies = [...stderr.matchAll(/`(.*?)`/g)].map(([, line]) => line.replace('FILE', 'values.json'));
  expect(remedies.map((line) => pictureOf(line).data)).toEqual(pictures);
});

test('a recording is read from a file or a pipe, and info gives its sample rate', () => {
  const expected = { dtype: 'float32', shape: [2, 2], data: [1, 0, -0.5, 0.5] };
  expect(jsonOf('warpdock run multiply sound.wav 2')).toEqual(expected);
  expect(jsonOf('cat sound.wav | warpdock run multiply - 2')).toEqual(expected);
  expect(outputOf('warpdock info sound.wav')).toMatch(/wav, .*8000 Hz/);
  expect(shell('warpdock run abs sound.wav -o out.wav')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('can be read, but not written'),
  });
});
