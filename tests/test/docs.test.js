// Runs the manual's examples. In a `js` block, the comments after console.log are what it must print; in a
// `console` block, the lines after each `$ ` command are. A word after the language says what the block
// needs, and a `cpp` block that names a .cu file is there for the page's other blocks.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createContext } from '@warpdock/core';
import { expect, test } from 'vitest';
import { isReal, STAND_INS, sharingOneCard } from '../../packages/nccl/test/support.js';
import { has, inRoot, outputOf, outputOfModule, temporaryFolder } from './support.js';

const pages = [
  'README.md',
  ...readdirSync(inRoot('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
  ...readdirSync(inRoot('packages')).flatMap((name) =>
    readdirSync(inRoot(`packages/${name}`)).includes('README.md') ? [`packages/${name}/README.md`] : [],
  ),
];

const AVAILABLE = {
  '': true,
  nvcc: has('nvcc'),
  nccl: true,
  card: has('nvcc') && createContext().device.kind === 'cuda',
};

function fencesIn(page, language) {
  const fence = new RegExp(`^\`\`\`${language} ?(\\S*)\\n([^]*?)^\`\`\``, 'gm');
  return [...readFileSync(inRoot(page), 'utf8').matchAll(fence)].map(([, word, text]) => ({ word, text }));
}

function blocksOf(language) {
  return pages.flatMap((page) =>
    fencesIn(page, language).flatMap(({ word, text }, index) =>
      AVAILABLE[word] ? [[page, index + 1, text, word]] : [],
    ),
  );
}

function project(page) {
  const cwd = temporaryFolder();
  for (const { word, text } of fencesIn(page, 'cpp'))
    if (/^\w+\.cu$/.test(word)) writeFileSync(join(cwd, word), text);
  symlinkSync(inRoot('tests/node_modules'), join(cwd, 'node_modules'));
  mkdirSync(join(cwd, 'bin'));
  symlinkSync(inRoot('packages/cli/bin/warpdock.js'), join(cwd, 'bin/warpdock'));
  return {
    cwd,
    env: { WARPDOCK_CACHE: join(cwd, 'cache'), PATH: `${join(cwd, 'bin')}${delimiter}${process.env.PATH}` },
  };
}

test.each(blocksOf('js'))('%s, program %i', (page, _, source, needs) => {
  const expected = [...source.matchAll(/console\.log\(.*\); \/\/ (.*)$/gm)].map(([, line]) => `${line}\n`);
  expect(expected).not.toEqual([]);
  const where = project(page);
  if (needs === 'nccl')
    Object.assign(where.env, isReal ? sharingOneCard(0) : { ...STAND_INS, WARPDOCK_DEVICE: 'cuda' });
  expect(outputOfModule(source, where)).toBe(expected.join(''));
});

test.each(blocksOf('console'))('%s, commands %i', (page, _, text) => {
  const where = project(page);
  for (const step of text.split(/^\$ /m).slice(1)) {
    const [command, ...lines] = step.split('\n');
    expect(outputOf('bash', ['-o', 'pipefail', '-c', command], where), command).toBe(lines.join('\n'));
  }
});
