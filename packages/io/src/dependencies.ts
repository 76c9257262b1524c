import { installedPackage } from '@warpdock/core/extend';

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
