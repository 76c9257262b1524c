// node bench/dist/cpu.js: the CPU backend beside plain JavaScript, on 2^24 floats and on 200,000 vectors.
import { createContext } from '@warpdock/core';
import { normal } from '@warpdock/kernels-random';
import { knn } from '@warpdock/kernels-search';
import { sort } from '@warpdock/kernels-sort';
import { add, sum } from '@warpdock/kernels-sum';
import { fill } from '@warpdock/kernels-zero';
import { checkEach, checkSums, randomFloats } from './data.js';
import { addLoop, searchLoop, sumLoop } from './loops.js';

const LENGTH = 2 ** 24;
const ctx = createContext({ device: 'cpu' });
const [a, b, c] = [randomFloats(LENGTH, 'a'), randomFloats(LENGTH, 'b'), new Float32Array(LENGTH)];
const [x, y, out] = [ctx.from(a), ctx.from(b), ctx.from(c)];

function millisecondsOf(run: () => unknown): string {
  const times = Array.from({ length: 11 }, () => {
    const start = performance.now();
    run();
    ctx.synchronizeSync();
    return performance.now() - start;
  });
  return (times.sort((first, second) => first - second)[5] as number).toFixed(1);
}

function compare(name: string, ours: () => unknown, plain: () => unknown): void {
  console.log(`${name}: ${millisecondsOf(ours)} ms, and ${millisecondsOf(plain)} ms in JavaScript`);
}

console.log(ctx.device.name);
compare(
  'add',
  () => add(x, y, { out }),
  () => addLoop(a, b, c),
);
checkSums(out.readSync(), a, b);
compare(
  'sum',
  () => sum(x).dispose(),
  () => sumLoop(a),
);
checkEach(sum(x).readSync(), () => sumLoop(a), 2 ** -23);
compare(
  'fill',
  () => fill(out, 7),
  () => c.fill(7),
);
checkEach(out.readSync(), () => 7);
compare(
  'sort',
  () => sort(x, { out }),
  () => a.toSorted(),
);
const sorted = a.toSorted();
checkEach(out.readSync(), (index) => sorted[index] as number);

const [vectors, query] = [
  normal(ctx.empty('float32', [200_000, 768])),
  normal(ctx.empty('float32', 768), { seed: 1 }),
];
const [hostVectors, hostQuery] = [vectors.readSync(), query.readSync()];
compare(
  'knn',
  () => knn(vectors, query, { k: 10 }).dispose(),
  () => searchLoop(hostVectors, hostQuery),
);
checkEach([Number(knn(vectors, query, { k: 10 }).indices.readSync()[0])], () =>
  searchLoop(hostVectors, hostQuery),
);
