// The files that the tables on files read. peers/files.py writes them.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { temporaryFolder } from '../folder.js';

export interface Samples extends Disposable {
  readonly folder: string;
  pathOf(name: string): string;
}

export function runPython(...words: string[]): string {
  const script = fileURLToPath(new URL('../../peers/files.py', import.meta.url));
  return execFileSync(process.env.WARPDOCK_PYTHON ?? 'python3', [script, ...words], { encoding: 'utf8' });
}

/** They take a while to make, so WARPDOCK_SAMPLES may name a folder that keeps them. The CPU gets a tenth of the rows. */
export function samplesOf(names: readonly string[]): Samples {
  using ctx = createContext();
  const scale = ctx.device.kind === 'cuda' ? '10' : '1';
  const kept = process.env.WARPDOCK_SAMPLES;
  const temporary = kept ? undefined : temporaryFolder();
  const folder = temporary?.path ?? join(kept as string, scale);
  mkdirSync(folder, { recursive: true });
  const missing = [...new Set(names)].filter((name) => !existsSync(join(folder, name)));
  if (missing.length > 0) runPython('make', folder, scale, ...missing);
  return {
    folder,
    pathOf: (name) => join(folder, name),
    [Symbol.dispose]: () => temporary?.[Symbol.dispose](),
  };
}
