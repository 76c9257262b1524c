import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

interface Manifest {
  readonly name?: string;
  readonly warpdock?: unknown;
  readonly workspaces?: readonly string[] | { readonly packages?: readonly string[] };
  readonly dependencies?: object;
  readonly devDependencies?: object;
  readonly optionalDependencies?: object;
}

const CLI = fileURLToPath(new URL('..', import.meta.url));

/** The folders of the kernel packages in reach, by name. The current project's hide the command's own. */
export function discoverPackages(): [name: string, folder: string][] {
  const project = ancestorsOf(process.cwd()).find((folder) => existsSync(join(folder, 'package.json')));
  const candidates = [
    ...(project ? [project, ...dependenciesOf(project)] : []),
    ...workspaceAround(process.cwd()),
    ...dependenciesOf(CLI),
    ...(CLI.includes('/node_modules/') ? [] : workspaceAround(CLI)),
  ];
  const found = new Map<string, string>();
  for (const folder of candidates) {
    const { name = folder, warpdock } = manifestOf(folder);
    if (warpdock !== undefined && !found.has(name)) found.set(name, realpathSync(folder));
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1));
}

function ancestorsOf(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}

function manifestOf(folder: string): Manifest {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) ?? {};
  } catch {
    // What has no readable manifest doesn't claim to hold kernels.
    return {};
  }
}

/** Not require.resolve, which a package's `exports` can refuse. */
function dependenciesOf(folder: string): string[] {
  const { dependencies, devDependencies, optionalDependencies } = manifestOf(folder);
  const ancestors = ancestorsOf(folder);
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).flatMap(
    (name) => ancestors.map((ancestor) => join(ancestor, 'node_modules', name)).find(existsSync) ?? [],
  );
}

function workspaceAround(start: string): string[] {
  for (const root of ancestorsOf(start)) {
    const patterns = workspacePatterns(root);
    if (patterns.length === 0) continue;
    const foldersOf = (list: readonly string[]): string[] =>
      list.flatMap((pattern) => expand(root, pattern.split('/')));
    const excluded = foldersOf(
      patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
    );
    return foldersOf(patterns).filter((folder) => !excluded.includes(folder));
  }
  return [];
}

function workspacePatterns(root: string): readonly string[] {
  const file = join(root, 'pnpm-workspace.yaml');
  if (existsSync(file)) {
    const list = /^packages:(.*(?:\r?\n[\s#-].*)*)/m.exec(readFileSync(file, 'utf8'))?.[1] ?? '';
    return list.replace(/#.*|^\s*- /gm, '').match(/[^\s,'"[\]]+/g) ?? [];
  }
  const { workspaces = [] } = manifestOf(root);
  return Array.isArray(workspaces) ? workspaces : ((workspaces as { packages?: string[] }).packages ?? []);
}

function expand(folder: string, [segment, ...rest]: readonly string[]): string[] {
  if (!existsSync(folder)) return [];
  if (segment === undefined) return [folder];
  if (!segment.includes('*')) return expand(join(folder, segment), rest);
  const [prefix = '', suffix = ''] = segment.split('*');
  const children = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules' && !entry.name.startsWith('.'))
    .filter(({ name }) => name.startsWith(prefix) && name.endsWith(suffix))
    .map(({ name }) => join(folder, name));
  if (segment !== '**') return children.flatMap((child) => expand(child, rest));
  return [...expand(folder, rest), ...children.flatMap((child) => expand(child, [segment, ...rest]))];
}
