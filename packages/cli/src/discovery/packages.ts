import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ancestorsOf, manifestOf } from './folders.js';
import { workspaceMembers } from './workspace.js';

const CLI = fileURLToPath(new URL('../..', import.meta.url));
const BUILT_IN = new Set(Object.keys(manifestOf(CLI).dependencies ?? {}));

/** The names and folders of all kernel packages. If the current project has one that the command has too, the project's is used. */
export async function discoverPackages(): Promise<[name: string, folder: string][]> {
  const project = ancestorsOf(process.cwd()).find((folder) => existsSync(join(folder, 'package.json')));
  const candidates = [
    ...(project ? [project, ...dependenciesOf(project)] : []),
    ...(await workspaceMembers(process.cwd())),
    ...dependenciesOf(CLI),
    ...(CLI.split(sep).includes('node_modules') ? [] : await workspaceMembers(CLI)),
  ];
  const found = new Map<string, string>();
  for (const folder of candidates) {
    const { name = folder, warpdock } = manifestOf(folder);
    if (warpdock !== undefined && !found.has(name)) found.set(name, realpathSync(folder));
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Whether a package comes with the command. When two kernels have one name, the one that isn't built in wins. */
export function isBuiltIn(name: string): boolean {
  return BUILT_IN.has(name);
}

/** This looks in node_modules itself, because a package's `exports` can hide its package.json from `require.resolve`. */
function dependenciesOf(folder: string): string[] {
  const { dependencies, devDependencies, optionalDependencies } = manifestOf(folder);
  const ancestors = ancestorsOf(folder);
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).flatMap(
    (name) => ancestors.map((ancestor) => join(ancestor, 'node_modules', name)).find(existsSync) ?? [],
  );
}
