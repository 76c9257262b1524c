import { DTYPES, defineKernel } from '@warpdock/core/extend';
import { binary, comparison, unary } from './declare.js';

export const equal = comparison('equal', '=', (a, b) => a === b);
/** The only comparison that NaN makes true. */
export const notEqual = comparison('notEqual', '≠', (a, b) => a !== b);
export const less = comparison('less', '<', (a, b) => a < b);
export const lessEqual = comparison('lessEqual', '≤', (a, b) => a <= b);
export const greater = comparison('greater', '>', (a, b) => a > b);
export const greaterEqual = comparison('greaterEqual', '≥', (a, b) => a >= b);

export const and = binary('and', 'Tells where both are true.', ['bool'], (a, b) => a && b);
export const or = binary('or', 'Tells where either is true.', ['bool'], (a, b) => a || b);
export const not = unary('not', 'Tells where x is false.', ['bool'], (x) => !x);

/** One of `a` and `b` must be a buffer, to give the dtype. */
export const where = defineKernel(import.meta.url, {
  name: 'where',
  summary: 'Takes a where the condition is true, and b elsewhere.',
  dtypes: DTYPES,
  inputs: [
    { name: 'condition', kind: 'operand', dtype: 'bool' },
    { name: 'a', kind: 'operand' },
    { name: 'b', kind: 'operand' },
  ],
  outputs: { out: { mayAlias: ['condition', 'a', 'b'] } },
  reference: { each: ({ condition, a, b }) => (condition ? a : b) },
});
