// Finds nvcc, and asks what it can build.
import { execFileSync } from 'node:child_process';
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { findPrograms } from './programs.js';

/** Machine code for each. The last also has PTX, for cards that come later. */
export const RELEASE_ARCHITECTURES: readonly string[] = [
  '75-real',
  '80-real',
  '86-real',
  '89-real',
  '90-real',
  '100-real',
  '120',
];

/** The path to run for the nvcc that CUDACXX names, or else for the one on the PATH. */
export function findNvcc(): string | undefined {
  const [found] = findPrograms(process.env.CUDACXX || 'nvcc');
  if (!found) return undefined;
  // nvcc looks for its toolkit beside the path that it was run by, so links to it must be followed. But ccache and
  // its like choose the compiler by the name that they were run by, so a link to one of those must not.
  return linksFrom(found).findLast((path) => basename(path).startsWith('nvcc')) ?? found;
}

/** The path, its target if it is a link, and so on. */
function linksFrom(path: string): string[] {
  if (!lstatSync(path).isSymbolicLink()) return [path];
  return [path, ...linksFrom(resolve(realpathSync(dirname(path)), readlinkSync(path)))];
}

/** Such as '13.0.88', or undefined if there is no nvcc that runs. */
export function nvccVersion(nvcc: string | undefined = findNvcc()): string | undefined {
  return nvcc && /, V(\d+\.\d+\.\d+)/.exec(ask(nvcc, '--version'))?.[1];
}

/** The architectures that an nvcc builds for, such as 90 for sm_90, from the oldest to the newest. */
export function nvccArchitectures(nvcc: string): number[] {
  const numbers = (ask(nvcc, '--list-gpu-code').match(/\d+/g) ?? []).map(Number);
  return [...new Set(numbers)].sort((a, b) => a - b);
}

function ask(nvcc: string, flag: string): string {
  try {
    return execFileSync(nvcc, [flag], { encoding: 'utf8', stdio: 'pipe' });
  } catch {
    return '';
  }
}
