// koffi loads its binary as it is imported, so that waits until a library is opened.
import Module from 'node:module';
import { WarpdockError } from '@warpdock/core';
import type Koffi from 'koffi';

let koffi: typeof Koffi | undefined;

/** webpack and Turbopack follow a plain call of `createRequire`, and then fail on the binary. */
const requireHere = (name: string): unknown =>
  Reflect.apply(Module.createRequire, Module, [import.meta.url])(name);

export function loadKoffi(): typeof Koffi {
  try {
    koffi ??= requireHere('koffi') as typeof Koffi;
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
