import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Manifest {
  readonly name?: string;
  readonly version?: string;
  /** Present in kernel packages. */
  readonly warpdock?: { readonly kernels?: unknown };
  readonly dependencies?: object;
  readonly devDependencies?: object;
  readonly optionalDependencies?: object;
}

export function manifestOf(directory: string): Manifest {
  return JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
}

/** The first of a folder and those above it that holds `path`. */
export function nearestWith(path: string, directory: string): string | undefined {
  if (existsSync(join(directory, path))) return directory;
  return directory === dirname(directory) ? undefined : nearestWith(path, dirname(directory));
}

/** The folders of a package's installed dependencies, by the names that it imports them by. */
export function dependenciesOf(directory: string): [name: string, folder: string][] {
  const { dependencies, devDependencies, optionalDependencies } = manifestOf(directory);
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).flatMap((name) => {
    const path = join('node_modules', name);
    const holder = nearestWith(join(path, 'package.json'), directory);
    return holder ? [[name, join(holder, path)]] : [];
  });
}
