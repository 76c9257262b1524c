import { results } from './kernels.js';

console.log(JSON.stringify(results()));
