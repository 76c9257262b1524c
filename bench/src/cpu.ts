// node bench/dist/cpu.js: the CPU backend beside plain JavaScript, on 2^24 floats.
import { createContext } from '@warpdock/core';
import { add, sum } from '@warpdock/kernels-sum';
import { fill } from '@warpdock/kernels-zero';
import { checkEach, checkSums, randomFloats } from './data.js';

const LENGTH = 2 ** 24;
const ctx = createContext({ device: 'cpu' });
const [a, b, c] = [randomFloats(LENGTH, 'a'), randomFloats(LENGTH, 'b'), new Float32Array(LENGTH)];
const [x, y, out] = [ctx.from(a), ctx.from(b), ctx.from(c)];

function addLoop(left: Float32Array, right: Float32Array, result: Float32Array): void {
  for (let index = 0; index < result.length; index++)
    result[index] = (left[index] as number) + (right[index] as number);
}

function sumLoop(values: Float32Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index] as number;
  return total;
}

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
