// One module of kernels, through the tools that people put between their source and Node.
import { cpSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { results } from './rewritten/kernels.ts';
import { inRoot, outputOf, temporaryFolder } from './support.js';

const tsc = inRoot('node_modules/typescript/bin/tsc');
const [esbuild, tsx, terser] = ['esbuild/bin/esbuild', 'tsx/dist/cli.mjs', 'terser/bin/terser'].map((path) =>
  inRoot(`tests/node_modules/${path}`),
);

function expectRight({ got, wanted }) {
  expect(got).toHaveLength(16);
  expect(got).toEqual(wanted.map((value) => expect.closeTo(value, 14)));
}

function project(type) {
  const cwd = temporaryFolder();
  cpSync(inRoot('tests/test/rewritten'), cwd, { recursive: true });
  symlinkSync(inRoot('tests/node_modules'), join(cwd, 'node_modules'));
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ type }));
  const node = (...args) => outputOf(process.execPath, args, { cwd });
  return { cwd, node, check: (...args) => expectRight(JSON.parse(node(...args))) };
}

test('through vitest', () => expectRight(results()));

describe.each(['module', 'commonjs'])('as %s', (type) => {
  test.skipIf(!existsSync(tsc)).each(['es2022', 'es2017'])('through tsc for %s', (target) => {
    const { node, check } = project(type);
    node(tsc, '--noCheck', '--module', 'nodenext', '--target', target, 'main.ts');
    check('main.js');
  });

  test.skipIf(!existsSync(tsx))('through tsx', () => project(type).check(tsx, 'main.ts'));

  test.skipIf(!existsSync(esbuild)).each(['esbuild', 'terser'])('minified by %s', (minifier) => {
    const { cwd, node, check } = project(type);
    const flags = [
      '--bundle',
      '--packages=external',
      '--platform=node',
      `--format=${type === 'module' ? 'esm' : 'cjs'}`,
    ];
    outputOf(
      esbuild,
      ['main.ts', ...flags, '--outfile=main.js', ...(minifier === 'esbuild' ? ['--minify'] : [])],
      { cwd },
    );
    if (minifier === 'terser')
      node(terser, 'main.js', '--toplevel', '--compress', '--mangle', '--output', 'main.js');
    check('main.js');
  });
});
