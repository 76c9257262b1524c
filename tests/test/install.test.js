// Packs the current build, and installs it outside the checkout with the commands of docs/installing.md.
import {
  copyFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { isReal, STAND_INS, sharingOneCard } from '../../packages/nccl/test/support.js';
import { publicPackages } from '../../scripts/packages.js';
import { expectTranscript, fencesIn } from './markdown.js';
import { has, inRoot, outputOf, outputOfModule, packInto, temporaryFolder } from './support.js';

const tsc = inRoot('node_modules/typescript/bin/tsc');

const PROGRAM = `
  import { createContext, type DeviceBuffer } from '@warpdock/core';
  import { add } from '@warpdock/kernels-sum';

  const ctx = createContext();
  const sums: DeviceBuffer<'float32'> = add(ctx.from(Float32Array.of(1, 2, 3)), 10);
  const values: Float32Array = await sums.read();
  console.log(values.join());

  export function mistake() {
    // @ts-expect-error: the dtypes differ
    add(sums, ctx.empty('float64', 3));
  }`;
const COMPILER_OPTIONS = {
  target: 'es2022',
  lib: ['es2023', 'esnext.disposable'],
  module: 'nodenext',
  types: ['node'],
  typeRoots: [inRoot('node_modules/@types')],
  strict: true,
};

function commandsUnder(heading) {
  const [, section] = readFileSync(inRoot('docs/installing.md'), 'utf8').split(`### ${heading}\n`);
  return /^```sh\n(.*?)^```/ms.exec(section)[1];
}

/** Root ignores modes, so a write is also caught by the times that it changes. */
function whileReadOnly(project, use) {
  const folder = join(project, 'node_modules');
  const changeTimes = () =>
    ['.', ...readdirSync(folder, { recursive: true })].map(
      (path) => `${path} ${lstatSync(join(folder, path)).mtimeMs}`,
    );
  outputOf('chmod', ['-R', 'a-w', folder]);
  onTestFinished(() => void outputOf('chmod', ['-R', 'u+w', folder]));
  const before = changeTimes();
  use();
  expect(changeTimes()).toEqual(before);
}

/** With nothing on the PATH, and so no compiler. */
const nodeIn = (cwd, ...args) => outputOf(process.execPath, args, { cwd, env: { PATH: '', NODE_PATH: '' } });

describe.skipIf(!has('pnpm') || !has('npm') || !existsSync(tsc))('tarballs', () => {
  let release;

  beforeAll(() => {
    release = mkdtempSync(join(tmpdir(), 'warpdock-release-'));
    packInto(release);
  });
  afterAll(() => rmSync(release, { recursive: true, force: true }));

  function projectAfter(heading) {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
    const env = {
      RELEASE: release,
      npm_config_prefer_offline: 'true',
      npm_config_audit: 'false',
      // pnpm's hard links would carry the read-only modes into its store.
      npm_config_package_import_method: 'copy',
    };
    outputOf('bash', ['-ec', commandsUnder(heading)], { cwd, env });
    return cwd;
  }

  test('each has the licence and a README, and no range that only a workspace understands', () => {
    expect(readdirSync(release)).toHaveLength(publicPackages().length);
    for (const tarball of readdirSync(release)) {
      const read = (file) => outputOf('tar', ['-xzOf', join(release, tarball), `package/${file}`]);
      expect(read('LICENSE')).toBe(readFileSync(inRoot('LICENSE'), 'utf8'));
      expect(read('README.md')).toContain(JSON.parse(read('package.json')).name);
      expect(read('package.json')).not.toContain('workspace:');
    }
  });

  test("core and jit alone run the examples, and load no NVIDIA library but the driver's", () => {
    const project = projectAfter('Core and jit, with npm');
    expect(readdirSync(join(project, 'node_modules/@warpdock'))).toEqual(['core', 'jit']);
    writeFileSync(
      join(project, 'maps.cjs'),
      "process.on('exit', () => console.log(require('fs').readFileSync('/proc/self/maps', 'utf8')));",
    );
    cpSync(inRoot('examples/dist/kernels'), join(project, 'kernels'), { recursive: true });
    for (const [name, ...args] of [
      ['option-price', '10000'],
      ['softmax', '4', '4'],
      ['mandelbrot', 'set.ppm', '30'],
    ]) {
      copyFileSync(inRoot(`examples/dist/${name}.js`), join(project, `${name}.js`));
      const maps = nodeIn(project, '--require=./maps.cjs', `${name}.js`, ...args);
      expect(maps).toContain('warpdock.node');
      expect(maps).not.toMatch(/lib(cudart|nvrtc|nvJitLink|cublas)/);
    }
  });

  test('the vector store runs without LangChain', () => {
    const project = projectAfter('The vector store, with npm');
    expect(existsSync(join(project, 'node_modules/@langchain'))).toBe(false);
    const program = `
      import { createContext } from '@warpdock/core';
      import { openStore } from '@warpdock/vectors';
      const store = await openStore(createContext(), 'store.db', { dimension: 2, metric: 'dot' });
      await store.upsert([{ id: 'a', vector: [1, 2], metadata: { n: 1 } }]);
      console.log(JSON.stringify(await store.search([3, 4], { filter: { n: 1 } })));`;
    const output = nodeIn(project, '--input-type=module', '-e', program);
    expect(JSON.parse(output)).toEqual([{ id: 'a', score: 11, metadata: { n: 1 } }]);
  });

  test('queries run without the command and the store', () => {
    const project = projectAfter('Queries, with npm');
    const [{ text }] = fencesIn('packages/query/README.md');
    const output = nodeIn(project, '--input-type=module', '-e', text);
    expect(output).toBe(`${/console\.log\(.*\); \/\/ (.*)/.exec(text)[1]}\n`);
  });

  test('signals and solvers need only core and jit', () => {
    const project = projectAfter('Signals and solvers, with npm');
    const names = ['kernels-signal', 'kernels-solve'];
    expect(readdirSync(join(project, 'node_modules/@warpdock'))).toEqual(['core', 'jit', ...names]);
    for (const name of names) {
      const [{ text }] = fencesIn(`packages/${name}/README.md`);
      const expected = [...text.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
      expect(nodeIn(project, '--input-type=module', '-e', text)).toBe(expected.join(''));
    }
  });

  test('core and nccl alone form a group', () => {
    const project = projectAfter('Core and nccl, with npm');
    expect(readdirSync(join(project, 'node_modules/@warpdock'))).toEqual(['core', 'nccl']);
    const [, program] = /^```js nccl\n(.*?)^```/ms.exec(
      readFileSync(inRoot('packages/nccl/README.md'), 'utf8'),
    );
    const env = {
      ...(isReal ? sharingOneCard(0) : STAND_INS),
      WARPDOCK_DEVICE: 'cuda',
      PATH: '',
      NODE_PATH: '',
    };
    expect(outputOfModule(program, { cwd: project, env })).toBe('[ [ 0, 7 ] ]\n');
  });

  test('the getting-started page works as it is written', () => {
    const env = { RELEASE: release, npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
    const where = { cwd: temporaryFolder(), env };
    // The first block builds and packs the tarballs, which has been done.
    for (const { language, word, text } of fencesIn('docs/getting-started.md').slice(1)) {
      if (language === 'sh') outputOf('bash', ['-ec', text], where);
      else if (language === 'console') expectTranscript(text, where);
      else writeFileSync(join(where.cwd, word), text);
    }
  });

  describe.each(['npm', 'pnpm'])('installed by %s', (manager) => {
    test('core and one kernel package run alone, with types', () => {
      const project = projectAfter(`Core and one kernel package, with ${manager}`);
      expect(readdirSync(join(project, 'node_modules/@warpdock'))).toEqual(['core', 'kernels-sum']);
      writeFileSync(join(project, 'main.ts'), PROGRAM);
      writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions: COMPILER_OPTIONS }));
      whileReadOnly(project, () => {
        expect(nodeIn(project, tsc)).toBe('');
        expect(nodeIn(project, 'main.js')).toBe('11,12,13\n');
      });
    });

    test('the command lists and runs kernels', () => {
      const project = projectAfter(`The command, with ${manager}`);
      const command = 'node_modules/@warpdock/cli/bin/warpdock.js';
      whileReadOnly(project, () => {
        const listing = outputOf(join(project, 'node_modules/.bin/warpdock'), ['list'], { cwd: project });
        expect(listing).toMatch(/\badd\b.*\bfill\b/s);
        expect(nodeIn(project, command, 'run', 'add', '[[1,2],[3,4]]', '10')).toBe('11,12\n13,14\n');
        expect(nodeIn(project, command, 'run', 'solve', '[[2,1],[1,1]]', '[4,3]')).toBe('1\n2\n');
      });

      const draw = () => nodeIn(project, command, 'run', 'add', '[[1,2]]', '10', '-o', 'sums.png');
      expect(draw).toThrow(/npm install sharp/);
      outputOf(manager, ['add', '--ignore-scripts', '--prefer-offline', 'sharp@0.34'], { cwd: project });
      draw();
      expect(nodeIn(project, command, 'convert', 'sums.png', '-')).toBe('11,12\n');
    });
  });
});
