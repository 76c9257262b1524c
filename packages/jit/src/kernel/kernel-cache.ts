import { LRUCache } from 'lru-cache';

const MOST_KEYS = 128;

/** Gives what `make` gave for an equal key, or else calls it. The key's items are compared as text. */
export type KernelCache = <Made extends object>(key: readonly unknown[], make: () => Made) => Made;

/** For a package that defines kernels for each size, which takes some milliseconds. It keeps the most recently used. */
export function createKernelCache(): KernelCache {
  const made = new LRUCache<string, object>({ max: MOST_KEYS });
  return <Made extends object>(key: readonly unknown[], make: () => Made): Made => {
    const text = String(key);
    if (!made.has(text)) made.set(text, make());
    return made.get(text) as Made;
  };
}
