export { arange } from './arange.js';
export { concat } from './concat.js';
export { scatter } from './scatter.js';
export { slice } from './slice.js';
export { transpose } from './transpose.js';
