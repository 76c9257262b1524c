export { argmax, argmin, max, min } from './extremes.js';
export { histogram } from './histogram.js';
export { mean, variance } from './moments.js';
export { quantile } from './quantile.js';
