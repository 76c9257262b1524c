export * from './gather.js';
export * from './sort.js';
