export * from './arithmetic.js';
export * from './cast.js';
export * from './functions.js';
export * from './logic.js';
export * from './rounding.js';
