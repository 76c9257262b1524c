// The members of a pnpm or npm workspace. Every command asks, so it loads no YAML or glob library.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, manifestOf } from './folders.js';

export function workspaceAround(start: string): string[] {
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
