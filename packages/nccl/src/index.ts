export type { Group, JoinOptions, ReduceOptions } from './api.js';
export { createGroupId } from './group-id.js';
export { joinGroup } from './join.js';
