// The libraries that can fail to load, since they hold a binary or don't survive a bundler.
import { installedPackage } from '@warpdock/core/extend';

type Lz4 = typeof import('lz4-napi');

let lz4: Lz4 | undefined;

export function loadLz4(): Lz4 {
  lz4 ??= installedPackage(import.meta.url, '@warpdock/io').load<Lz4>('lz4-napi');
  return lz4;
}

/** Its libraries are CommonJS, and can't require Node's modules from inside an ES bundle. */
export async function loadNpz(): Promise<typeof import('./stored/npz.js')> {
  try {
    return await import('./stored/npz.js');
  } catch (error) {
    // If a bundler is the cause, this throws an error that says so.
    installedPackage(import.meta.url, '@warpdock/io');
    throw error;
  }
}
