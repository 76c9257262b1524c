export type { Format } from './format.js';
export type { Progress, ReadArrayOptions, WriteArrayOptions } from './options.js';
export { readArray } from './read-array.js';
export { writeArray } from './write-array.js';
