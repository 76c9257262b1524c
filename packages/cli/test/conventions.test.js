import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePng, png, wav } from '../../io/test/media.js';
import { folder, jsonOf, outputOf, shell } from './support.js';

// Its pixels are red and green, above blue and black.
writeFileSync(join(folder, 'colours.png'), png([2, 2, 3], [200, 0, 0, 0, 100, 0, 0, 0, 40, 0, 0, 0]));
writeFileSync(join(folder, 'stereo.wav'), wav([16384, -8192, 0, 8192], { channels: 2 }));
writeFileSync(join(folder, 'table.csv'), 'a,b\n1,10\n3,30\n');

test("convolve keeps an image's channels apart, unless an axis is given", () => {
  outputOf("warpdock run convolve colours.png '[[0.25,0.25],[0.25,0.25]]' --mode valid -o out.png");
  expect(parsePng(readFileSync(join(folder, 'out.png')))).toMatchObject({
    shape: [1, 1, 3],
    data: [50, 25, 10],
  });
  const valid = (words) => jsonOf(`warpdock run convolve colours.png --mode valid ${words}`).data;
  expect(valid("'[1,1]'")).toEqual([200, 100, 0, 0, 0, 40]);
  expect(valid("'[1,1,1]' --axis 2")).toEqual([200, 100, 40, 0]);
});

test('rolling goes along the rows of an image, and the samples of a recording', () => {
  const sums = (file) =>
    jsonOf(`warpdock run rolling ${file} --window 2 --op sum -o - | warpdock eval 'x || 0' x=-`).data;
  expect(sums('colours.png')).toEqual([0, 0, 0, 200, 100, 0, 0, 0, 0, 0, 0, 40]);
  expect(sums('stereo.wav')).toEqual([0, 0.5, 0, 0]);
});

test('a window on several columns needs an axis', () => {
  for (const words of ['rolling table.csv --window 2', "convolve table.csv '[1,1]'"])
    expect(shell(`warpdock run ${words}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--axis 0'),
    });
  expect(outputOf('warpdock run rolling table.csv --window 2 --axis 0')).toBe('NaN,NaN\n2,20\n');
  expect(outputOf('warpdock run rolling table.csv:b --window 2')).toBe('NaN\n20\n');
  expect(outputOf("warpdock run convolve table.csv '[[1,1],[1,1]]' --mode valid")).toBe('44\n');
});

test('eigenvalues are never put beside the rows of the vectors', () => {
  const line = "warpdock run eigh '[[3,0,0],[0,1,0],[0,0,2]]'";
  for (const file of ['pairs.csv', '-'])
    expect(shell(`${line} -o ${file}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('-o vectors=FILE'),
    });
  expect(existsSync(join(folder, 'pairs.csv'))).toBe(false);
  outputOf(`${line} -o pairs.npz -o values=values.csv`);
  expect(readFileSync(join(folder, 'values.csv'), 'utf8')).toBe('1\n2\n3\n');
  expect(outputOf('warpdock run abs pairs.npz:vectors')).toBe('0,0,1\n1,0,0\n0,1,0\n');
});
