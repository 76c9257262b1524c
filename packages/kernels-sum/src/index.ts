export { add } from './add.js';
export { cumsum, sum } from './sum.js';
