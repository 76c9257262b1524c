// A stranger's package is built again and again, with the tarballs of core and kit alone. Each test starts from the
// build that the one before it left.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { scaffoldPackage } from '@warpdock/kit';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { has, outputOf, outputOfModule, packInto } from './support.js';

const BUILD = 'node_modules/.bin/warpdock-build';

describe.skipIf(!has('pnpm') || !has('npm'))('a scaffolded package', { timeout: 600_000 }, () => {
  let folder;
  let cwd;
  const npm = (args, env) => outputOf('npm', args, { cwd, env });
  const buildForCpu = (env) => outputOf(BUILD, [], { cwd, env: { WARPDOCK_CUDA: 'off', ...env } });
  const edit = (file, change) =>
    writeFileSync(join(cwd, file), change(readFileSync(join(cwd, file), 'utf8')));
  /** What the kernel of each folder makes of a 3, in one process. */
  const valuesFrom = (...folders) =>
    outputOfModule(
      `const x = (await import('@warpdock/core')).createContext({ device: 'cpu' }).from(Float32Array.of(3));
       for (const folder of ${JSON.stringify(folders)}) console.log((await import(folder + '/dist/index.js')).softmax(x).itemSync());`,
      { cwd },
    );

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
    const tarballs = packInto(folder, ['core', 'kit']);
    cwd = scaffoldPackage('softmax', folder).directory;
    npm(['pkg', 'delete', 'devDependencies.@warpdock/cli', 'devDependencies.vitest']);
    npm(['install', '--save-dev', '--prefer-offline', '--ignore-scripts', '--no-audit', ...tarballs]);
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('is rebuilt rightly when a header or its flags change, and after a killed build', async () => {
    writeFileSync(join(cwd, 'src/factor.h'), '#ifndef FACTOR\n#define FACTOR 2\n#endif\n');
    edit('src/kernel.cu', (source) => `#include "factor.h"\n${source.replace('x * x', 'x * FACTOR')}`);
    npm(['run', 'build'], { WARPDOCK_CUDA: 'off' });
    expect(valuesFrom('.')).toBe('6\n');
    edit('src/factor.h', (source) => source.replace('2', '4'));
    buildForCpu();
    expect(valuesFrom('.')).toBe('12\n');

    const env = { ...process.env, WARPDOCK_CUDA: 'off', CXXFLAGS: '-DFACTOR=5' };
    const cache = () => statSync(join(cwd, 'build/CMakeCache.txt'), { throwIfNoEntry: false })?.mtimeMs;
    const before = cache();
    const doomed = spawn(BUILD, [], { cwd, env, detached: true, stdio: 'ignore' });
    await vi.waitUntil(() => cache() > before, { timeout: 120_000, interval: 10 });
    process.kill(-doomed.pid, 'SIGKILL');
    await once(doomed, 'close');
    buildForCpu(env);
    expect(valuesFrom('.')).toBe('15\n');
  });

  test.skipIf(!has('nvcc'))('packs a release, whatever was built last and whatever the variables say', () => {
    npm(['pack'], { WARPDOCK_CUDA: 'off', CUDAARCHS: '90' });
    const read = (file) =>
      outputOf('tar', ['-xzOf', 'warpdock-softmax-1.0.0.tgz', `package/lib/${file}`], {
        cwd,
        encoding: 'latin1',
        maxBuffer: 2 ** 26,
      });
    expect(read('cuda.so')).toContain('sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120 compute_120');
    for (const file of ['cpu.so', 'cuda.so'])
      expect([read(file).includes('.symtab'), read(file).includes(folder)]).toEqual([false, false]);
  });

  test('loses its CUDA library in a build without CUDA, and shares no symbol with its earlier self', () => {
    const earlier = valuesFrom('.');
    outputOf('bash', ['-c', 'mkdir twin && cp -r package.json dist lib twin'], { cwd });
    expect(buildForCpu({ CXXFLAGS: '-DFACTOR=7' })).toMatch(/without CUDA/);
    expect(existsSync(join(cwd, 'lib/cuda.so'))).toBe(false);
    expect(earlier).not.toBe('21\n');
    expect([valuesFrom('.', './twin'), valuesFrom('./twin', '.')]).toEqual([
      `21\n${earlier}`,
      `${earlier}21\n`,
    ]);
  });
});
