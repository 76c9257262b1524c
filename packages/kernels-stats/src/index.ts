export { argmax, argmin, max, min } from './extremes.js';
export { histogram } from './histogram.js';
export { mean, variance } from './moments.js';
