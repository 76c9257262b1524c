import { findPackage } from '../package/find-package.js';

/** A registered symbol, so that one copy of core can ask another's buffers where they come from. */
export const ORIGIN = Symbol.for('warpdock.origin');

export function describeThisCopy(): string {
  const { name, version, directory } = findPackage(import.meta.url);
  return `${name} ${version} at ${directory}`;
}
