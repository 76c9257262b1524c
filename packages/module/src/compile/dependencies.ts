// The files that a compilation read, and whether they are still the same.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';

export interface Dependencies {
  /** The user's own, each with a hash of its contents. */
  readonly files: Readonly<Record<string, string>>;
  /**
   * The folders of the toolkit's and the system's headers, which are too many to hash. An upgrade replaces files, and
   * that changes a folder's stamp.
   */
  readonly folders: Readonly<Record<string, string>>;
}

export const hashOf = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');

export function stampOf(path: string): string {
  const { ino, size, ctimeMs } = statSync(path);
  return `${ino} ${size} ${ctimeMs}`;
}

/** The preprocessor marks each file that it enters. Undefined if one has changed since `start`. */
export function dependenciesOf(
  preprocessed: string,
  restore: (path: string) => string,
  start: number,
): Dependencies | undefined {
  const marked = [...preprocessed.matchAll(/^# 1 "(.*)" 1\b/gm)].map(([, path = '']) =>
    path.replace(/\\(.)/g, '$1'),
  );
  // Source that was given as text is part of the request already.
  const paths = [...new Set(marked.map(restore))]
    .filter((path) => path !== 'source.cu')
    .map((path) => (isAbsolute(path) ? path : `${process.cwd()}/${path}`));
  const toolkit = dirname(
    paths.find((path) => path.endsWith('/cuda_runtime.h')) ?? '/usr/include/cuda_runtime.h',
  );
  try {
    // The preprocessor shortens some of the toolkit's paths, by way of its links.
    const roots = [toolkit, '/usr/include', '/usr/lib/gcc'].flatMap((root) =>
      existsSync(root) ? realpathSync.native(root) : [],
    );
    const installed = new Set(
      paths.filter((path) => {
        const real = realpathSync.native(path);
        return roots.some((root) => real.startsWith(`${root}/`));
      }),
    );
    const own = paths.filter((path) => !installed.has(path));
    const files = Object.fromEntries(own.map((path) => [path, hashOf(readFileSync(path))]));
    if (own.some((path) => statSync(path).ctimeMs > start + 1)) return undefined;
    const folders = [...new Set(Array.from(installed, (path) => dirname(path)))];
    return { files, folders: Object.fromEntries(folders.map((folder) => [folder, stampOf(folder)])) };
  } catch {
    return undefined;
  }
}

/** It throws if a file is gone. */
export function areUnchanged({ files, folders }: Dependencies): boolean {
  return (
    Object.entries(files).every(([path, hash]) => hashOf(readFileSync(path)) === hash) &&
    Object.entries(folders).every(([folder, stamp]) => stampOf(folder) === stamp)
  );
}
