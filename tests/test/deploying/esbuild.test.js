// A bundle either works, or fails with the setting that makes it work.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileModule } from '@warpdock/module';
import { buildSync } from 'esbuild';
import { afterAll, describe, expect, test } from 'vitest';
import { has, inRoot, outputOf, temporaryFolder } from '../support.js';
import { furnish, programOf, resultsOf, STAND_INS, WITHOUT_NVCC } from './programs.js';

const OURS = '--external:@warpdock/*';
const BOTH = `\`${OURS} --external:strangers-kernels\``;

function project() {
  const cwd = temporaryFolder();
  furnish(cwd);
  symlinkSync(inRoot('tests/node_modules/@warpdock'), join(cwd, 'node_modules/@warpdock'));
  return cwd;
}

const generated = mkdtempSync(join(tmpdir(), 'warpdock-'));
afterAll(() => rmSync(generated, { recursive: true }));

let compiling;
/** nvcc takes seconds, so both formats share what it makes. */
async function compiled() {
  writeFileSync(join(generated, 'one.cu'), '__global__ void one() {}');
  compiling ??= compileModule(join(generated, 'one.cu'), generated, { architectures: ['80'] });
  await compiling;
  return generated;
}

describe.each(['esm', 'cjs'])('as %s', (format) => {
  /** What the bundle prints: its results, or the error that ended it. */
  function run(contents, external, { cwd = project(), outfile = join(cwd, 'dist/main') } = {}) {
    outfile += format === 'esm' ? '.mjs' : '.cjs';
    const stdin = { contents, resolveDir: cwd };
    buildSync({ stdin, bundle: true, platform: 'node', format, external, outfile, logLevel: 'error' });
    // pnpm sets NODE_PATH, through which a bundle would find every package's dependencies.
    const env = { ...process.env, ...STAND_INS, NODE_PATH: '' };
    const { status, stdout, stderr } = spawnSync(process.execPath, [outfile], { cwd, env, encoding: 'utf8' });
    return status === 0 ? stdout : /^\w*Error.*/m.exec(stderr)?.[0];
  }

  test('everything works with the packages left out', () => {
    const output = run(programOf(WITHOUT_NVCC), ['@warpdock/*', 'strangers-kernels']);
    expect(JSON.parse(output)).toEqual(resultsOf(WITHOUT_NVCC));
  });

  test.each([
    ['nothing', WITHOUT_NVCC, []],
    ['nothing of a program without kernel packages', ['core', 'jit'], []],
    ['only a kernel package', ['sum'], ['@warpdock/kernels-sum']],
    ['only core', ['sum'], ['@warpdock/core']],
    ["all but a stranger's package", ['stranger'], ['@warpdock/*']],
  ])('with %s left out, the error gives every flag', (_, uses, external) => {
    expect(run(programOf(uses), external)).toContain(BOTH);
  });

  test('a bundle that is far from any package.json gives the flags', () => {
    expect(run(programOf(['core']), [], { outfile: join(temporaryFolder(), 'main') })).toContain(BOTH);
  });

  test('each library that is bundled beside an external core works, or names itself and the flag', () => {
    const advice = (name) =>
      expect.stringMatching(`^@warpdock/${name} is in a bundle.*${BOTH.replace('*', '\\*')}`);
    const output = run(programOf(['jit', 'csv', 'npz', 'ffi', 'vectors', 'nccl']), [
      '@warpdock/core',
      '@warpdock/kernels-*',
    ]);
    expect(JSON.parse(output)).toEqual({
      jit: advice('jit'),
      csv: resultsOf(['csv']).csv,
      npz: format === 'esm' ? advice('io') : resultsOf(['npz']).npz,
      ffi: advice('ffi'),
      vectors: advice('vectors'),
      nccl: advice('nccl'),
    });
  });

  // Through its public functions this would take nvcc and a driver.
  test("module names the flag when it needs its compiler's script", () => {
    const file = JSON.stringify(inRoot('packages/module/dist/compile/blocking.js'));
    const output = run(`import { compileBlocking } from ${file}; compileBlocking({});`, ['@warpdock/core']);
    expect(output).toMatch(/@warpdock\/module is in a bundle/);
    expect(output).toContain(OURS);
  });

  test.skipIf(!has('nvcc'))('a module from `warpdock compile` says how to reach its fatbin', async () => {
    const cwd = project();
    const module = join(await compiled(), 'one.mjs');
    const program = `
      import { createContext } from '@warpdock/core';
      import { open } from ${JSON.stringify(module)};
      open(createContext({ device: 'cuda' })).then(() => 'opened', (error) => error.message).then(console.log);`;
    expect(run(program, ['@warpdock/*'], { cwd })).toMatch(
      format === 'esm' ? /copy the \.fatbin/ : /--format=esm/,
    );
    if (format !== 'esm') return;
    copyFileSync(module.replace(/mjs$/, 'fatbin'), join(cwd, 'dist/one.fatbin'));
    expect(run(program, ['@warpdock/*'], { cwd })).toBe('opened\n');
  });

  test('the single package of the git install is named, and works when it is left out', () => {
    const cwd = temporaryFolder();
    const home = join(cwd, 'node_modules/warpdock');
    mkdirSync(home, { recursive: true });
    symlinkSync(inRoot('tests/node_modules'), join(home, 'node_modules'));
    writeFileSync(
      join(home, 'package.json'),
      JSON.stringify({ type: 'module', exports: { './*': './*.js' } }),
    );
    for (const name of ['core', 'kernels-sum'])
      writeFileSync(join(home, `${name}.js`), `export * from '@warpdock/${name}';`);
    writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies: { warpdock: '*' } }));
    const program = programOf(['sum']).replaceAll('@warpdock/', 'warpdock/');
    expect(run(program, [], { cwd })).toContain('`--external:warpdock`');
    expect(JSON.parse(run(program, ['warpdock'], { cwd }))).toEqual(resultsOf(['sum']));
  });
});

test('every package can be required', () => {
  const cwd = project();
  writeFileSync(join(cwd, 'main.cjs'), programOf(WITHOUT_NVCC, 'require'));
  expect(JSON.parse(outputOf(process.execPath, ['main.cjs'], { cwd, env: STAND_INS }))).toEqual(
    resultsOf(WITHOUT_NVCC),
  );
});
