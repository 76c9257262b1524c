import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installedFolderOf } from './find-package.js';

export const CORE = '@warpdock/core';

/** Where this copy of core is installed. Undefined in a bundle. */
export const coreFolder = (): string | undefined => installedFolderOf(import.meta.url, CORE);

let entryPoint: string | undefined;

/** The URL by which a tool can import this copy of core. */
export function coreUrl(): string {
  if (entryPoint) return entryPoint;
  const folder = coreFolder();
  entryPoint = folder ? pathToFileURL(join(folder, 'dist/index.js')).href : String(import.meta.url);
  return entryPoint;
}
