// Both backends treat accesses to neighbouring elements together. These kernels' indices form runs of every kind and length.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kernel } from '../dist/index.js';
import { ctx, pattern, upload, valuesOf } from './support/context.js';

const [GRID, LENGTH, RESULTS] = [5, 80, 12];
const run = fc.tuple(
  fc.nat(LENGTH),
  fc.constantFrom(0, 1, 1, 4, -1),
  fc.constantFrom(1, 15, 16, 17, 32, 65, 320),
);
const runs = fc
  .array(run, { minLength: 1, maxLength: 6 })
  .map((all) => all.flatMap(([start, step, length]) => Array.from({ length }, (_, i) => start + step * i)));
/** Starts that follow one rule in every thread, and the same with one thread that strays. */
const regular = [
  (i) => (i >> 4) % 20,
  (i) => (i % 16) + ((i >> 4) % 5),
  (i) => (3 * i) % 16,
  (i) => (3 * i) % 19,
].flatMap((rule) => [rule, (i) => rule(i) + (i % 64 === 47)]);

const body = ({ blockDim, blockIdx, globalIdx, threadIdx, shared, syncThreads }, out, x, starts, skips) => {
  const [tile, own] = [shared('int32', 80), new Int32Array(12)];
  for (let i = threadIdx.x; i < 80; i += blockDim.x) tile[i] = x[i] ^ blockIdx.x;
  for (let i = 0; i < 12; i++) own[i] = x[i] ^ globalIdx.x;
  syncThreads();
  const [row, start] = [out[globalIdx.x], starts[globalIdx.x]];
  if (skips[globalIdx.x] % 5 === 0) return;
  let at = start & 63;
  if (start > 40) at = (start + 3) & 63;
  const first = tile[at];
  if (start > 60) at = 2;
  const [second, third] = [tile[at], tile[at + 2]];
  const [near, far] = [tile[start & 7] ^ own[start & 7], own[(start & 7) + 3]];
  const [before, after] = [x[start - 1] ?? 7, x[start + 1] ?? 7];
  let walked = 0;
  if (start > 20) at = 3;
  const entered = at;
  for (let i = start & 31, round = 0; round < (start & 3); round++) {
    const here = tile[i];
    i = (i + 5) & 31;
    walked ^= here ^ tile[i] ^ tile[entered];
    at = i;
  }
  let inside = 0;
  const [fixed, outside] = [start & 15, tile[start & 15]];
  if (start % 2 === 0) inside = tile[fixed + 1];
  [row[0], row[1], row[2], row[3], row[4]] = [first, second, third, near, far];
  [row[5], row[6], row[7], row[8], row[9]] = [before, after, walked ^ at, inside ^ outside, tile[fixed + 2]];
  const scaled = tile[2 * (fixed + 9) + 1] ^ own[2 * ((start & 3) + 1)] ^ (x[4 * (start - 3) + 2] ?? 7);
  const mirrored = tile[3 * (20 - fixed)] ^ own[11 - (start & 7)] ^ (x[2 * (30 - start) - 1] ?? 7);
  [row[10], row[11]] = [scaled, mirrored];
};

/** The same function in JavaScript. Each thread fills a whole tile for itself, so the threads can run one by one. */
function expected(block, x, starts, skips) {
  const out = Array.from(starts, () => new Int32Array(RESULTS));
  for (const thread of starts.keys()) {
    const place = {
      blockDim: { x: 1 },
      threadIdx: { x: 0 },
      blockIdx: { x: Math.floor(thread / block) },
      globalIdx: { x: thread },
      shared: (_, length) => new Int32Array(length),
      syncThreads() {},
    };
    body(place, out, x, starts, skips);
  }
  return out.flatMap((row) => [...row]);
}

test.each([16, 65, 256])('blocks of %i threads read what JavaScript does, whatever the pattern', (block) => {
  const launch = kernel(body, { block });
  const x = Int32Array.from(pattern(LENGTH, 1));
  const fill = (values) => Int32Array.from({ length: GRID * block }, (_, i) => values[i % values.length]);
  fc.assert(
    fc.property(runs.map(fill), runs.map(fill), (starts, skips) =>
      ctx.scope(() => {
        const out = upload('int32', new Int32Array(starts.length * RESULTS), [starts.length, RESULTS]);
        launch(out, ...[x, starts, skips].map((array) => ctx.from(array)), { grid: GRID });
        expect(valuesOf(out)).toEqual(expected(block, x, starts, skips));
      }),
    ),
    { examples: regular.map((startOf) => [fill([0]).map((_, i) => startOf(i)), fill([1])]) },
  );
});
