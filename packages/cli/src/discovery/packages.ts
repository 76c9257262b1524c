import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ancestorsOf, manifestOf } from './folders.js';
import { workspaceAround } from './workspace.js';

const CLI = fileURLToPath(new URL('../..', import.meta.url));

/** The folders of the kernel packages in reach, by name. The current project's hide the command's own. */
export function discoverPackages(): [name: string, folder: string][] {
  const project = ancestorsOf(process.cwd()).find((folder) => existsSync(join(folder, 'package.json')));
  const candidates = [
    ...(project ? [project, ...dependenciesOf(project)] : []),
    ...workspaceAround(process.cwd()),
    ...dependenciesOf(CLI),
    ...(CLI.split(sep).includes('node_modules') ? [] : workspaceAround(CLI)),
  ];
  const found = new Map<string, string>();
  for (const folder of candidates) {
    const { name = folder, warpdock } = manifestOf(folder);
    if (warpdock !== undefined && !found.has(name)) found.set(name, realpathSync(folder));
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Whether a package comes with the command. Any other's kernel wins over one of these with the same name. */
export function isBundled(name: string): boolean {
  return Object.hasOwn(manifestOf(CLI).dependencies ?? {}, name);
}

/** Not require.resolve, which a package's `exports` can refuse. */
function dependenciesOf(folder: string): string[] {
  const { dependencies, devDependencies, optionalDependencies } = manifestOf(folder);
  const ancestors = ancestorsOf(folder);
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).flatMap(
    (name) => ancestors.map((ancestor) => join(ancestor, 'node_modules', name)).find(existsSync) ?? [],
  );
}
