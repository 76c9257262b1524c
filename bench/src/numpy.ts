import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { type Figures, formatNumber } from './table.js';

const TARGET = 0.5;

/** The columns that put our milliseconds beside those that a script in `peers` prints. */
export function besideNumpy(
  ours: number,
  script: string,
  words: readonly (string | number)[],
): Figures[number] {
  const path = fileURLToPath(new URL(`../peers/${script}`, import.meta.url));
  const theirs = Number(execFileSync('python3', [path, ...words.map(String)], { encoding: 'utf8' }));
  return {
    'Warpdock, ms': ours,
    'NumPy, ms': theirs,
    Lead: `${formatNumber(theirs / ours)}×`,
    Target: `${TARGET}×${theirs / ours < TARGET ? ', missed' : ''}`,
  };
}
