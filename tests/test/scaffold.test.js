// A stranger's package, made by `warpdock new` from the packed tarballs alone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { has, inRoot, outputOf, outputOfModule } from './support.js';

describe.skipIf(!has('pnpm') || !has('npm'))('a scaffolded package', { timeout: 600_000 }, () => {
  let folder;
  let cwd;
  const npm = (args, env) => outputOf('npm', args, { cwd, env });
  const warpdock = (...args) =>
    outputOf(process.execPath, [inRoot('packages/cli/bin/warpdock.js'), ...args], { cwd });
  const buildForCpu = (env) => npm(['run', 'build'], { WARPDOCK_CUDA: 'off', ...env });
  const runOnCpu = () => warpdock('run', 'softmax', '[3]', '--device', 'cpu');
  const edit = (file, change) =>
    writeFileSync(join(cwd, file), change(readFileSync(join(cwd, file), 'utf8')));

  beforeAll(() => {
    cwd = folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
    outputOf('pnpm', ['--filter=./packages/*', 'pack', '--pack-destination', folder], { cwd: inRoot('') });
    const tarballs = readdirSync(folder).map((name) => join(folder, name));
    warpdock('new', 'softmax');
    cwd = join(folder, 'softmax');
    npm(['install', '--save-dev', '--prefer-offline', '--ignore-scripts', ...tarballs]);
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('builds and passes its tests untouched, and the command finds it', () => {
    expect(npm(['run', 'build'])).toMatch(/Built warpdock-softmax with(out)? CUDA/);
    expect(npm(['test'], { NO_COLOR: '1' })).toMatch(/1 passed/);
    expect(warpdock('list')).toMatch(/softmax X +Squares/);
    expect(npm(['exec', '--no', '--', 'warpdock', 'run', 'softmax', '[3]'])).toBe('9\n');
    expect(JSON.parse(warpdock('bench', 'softmax', '--size', '1000', '--json')).results).toHaveLength(1);
  });

  test.skipIf(!has('nvcc'))('packs a release, whatever was built last and whatever the variables say', () => {
    buildForCpu();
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

  test('is rebuilt rightly when its toolchain or a header changes, and after a killed build', async () => {
    writeFileSync(join(cwd, 'src/factor.h'), '#ifndef FACTOR\n#define FACTOR 2\n#endif\n');
    edit('src/kernel.cu', (source) => `#include "factor.h"\n${source.replace('x * x', 'x * FACTOR')}`);
    expect(buildForCpu()).toMatch(/without CUDA/);
    expect([runOnCpu(), existsSync(join(cwd, 'lib/cuda.so'))]).toEqual(['6\n', false]);
    edit('src/factor.h', (source) => source.replace('2', '4'));
    buildForCpu();
    expect(runOnCpu()).toBe('12\n');

    const env = { ...process.env, WARPDOCK_CUDA: 'off', CXXFLAGS: '-DFACTOR=5' };
    const cache = () => statSync(join(cwd, 'build/CMakeCache.txt'), { throwIfNoEntry: false })?.mtimeMs;
    const before = cache();
    const doomed = spawn('npm', ['run', 'build'], { cwd, env, detached: true, stdio: 'ignore' });
    await vi.waitUntil(() => cache() > before, { timeout: 120_000, interval: 10 });
    process.kill(-doomed.pid, 'SIGKILL');
    await once(doomed, 'close');
    buildForCpu(env);
    expect(runOnCpu()).toBe('15\n');
  });

  test('shares no symbol with a package that has the same names, in either order of loading', () => {
    outputOf('bash', ['-c', 'mkdir twin && cp -r package.json dist lib twin'], { cwd });
    buildForCpu();
    const valuesFrom = (...folders) =>
      outputOfModule(
        `const x = (await import('@warpdock/core')).createContext({ device: 'cpu' }).from(Float32Array.of(1));
         for (const folder of ${JSON.stringify(folders)}) console.log((await import(folder + '/dist/index.js')).softmax(x).itemSync());`,
        { cwd },
      );
    expect([valuesFrom('.', './twin'), valuesFrom('./twin', '.')]).toEqual(['4\n5\n', '5\n4\n']);
  });

  test("becomes the guide's row softmax", () => {
    const blocks = [
      ...readFileSync(inRoot('docs/kernel-authors.md'), 'utf8').matchAll(
        /^```\w+ (src\/\S+)\n([\s\S]*?)^```/gm,
      ),
    ];
    expect(blocks).toHaveLength(2);
    for (const [, file, source] of blocks) writeFileSync(join(cwd, file), source);
    npm(['run', 'build']);
    expect(warpdock('check')).toMatch(/^✓ warpdock-softmax/);
    expect(warpdock('run', 'softmax', '[[0,0],[1,2]]')).toMatch(/^0\.5,0\.5\n0\.26894\d*,0\.73105\d*\n$/);
  });
});
