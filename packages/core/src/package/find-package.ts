import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WarpdockError } from '../errors/error.js';
import { bundlerAdvice } from './bundlers.js';
import { manifestOf, nearestWith } from './manifest.js';

export interface PackageInfo {
  readonly name: string;
  readonly version: string;
  readonly directory: string;
}

/** The package that holds a module. */
export function findPackage(moduleUrl: string): PackageInfo {
  const directory = packageFolderOf(moduleUrl);
  if (!directory) {
    const message = `No package.json was found above ${moduleUrl}, so it seems to be a bundle.`;
    throw new WarpdockError('ERR_KERNEL_LOAD', `${message} ${bundlerAdvice(moduleUrl)}`);
  }
  const { name = directory, version = '0.0.0' } = manifestOf(directory);
  return { name, version, directory };
}

/** Undefined if the module is in a bundle, whose URL is another package's, or is missing, as in CommonJS. */
export function installedFolderOf(moduleUrl: string | undefined, name: string): string | undefined {
  const folder = moduleUrl?.startsWith('file:') ? packageFolderOf(moduleUrl) : undefined;
  return folder && manifestOf(folder).name === name ? folder : undefined;
}

export function packageFolderOf(moduleUrl: string): string | undefined {
  return nearestWith('package.json', dirname(fileURLToPath(moduleUrl)));
}
