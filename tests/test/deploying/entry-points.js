import { posix } from 'node:path';
import { publicPackages } from '../../../scripts/packages.js';

/** What a user can import, such as '@warpdock/core/extend'. */
const ENTRY_POINTS = publicPackages().flatMap(({ name, exports }) =>
  Object.keys(exports)
    .filter((subpath) => !subpath.endsWith('.json'))
    .map((subpath) => posix.join(name, subpath)),
);

/** Code that makes a process take itself for one on another system. */
export const pretending = (platform, arch) =>
  `Object.defineProperties(process, { platform: { value: '${platform}' }, arch: { value: '${arch}' } });`;

/** Node's report names no glibc where there is none. */
export const PRETENDING_MUSL = 'process.report.getReport = () => ({ header: {}, sharedObjects: [] });';

/** A module that imports everything, and prints how many addons that loaded and what opening a context says. */
export const importingAll = (pretence) => `
  ${pretence}
  let addons = 0;
  const { dlopen } = process;
  process.dlopen = (...args) => { addons++; return dlopen(...args); };
  for (const name of ${JSON.stringify(ENTRY_POINTS)}) await import(name);
  const outcome = { addons };
  try {
    (await import('@warpdock/core')).createContext({ device: 'cpu' });
  } catch ({ code, message }) {
    Object.assign(outcome, { code, message });
  }
  console.log(JSON.stringify(outcome));`;
