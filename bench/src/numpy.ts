import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { type Figures, formatNumber } from './table.js';

/** The columns that put our milliseconds beside those that a script in `peers` prints. */
export function besideNumpy(
  ours: number,
  script: string,
  words: readonly (string | number)[],
  target = 0.5,
): Figures[number] {
  const path = fileURLToPath(new URL(`../peers/${script}`, import.meta.url));
  const python = process.env.WARPDOCK_PYTHON ?? 'python3';
  const theirs = Number(execFileSync(python, [path, ...words.map(String)], { encoding: 'utf8' }));
  return {
    'Warpdock, ms': ours,
    'NumPy, ms': theirs,
    Lead: `${formatNumber(theirs / ours)}×`,
    Target: `${target}×${theirs / ours < target ? ', missed' : ''}`,
  };
}
