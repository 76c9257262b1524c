// koffi loads its binary as it is imported, so that waits until a library is opened.
import { createRequire } from 'node:module';
import { WarpdockError } from '@warpdock/core';
import type Koffi from 'koffi';

let koffi: typeof Koffi | undefined;

export function loadKoffi(): typeof Koffi {
  try {
    koffi ??= createRequire(import.meta.url)('koffi') as typeof Koffi;
    return koffi;
  } catch (cause) {
    const isBundled = !import.meta.url?.endsWith('/dist/koffi.js');
    const message = isBundled
      ? '@warpdock/ffi is in a bundle, away from koffi. Leave it out: with esbuild, add `--external:@warpdock/*`, ' +
        'or `--external:warpdock` for the git install.'
      : `koffi did not load (${(cause as Error).message.split('\n')[0]}). ` +
        'Install the packages again on this system, with their optional dependencies.';
    throw new WarpdockError('ERR_UNSUPPORTED', message, { cause });
  }
}
