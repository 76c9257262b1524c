import Module from 'node:module';
import { join } from 'node:path';
import { WarpdockError } from '../errors/error.js';
import { bundlerAdvice } from './bundlers.js';
import { installedFolderOf } from './find-package.js';

export interface InstalledPackage {
  /** The full path of one of its files. */
  pathOf(file: string): string;
  /** Loads a dependency that holds a binary. Doing that at its first use lets the package be imported on any system. */
  load<T>(dependency: string): T;
}

/**
 * For a package that needs files of its own at run time. `moduleUrl` is the caller's `import.meta.url`. If that code has been
 * bundled, the error names the bundler's setting.
 */
export function installedPackage(moduleUrl: string, name: string): InstalledPackage {
  const folder = installedFolderOf(moduleUrl, name);
  if (!folder)
    throw new WarpdockError(
      'ERR_UNSUPPORTED',
      `${name} is in a bundle, away from its files. ${bundlerAdvice(moduleUrl)}`,
    );
  return {
    pathOf: (file) => join(folder, file),
    load(dependency) {
      try {
        // webpack and Turbopack follow a plain call of `createRequire`, and then fail on the binary.
        return Reflect.apply(Module.createRequire, Module, [moduleUrl])(dependency);
      } catch (cause) {
        const message =
          `${name} could not load ${dependency} (${(cause as Error).message.split('\n')[0]}). ` +
          'Install the packages again on this system, with their optional dependencies.';
        throw new WarpdockError('ERR_UNSUPPORTED', message, { cause });
      }
    },
  };
}
