import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildPackage } from '../native-build/build-package.js';
import { checkLibraries } from './libraries.js';
import { RELEASE_ENVIRONMENT } from './settings.js';

/** Builds a package afresh for every card, whatever this machine's settings are, and checks the result. */
export async function buildForRelease(directory: string): Promise<string> {
  if (!existsSync(join(directory, 'README.md'))) throw new Error('A release needs a README.md.');
  Object.assign(process.env, RELEASE_ENVIRONMENT);
  rmSync(join(directory, 'lib'), { recursive: true, force: true });
  return [await buildPackage(directory), ...checkLibraries([directory])].join('\n');
}
