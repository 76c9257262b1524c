// The libraries that can fail to load, since they hold a binary or don't survive a bundler.
import Module from 'node:module';
import { WarpdockError } from '@warpdock/core';

type Lz4 = typeof import('lz4-napi');

let lz4: Lz4 | undefined;

/** webpack and Turbopack follow a plain call of `createRequire`, and then fail on the binary. */
const requireHere = (name: string): unknown =>
  Reflect.apply(Module.createRequire, Module, [import.meta.url])(name);

/** Required rather than imported, so that only a file with LZ4 needs its binary, and a bundler never meets it. */
export function loadLz4(): Lz4 {
  try {
    lz4 ??= requireHere('lz4-napi') as Lz4;
    return lz4;
  } catch (cause) {
    throw didNotLoad('lz4-napi', cause);
  }
}

/** Its libraries are CommonJS, and can't require Node's modules from inside an ES bundle. */
export async function loadNpz(): Promise<typeof import('./stored/npz.js')> {
  try {
    return await import('./stored/npz.js');
  } catch (cause) {
    throw didNotLoad('the zip libraries', cause);
  }
}

function didNotLoad(what: string, cause: unknown): WarpdockError {
  const isBundled = !import.meta.url?.endsWith('/dist/dependencies.js');
  const message = isBundled
    ? `@warpdock/io is in a bundle, where it can't load ${what}. Leave it out: with esbuild, add ` +
      '`--external:@warpdock/*`, or `--external:warpdock` for the git install.'
    : `@warpdock/io could not load ${what} (${(cause as Error).message.split('\n')[0]}). ` +
      'Install the packages again on this system, with their optional dependencies.';
  return new WarpdockError('ERR_UNSUPPORTED', message, { cause });
}
