import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WarpdockError } from '../errors/error.js';

export interface PackageInfo {
  readonly name: string;
  readonly version: string;
  readonly directory: string;
}

/** The package that holds a module. */
export function findPackage(moduleUrl: string): PackageInfo {
  for (let directory = dirname(fileURLToPath(moduleUrl)); ; directory = dirname(directory)) {
    const manifest = join(directory, 'package.json');
    if (existsSync(manifest)) {
      const { name = directory, version = '0.0.0' } = JSON.parse(readFileSync(manifest, 'utf8'));
      return { name, version, directory };
    }
    if (directory === dirname(directory)) {
      throw new WarpdockError(
        'ERR_KERNEL_LOAD',
        `No package.json was found above ${moduleUrl}. Keep Warpdock's packages out of bundles.`,
      );
    }
  }
}
