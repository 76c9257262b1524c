// Runs the manual's examples. In a `js` block, the comments after console.log are what it must print; in a
// `console` block, the lines after each `$ ` command are.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { inRoot, outputOf, outputOfModule, temporaryFolder } from './support.js';

const pages = [
  'README.md',
  ...readdirSync(inRoot('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
  ...readdirSync(inRoot('packages')).flatMap((name) =>
    readdirSync(inRoot(`packages/${name}`)).includes('README.md') ? [`packages/${name}/README.md`] : [],
  ),
];

function blocksOf(language) {
  const fence = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm');
  return pages.flatMap((page) =>
    [...readFileSync(inRoot(page), 'utf8').matchAll(fence)].map(([, text], index) => [page, index + 1, text]),
  );
}

function project() {
  const cwd = temporaryFolder();
  symlinkSync(inRoot('tests/node_modules'), join(cwd, 'node_modules'));
  mkdirSync(join(cwd, 'bin'));
  symlinkSync(inRoot('packages/cli/bin/warpdock.js'), join(cwd, 'bin/warpdock'));
  return { cwd, env: { PATH: `${join(cwd, 'bin')}${delimiter}${process.env.PATH}` } };
}

test.each(blocksOf('js'))('%s, program %i', (_, __, source) => {
  const expected = [...source.matchAll(/console\.log\(.*\); \/\/ (.*)$/gm)].map(([, line]) => `${line}\n`);
  expect(expected).not.toEqual([]);
  expect(outputOfModule(source, project())).toBe(expected.join(''));
});

test.each(blocksOf('console'))('%s, commands %i', (_, __, text) => {
  const where = project();
  for (const step of text.split(/^\$ /m).slice(1)) {
    const [command, ...lines] = step.split('\n');
    expect(outputOf('bash', ['-o', 'pipefail', '-c', command], where), command).toBe(lines.join('\n'));
  }
});
