import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createContext } from '@warpdock/core';
import { normal } from '@warpdock/kernels-random';
import { sum } from '@warpdock/kernels-sum';
import { fill } from '@warpdock/kernels-zero';
import { expect, test } from 'vitest';
import { parsePng, wav } from '../../packages/io/test/media.js';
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

test('the network classes each point as a plain loop does', () => {
  const ctx = createContext();
  const random = (seed, length, scale) =>
    normal(ctx.empty('float32', length), { seed })
      .readSync()
      .map((value) => value * scale);
  const layer = (seed, inputs, outputs) => {
    const [weights, bias] = [
      random(seed, outputs * inputs, Math.sqrt(2 / inputs)),
      random(seed + 1, outputs, 0.1),
    ];
    return (x) =>
      Array.from(bias, (start, row) =>
        x.reduce((total, value, k) => total + value * weights[row * inputs + k], start),
      );
  };
  const [points, first, second] = [random(0, 200 * 64, 1), layer(1, 64, 256), layer(3, 256, 10)];
  const counts = Array(10).fill(0);
  let confidence = 0;
  for (let row = 0; row < 200; row++) {
    const scores = second(first(points.subarray(64 * row, 64 * row + 64)).map((value) => Math.max(value, 0)));
    const best = Math.max(...scores);
    counts[scores.indexOf(best)]++;
    confidence += 1 / scores.reduce((total, score) => total + Math.exp(score - best), 0) / 200;
  }
  const output = outputOf(process.execPath, [inRoot('examples/dist/network.js'), '200']);
  expect(output).toContain(`class: ${counts.join(', ')}\n`);
  expect(Number(/confidence: (.*)/.exec(output)[1])).toBeCloseTo(confidence, 3);
});

test('the principal components are the axes of a tilted box', () => {
  const file = join(temporaryFolder(), 'box.csv');
  // Its corners are ±5 along (0.6, 0.8, 0), ±2 along (0.8, -0.6, 0) and ±1 along the third axis, so the variances are 25, 4 and 1.
  const corners = [5, -5].flatMap((u) =>
    [2, -2].flatMap((v) => [1, -1].map((w) => [0.6 * u + 0.8 * v + 100, 0.8 * u - 0.6 * v, w])),
  );
  writeFileSync(file, corners.join('\n'));
  expect(
    outputOf(process.execPath, [inRoot('examples/dist/principal-components.js'), file]).replaceAll(
      '-0.000',
      '0.000',
    ),
  ).toBe(
    '83.33% of the variance, along 0.600, 0.800, 0.000\n13.33% of the variance, along 0.800, -0.600, 0.000\n',
  );
});

test('the regression on the cars leaves out the rows with nulls, and agrees with the closed form', () => {
  const file = inRoot('tests/node_modules/vega-datasets/data/cars.json');
  const names = ['Miles_per_Gallon', 'Weight_in_lbs', 'Horsepower'];
  const cars = JSON.parse(readFileSync(file, 'utf8'));
  const complete = cars.filter((car) => names.every((name) => car[name] !== null));
  expect(complete.length).toBeLessThan(cars.length);
  const meanOf = (term) => complete.reduce((total, car) => total + term(car), 0) / complete.length;
  const means = names.map((name) => meanOf((car) => car[name]));
  const [[yy, yu, yv], [, uu, uv], [, , vv]] = names.map((one, i) =>
    names.map((other, j) => meanOf((car) => (car[one] - means[i]) * (car[other] - means[j]))),
  );
  const [u, v] = [yu * vv - yv * uv, yv * uu - yu * uv].map((minor) => minor / (uu * vv - uv * uv));
  expect(
    outputOf(process.execPath, [inRoot('examples/dist/regression.js'), file, ...names]).split('\n'),
  ).toEqual([
    `Constant: ${(means[0] - u * means[1] - v * means[2]).toPrecision(6)}`,
    `Weight_in_lbs: ${u.toPrecision(6)}`,
    `Horsepower: ${v.toPrecision(6)}`,
    `R² is ${((u * yu + v * yv) / yy).toFixed(4)}, on ${complete.length} of ${cars.length} rows.`,
    '',
  ]);
});

/** The picture's shape, and the level of each pixel, which is 1 for white and falls by 1/80 with each decibel. */
function spectrogramOf(recording) {
  const cwd = temporaryFolder();
  if (recording) writeFileSync(join(cwd, 'in.wav'), recording);
  const args = [inRoot('examples/dist/spectrogram.js'), 'out.png', ...(recording ? ['in.wav'] : [])];
  outputOf(process.execPath, args, { cwd });
  const { shape, data } = parsePng(readFileSync(join(cwd, 'out.png')));
  function levelAt(frame, frequency) {
    const at = 3 * ((shape[0] - 1 - frequency) * shape[1] + frame);
    return (data[at] + data[at + 1] + data[at + 2]) / (3 * 255);
  }
  return { shape, levelAt };
}

