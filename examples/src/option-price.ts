// node examples/dist/option-price.js [PATHS]: a European call by Monte Carlo, beside Black and Scholes.
import { createContext } from '@warpdock/core';
import { exp, maximum, multiply, subtract } from '@warpdock/kernels-math';
import { normal } from '@warpdock/kernels-random';
import { mean, variance } from '@warpdock/kernels-stats';
import { add } from '@warpdock/kernels-sum';

const [SPOT, STRIKE, RATE, VOLATILITY, YEARS] = [100, 105, 0.03, 0.2, 1];
const paths = Number(process.argv[2] ?? 1e9);
if (!Number.isSafeInteger(paths) || paths < 2) throw new Error('PATHS must be a whole number, 2 or more.');
const chunk = Math.min(2 ** 25, Math.ceil(paths / 4));

const spread = VOLATILITY * Math.sqrt(YEARS);
const drift = Math.log(SPOT) + RATE * YEARS - spread ** 2 / 2;
const discount = Math.exp(-RATE * YEARS);

const ctx = createContext();

/** Only two numbers come back from each chunk. */
function simulate(offset: number, count: number): Promise<[mean: number, variance: number]> {
  return ctx.scope(() => {
    const out = normal(ctx.empty('float32', count), { seed: 2026, offset });
    exp(add(multiply(out, spread, { out }), drift, { out }), { out });
    maximum(subtract(out, STRIKE, { out }), 0, { out });
    return Promise.all([mean(out).item(), variance(out).item()]);
  });
}

/** The normal distribution function, by its power series. */
function phi(x: number): number {
  let [total, term] = [0, x];
  for (let odd = 3; total + term !== total; odd += 2) [total, term] = [total + term, (term * x * x) / odd];
  return 0.5 + (total * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
}

const start = performance.now();
let [payoff, square] = [0, 0];
for (let offset = 0; offset < paths; offset += chunk) {
  const count = Math.min(chunk, paths - offset);
  const [chunkMean, chunkVariance] = await simulate(offset, count);
  payoff += (chunkMean * count) / paths;
  square += ((chunkVariance + chunkMean ** 2) * count) / paths;
}

const price = discount * payoff;
const standardError = discount * Math.sqrt((square - payoff ** 2) / paths);
const distance = (drift - Math.log(STRIKE)) / spread;
const closedForm = SPOT * phi(distance + spread) - STRIKE * discount * phi(distance);
const errors = Math.abs(price - closedForm) / standardError;

console.log(`${paths} paths on ${ctx.device.name}, in ${Math.round(performance.now() - start)} ms`);
console.log(`Price ${price.toFixed(5)} ± ${standardError.toFixed(5)}; closed form ${closedForm.toFixed(5)}`);
console.log(`Off by ${errors.toFixed(2)} standard errors. Peak device memory: ${ctx.memory().peak} bytes`);
if (!(errors <= 4)) process.exitCode = 1;
