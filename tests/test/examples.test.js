import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createContext } from '@warpdock/core';
import { sum } from '@warpdock/kernels-sum';
import { fill } from '@warpdock/kernels-zero';
import { expect, test } from 'vitest';
import { inRoot, outputOf, temporaryFolder } from './support.js';

test('the option price is near the closed form, and stores no paths', () => {
  const output = outputOf(process.execPath, [inRoot('examples/dist/option-price.js'), '4000000']);
  // Black and Scholes for these terms, worked out with Python's math.erf.
  expect(output).toMatch(/Price 7\.1\d+ .*closed form 7\.12806/);
  expect(Number(/(\d+) bytes/.exec(output)[1])).toBeLessThan(10_000);
});

test('the softmax of large scores is right', () => {
  const output = outputOf(process.execPath, [inRoot('examples/dist/softmax.js'), '50', '3']);
  // Worked out with Python's math.exp.
  expect(output).toContain('starts 0.03474, 0.4337, 0.5316');
  expect(Number(/within (.*)/.exec(output)[1])).toBeLessThan(1e-6);
});

test('the Mandelbrot picture is black inside the set, and only there', () => {
  const file = join(temporaryFolder(), 'set.ppm');
  outputOf(process.execPath, [inRoot('examples/dist/mandelbrot.js'), file, '360']);
  const [header, bytes] = ['P6 360 240 255\n', readFileSync(file)];
  expect([String(bytes.subarray(0, header.length)), bytes.length]).toEqual([
    header,
    header.length + 360 * 240 * 3,
  ]);
  const pixels = bytes.subarray(header.length);
  const black = pixels.filter((_, at) => at % 3 === 0 && pixels[at] + pixels[at + 1] + pixels[at + 2] === 0);
  // The set's area is about 1.51, and a pixel's is 0.0001.
  expect(black.length * 1e-4).toBeCloseTo(1.51, 1);
});

test.each([
  ['code', process.execPath, 'examples/dist/standardise.js'],
  ['the shell', 'bash', 'examples/standardise.sh'],
])('columns are standardised from %s', (_, program, script) => {
  const cwd = temporaryFolder();
  symlinkSync(inRoot('packages/cli/bin/warpdock.js'), join(cwd, 'warpdock'));
  writeFileSync(join(cwd, 'in.csv'), 'a,b,c\n1,5,1000000010\n3,5,1000000000\n');
  outputOf(program, [inRoot(script), 'in.csv', 'out.csv'], {
    cwd,
    env: { PATH: `${cwd}${delimiter}${process.env.PATH}` },
  });
  expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toBe('-1,0,1\n1,0,-1\n');
});

test.each([
  ['uint8', 2 ** 31 + 5, 2147483653n],
  ['float32', 3e8, 300000000],
])('fill then sum of %s ones, %i of them', (dtype, length, total) => {
  const ctx = createContext();
  expect(sum(fill(ctx.empty(dtype, length), 1)).itemSync()).toBe(total);
  ctx.dispose();
});

test('the kernel reference is what the declarations give', () => {
  expect(readFileSync(inRoot('docs/kernels.md'), 'utf8')).toBe(
    outputOf(process.execPath, [inRoot('scripts/kernel-reference.js')]),
  );
});
