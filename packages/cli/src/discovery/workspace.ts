// Finds the members of a pnpm or npm workspace. Every command asks, so the libraries are loaded only inside a workspace.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { warn } from '../failure.js';
import { ancestorsOf, manifestOf } from './folders.js';

/** The folders of the members of the nearest workspace at or above `start`. */
export async function workspaceMembers(start: string): Promise<string[]> {
  for (const root of ancestorsOf(start)) {
    const patterns = await patternsOf(root);
    if (patterns.length === 0) continue;
    const { globSync } = await import('tinyglobby');
    const manifests = globSync(patterns.map(manifestPattern), {
      cwd: root,
      absolute: true,
      expandDirectories: false,
      ignore: ['**/node_modules/**'],
    });
    return manifests.sort().map((manifest) => dirname(manifest));
  }
  return [];
}

function manifestPattern(folderPattern: string): string {
  if (folderPattern.startsWith('!')) return `!${manifestPattern(folderPattern.slice(1))}`;
  return posix.join(folderPattern, 'package.json');
}

async function patternsOf(root: string): Promise<string[]> {
  const file = join(root, 'pnpm-workspace.yaml');
  const settings = existsSync(file) ? await readYaml(file) : manifestOf(root).workspaces;
  // npm lists the patterns directly. pnpm, and Yarn in its long form, list them under `packages`.
  const patterns: unknown = Array.isArray(settings) ? settings : Object(settings).packages;
  return Array.isArray(patterns) ? patterns.filter((pattern) => typeof pattern === 'string') : [];
}

/** A file that can't be read must not stop the command, whose own kernels still work. */
async function readYaml(file: string): Promise<unknown> {
  const { loadAll } = await import('js-yaml');
  try {
    // Unlike `load`, this accepts an empty file.
    return loadAll(readFileSync(file, 'utf8'))[0];
  } catch (error) {
    warn(`skipped the workspace in ${file}: ${(error as Error).message.split('\n')[0]}`);
    return undefined;
  }
}
