// node bench/dist/crossover.js: the length from which `add` of float32 beats a plain JavaScript loop.
import { createContext } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { checkSums, randomFloats } from './data.js';
import { addLoop } from './loops.js';

const ctx = createContext();

function microsecondsOf(run: () => unknown): number {
  const times = Array.from({ length: 101 }, () => {
    const start = performance.now();
    run();
    return 1000 * (performance.now() - start);
  });
  return times.sort((a, b) => a - b)[50] as number;
}

console.log(`${ctx.device.name}, in µs\nlength\tloop\tresident, and waited for\tuploaded and downloaded`);
for (let length = 2 ** 20; length >= 2 ** 8; length /= 2) {
  ctx.scope(() => {
    const [a, b, c] = [randomFloats(length, 'a'), randomFloats(length, 'b'), new Float32Array(length)];
    const [x, y, out] = [ctx.from(a), ctx.from(b), ctx.from(c)];
    const resident = (): void => {
      add(x, y, { out });
      ctx.synchronizeSync();
    };
    const copied = (): void => {
      x.write(a);
      y.write(b);
      add(x, y, { out }).readSync({ into: c });
    };
    const times = [() => addLoop(a, b, c), resident, copied].map(microsecondsOf);
    checkSums(out.readSync(), a, b);
    console.log([length, ...times.map((time) => time.toFixed(1))].join('\t'));
  });
}
