// Reads the manual's pages, for the tests that run their examples and follow their links.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { inRoot, outputOf } from './support.js';

export const PAGES = [
  ...readdirSync(inRoot('')),
  ...readdirSync(inRoot('docs')).map((name) => `docs/${name}`),
  ...readdirSync(inRoot('packages')).map((name) => `packages/${name}/README.md`),
  'packages/core/EXTEND.md',
  'bench/README.md',
].filter((page) => page.endsWith('.md') && existsSync(inRoot(page)));

export const FENCE = /^```(\S*) ?(\S*)\n(.*?)^```/gms;

/** A page's code blocks, in order. `word` is what follows the language on a block's first line. */
export function fencesIn(page) {
  const fences = readFileSync(inRoot(page), 'utf8').matchAll(FENCE);
  return [...fences].map(([, language, word, text]) => ({ language, word, text }));
}

/** Runs each `$ ` command of a `console` block, which must print the lines that follow it. */
export function expectTranscript(text, where) {
  for (const step of text.split(/^\$ /m).slice(1)) {
    const [command, ...lines] = step.split('\n');
    expect(outputOf('bash', ['-o', 'pipefail', '-c', command], where), command).toBe(lines.join('\n'));
  }
}
