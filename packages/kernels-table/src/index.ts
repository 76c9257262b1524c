export { filter, nonzero } from './filter.js';
export { groupBy, unique } from './groups.js';
export { lookup, searchSorted } from './search.js';
