// Two packages work on the same device memory, with no copy in between.
import { createContext } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { zero } from '@warpdock/kernels-zero';

const LENGTH = 2 ** 20;
const ZEROED = LENGTH / 4;

const a = Float32Array.from({ length: LENGTH }, Math.random);
const b = Float32Array.from({ length: LENGTH }, Math.random);

const ctx = createContext();
const result = await ctx.scope(() => {
  const sums = add(ctx.from(a), ctx.from(b));
  zero(sums.subarray(0, ZEROED));
  return sums.read();
});

const expected = a.map((value, index) => (index < ZEROED ? 0 : value + (b[index] as number)));
const wrong = expected.findIndex((value, index) => value !== result[index]);
if (wrong >= 0) throw new Error(`Element ${wrong} is ${result[wrong]}, not ${expected[wrong]}.`);

console.log(`Added two arrays of ${LENGTH} floats and zeroed the first ${ZEROED}: every element is right.`);
console.log(`Device: ${ctx.device.id} (${ctx.device.name})`);
