// node examples/dist/option-price.js [PATHS]: a European call by Monte Carlo, beside Black and Scholes.
import { createContext } from '@warpdock/core';
import { erf, grid } from '@warpdock/jit';

const [SPOT, STRIKE, RATE, VOLATILITY, YEARS] = [100, 105, 0.03, 0.2, 1];
const paths = Number(process.argv[2] ?? 1e9);
if (!Number.isSafeInteger(paths) || paths < 2) throw new Error('PATHS must be a whole number, 2 or more.');

const spread = VOLATILITY * Math.sqrt(YEARS);
const drift = Math.log(SPOT) + RATE * YEARS - spread ** 2 / 2;
const discount = Math.exp(-RATE * YEARS);

/** Scrambles 32 bits, as the last step of MurmurHash3 does. */
function scramble(bits: number): number {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** A number between 0 and 1 that depends only on the path and the draw, so that no thread needs any state. */
function uniform(path: number, draw: number): number {
  const key = scramble(2 * Math.floor(path / 2 ** 32) + draw);
  return ((scramble(scramble(path) ^ key) >>> 9) + 0.5) / 2 ** 23;
}

const simulate = grid(
  ([path], drift, spread, strike) => {
    const normal = Math.sqrt(-2 * Math.log(uniform(path, 1))) * Math.cos(2 * Math.PI * uniform(path, 2));
    const payoff = Math.max(Math.exp(drift + spread * normal) - strike, 0);
    return { payoff, square: payoff ** 2 };
  },
  { uses: { scramble, uniform }, precision: 'float32' },
);

const ctx = createContext();
const start = performance.now();
// No path is ever stored: only the two means are.
const means = simulate.mean(drift, spread, STRIKE, { shape: paths, context: ctx });
const [payoff, square] = await Promise.all([means.payoff.item(), means.square.item()]);

const price = discount * payoff;
const standardError = discount * Math.sqrt((square - payoff ** 2) / paths);
const cdf = (x: number): number => 0.5 * (1 + erf(x / Math.SQRT2));
const distance = (drift - Math.log(STRIKE)) / spread;
const closedForm = SPOT * cdf(distance + spread) - STRIKE * discount * cdf(distance);
const errors = Math.abs(price - closedForm) / standardError;

console.log(`${paths} paths on ${ctx.device.name}, in ${Math.round(performance.now() - start)} ms`);
console.log(`Price ${price.toFixed(5)} ± ${standardError.toFixed(5)}; closed form ${closedForm.toFixed(5)}`);
console.log(`Off by ${errors.toFixed(2)} standard errors. Peak device memory: ${ctx.memory().peak} bytes`);
if (!(errors <= 4)) process.exitCode = 1;