test("a recording's spectrogram is in decibels, with time going right and frequency going up", () => {
  // A loud, low tone is followed by a high one that is 20 dB quieter. The second channel would cancel the first.
  const samples = Array.from({ length: 4096 }, (_, at) => {
    const [amplitude, cycles] = at < 2048 ? [30_000, 50] : [3000, 300];
    return Math.round(amplitude * Math.sin((2 * Math.PI * cycles * at) / 1024));
  }).flatMap((sample) => [sample, -sample]);
  const { shape, levelAt } = spectrogramOf(wav(samples, { channels: 2 }));
  expect(shape).toEqual([513, 25, 3]);
  // A Hann window gives half of a tone's amplitude to each neighbouring frequency, and none to the others.
  for (const [frame, cycles, amplitude] of [
    [0, 50, 1],
    [24, 300, 0.1],
  ]) {
    for (let frequency = 0; frequency <= 512; frequency++) {
      const share = [1, 0.5][Math.abs(frequency - cycles)] ?? 0;
      expect(levelAt(frame, frequency)).toBeCloseTo(Math.max(0, 1 + Math.log10(amplitude * share) / 4), 2);
    }
  }
});

test('without a recording, the spectrogram shows a sweep that rises by 240 Hz a second', () => {
  const { levelAt } = spectrogramOf();
  for (const frame of [300, 600, 900]) {
    const levels = Array.from({ length: 513 }, (_, frequency) => levelAt(frame, frequency));
    const seconds = (128 * frame + 512) / 8000;
    expect(Math.abs(levels.indexOf(Math.max(...levels)) - (240 * seconds * 1024) / 8000)).toBeLessThan(1);
  }
});

test('revenue leaves out returned orders and unknown customers', () => {
  const cwd = temporaryFolder();
  writeFileSync(
    join(cwd, 'orders.csv'),
    'customer,amount,returned\n70,1.5,0\n11,20,0\n70,300,1\n99,4000,0\n42,0.25,0\n',
  );
  writeFileSync(join(cwd, 'customers.csv'), 'id,region\n11,5\n42,2\n70,2\n80,9\n');
  expect(
    outputOf(process.execPath, [inRoot('examples/dist/revenue.js'), 'orders.csv', 'customers.csv'], { cwd }),
  ).toBe('Region 2: 1.75\nRegion 5: 20.00\n');
});

test('delays gives the mean at each airport, without the gaps', () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'flights.csv'), 'origin,delay\nSFO,10\nLAX,-4\nSFO,\nSFO,25\n');
  outputOf(process.execPath, [inRoot('examples/dist/delays.js'), 'flights.csv', 'means.csv'], { cwd });
  expect(readFileSync(join(cwd, 'means.csv'), 'utf8')).toBe('origin,delay\n"SFO",17.5\n"LAX",-4.0\n');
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

test('k-means finds three clusters, each at the mean of its points', () => {
  const file = join(temporaryFolder(), 'points.csv');
  // Each cluster is a square of 5 × 5 points, whose squared distances to its middle add up to 100.
  const square = ([x, y]) =>
    Array.from({ length: 25 }, (_, at) => `${x + (at % 5) - 2},${y + Math.floor(at / 5) - 2}\n`);
  writeFileSync(
    file,
    [
      'x,y\n',
      ...[
        [0, 0],
        [100, 10],
        [20, -40],
      ].flatMap(square),
    ].join(''),
  );
  expect(
    outputOf(process.execPath, [inRoot('examples/dist/k-means.js'), file, '3'])
      .trim()
      .split('\n'),
  ).toEqual([
    '25 points around 0.00, 0.00',
    '25 points around 100.00, 10.00',
    '25 points around 20.00, -40.00',
    'After 2 steps, the squared distances to the centres add up to 300.000.',
  ]);
});

test('near-duplicates are grouped, also through a row between them', () => {
  const file = join(temporaryFolder(), 'vectors.csv');
  // A cosine of 0.99 is an angle of 8.1 degrees.
  const rows = [0, 90, 14, 45, 90, 7].map((degrees, at) =>
    [Math.cos, Math.sin].map((part) => (at + 1) * part((degrees * Math.PI) / 180)),
  );
  writeFileSync(file, rows.join('\n'));
  expect(
    outputOf(process.execPath, [inRoot('examples/dist/near-duplicates.js'), file])
      .trim()
      .split('\n'),
  ).toEqual(['Rows 0, 2, 5', 'Rows 1, 4', '3 of 6 rows repeat an earlier one.']);
});
