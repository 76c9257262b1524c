import { WarpdockError } from '@warpdock/core';
import { installedPackage } from '@warpdock/core/extend';
import type sharp from 'sharp';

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

export function loadSharp(): typeof sharp {
  try {
    return installedPackage(import.meta.url, '@warpdock/io').load<typeof sharp>('sharp');
  } catch (error) {
    // Core's advice is for a dependency that is installed by itself, and an optional peer is not.
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    if (cause?.code !== 'MODULE_NOT_FOUND') throw error;
    throw new WarpdockError(
      'ERR_UNSUPPORTED',
      'PNG and JPEG need the package sharp, which is not installed. Add it where Warpdock is installed, as with `npm install sharp`.',
      { cause },
    );
  }
}
