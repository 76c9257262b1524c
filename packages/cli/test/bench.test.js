import { expect, test } from 'vitest';
import { jsonOf, outputOf, shell } from './support.js';

const shapesOf = (words) => jsonOf(`warpdock bench ${words}`).results.map(({ shapes }) => shapes);

test('a shape is that of the largest input, and the others follow it', () => {
  const x = [48, 20];
  expect(shapesOf('add sum transpose matmul gather filter knn --size 48x20')).toEqual([
    { a: x, b: x },
    { x },
    { x },
    { a: x, b: [20, 48] },
    { x, indices: [48] },
    { x, mask: x },
    { vectors: x, queries: [1, 20] },
  ]);
});

test('a kernel that works on batches takes the shape of one matrix, or of several', () => {
  expect(shapesOf('solve --size 12x12,3x12x12')).toEqual([
    { a: [12, 12], b: [12] },
    { a: [3, 12, 12], b: [3, 12] },
  ]);
});

test('each input may have its own shape, and shapes mix with counts', () => {
  const { results } = jsonOf('warpdock bench matmul --size 2^5x8:8x3,16');
  expect(results.map(({ size, bytes, shapes }) => [size, bytes, shapes])).toEqual([
    [256, 4 * (32 * 8 + 8 * 3 + 32 * 3), { a: [32, 8], b: [8, 3] }],
    [16, 4 * 3 * 16, undefined],
  ]);
});

test('the table shows the shape, and any other that was chosen', () => {
  expect(outputOf('warpdock bench matmul --size 48x20')).toMatch(
    /matmul +float32 +48x20 .*% {2}b is 20x48\n/,
  );
});

test.each(['knn --size 4x5x6', 'matmul --size 8x4:5x3'])('%s is refused, with a size that works', (words) => {
  const { status, stderr } = shell(`warpdock bench ${words}`);
  expect(status).toBe(2);
  const [, kernel, size] = /doesn't suit (\w+)\..* as in --size (\S+)\.\n.*expected/.exec(stderr) ?? [stderr];
  expect(shapesOf(`${kernel} --size ${size}`), stderr).toHaveLength(1);
});

test.each([
  ['4x', /shapes such as 4096x768, got "4x"/],
  ['4x0', /shapes such as/],
  ['4x1.5', /shapes such as/],
  ['4:4:4', /one for each of a, b, got 3/],
])('the size %s is refused', (size, message) => {
  expect(shell(`warpdock bench add --size ${size}`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
