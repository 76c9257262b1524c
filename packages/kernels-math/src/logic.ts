import { DTYPES, defineKernel } from '@warpdock/core/extend';
import { binary, comparison, predicate, unary } from './declare.js';

export const equal = comparison('equal', '=', (a, b) => a === b);
/** The only comparison that NaN makes true. */
export const notEqual = comparison('notEqual', '≠', (a, b) => a !== b);
export const less = comparison('less', '<', (a, b) => a < b);
export const lessEqual = comparison('lessEqual', '≤', (a, b) => a <= b);
export const greater = comparison('greater', '>', (a, b) => a > b);
export const greaterEqual = comparison('greaterEqual', '≥', (a, b) => a >= b);

// biome-ignore lint/suspicious/noShadowRestrictedNames: it is the kernel's public name
export const isNaN = predicate('isNaN', 'Tells where x is NaN.', Number.isNaN);
// biome-ignore lint/suspicious/noShadowRestrictedNames: it is the kernel's public name
export const isFinite = predicate('isFinite', 'Tells where x is neither NaN nor infinite.', Number.isFinite);

export const and = binary('and', 'Tells where both are true.', ['bool'], (a, b) => a && b);
export const or = binary('or', 'Tells where either is true.', ['bool'], (a, b) => a || b);
export const not = unary('not', 'Tells where x is false.', ['bool'], (x) => !x);

/** If both `a` and `b` are numbers, the option `dtype` or `out` gives the dtype. */
export const where = defineKernel(import.meta.url, {
  name: 'where',
  summary: 'Takes a where the condition is true, and b elsewhere.',
  dtypes: DTYPES,
  inputs: [
    { name: 'condition', kind: 'broadcast', dtype: 'bool' },
    { name: 'a', kind: 'broadcast' },
    { name: 'b', kind: 'broadcast' },
  ],
  outputs: { out: { valuesOf: ['a', 'b'], mayAlias: ['condition', 'a', 'b'] } },
  reference: { each: ({ condition, a, b }) => (condition ? a : b) },
});
