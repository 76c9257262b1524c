// Tries the tarballs with other people's tools, and with the settings of docs/installing.md. It downloads those tools
// and takes minutes, so it runs only when WARPDOCK_TEST_TOOLS is set.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { minVersion, Range } from 'semver';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { publicPackages } from '../../../scripts/packages.js';
import { has, inRoot, outputOf, outputOfModule, packInto, temporaryFolder } from '../support.js';
import { importingAll, PRETENDING_MUSL, pretending } from './entry-points.js';
import { furnish, programOf, resultsOf, STAND_INS, sourceOf, WITHOUT_NVCC } from './programs.js';

const TOOLS = ['webpack@5', 'next@16', 'react@19', 'react-dom@19', 'jest@30', 'bun@1', 'deno@2'];
const QUIET = { NEXT_TELEMETRY_DISABLED: '1', DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1', NODE_PATH: '' };
const USES = has('nvcc') ? [...WITHOUT_NVCC, 'module'] : WITHOUT_NVCC;
const TIMEOUT = 600_000;

/** The code block that begins with a comment naming the file. */
function documented(file) {
  const page = readFileSync(inRoot('docs/installing.md'), 'utf8');
  return new RegExp(`^// ${file}\\n(.*?)^\`\`\``, 'ms')
    .exec(page)[1]
    .replaceAll('my-kernels', 'strangers-kernels');
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

describe.runIf(process.env.WARPDOCK_TEST_TOOLS)('the tarballs', { timeout: TIMEOUT }, () => {
  let root;
  let project;
  let tarballs;

  const install = (cwd, ...args) =>
    outputOf(
      'npm',
      ['install', '--prefix=.', '--ignore-scripts', '--prefer-offline', '--no-audit', ...args],
      { cwd },
    );
  const settings = (env) => ({
    cwd: project,
    env: { ...QUIET, ...STAND_INS, WARPDOCK_CACHE: join(root, 'cache'), ...env },
  });
  const run = (program, args, env) => outputOf(program, args, settings(env));
  const tool = (name) => join(project, 'node_modules/.bin', name);
  function write(file, text) {
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), text);
  }

  beforeAll(() => {
    root = realpathSync(mkdtempSync(join(tmpdir(), 'warpdock-tools-')));
    const release = join(root, 'release');
    packInto(release);
    tarballs = readdirSync(release).map((file) => join(release, file));
    project = join(root, 'project');
    mkdirSync(project);
    install(project, ...tarballs, ...TOOLS);
    furnish(project);
    write('main.mjs', programOf(USES));
  }, TIMEOUT);
  afterAll(() => rmSync(root, { recursive: true, force: true }));

  test.each([
    ['darwin', 'arm64', /macOS/],
    ['darwin', 'x64', /macOS/],
    ['win32', 'x64', /WSL 2/],
    ['win32', 'arm64', /WSL 2/],
    ['freebsd', 'x64', /freebsd/],
    ['linux', 'x64', /Alpine/],
  ])('install and import for %s %s without glibc', (os, cpu, message) => {
    const cwd = temporaryFolder();
    install(
      cwd,
      `--os=${os}`,
      `--cpu=${cpu}`,
      '--libc=musl',
      '--engine-strict',
      ...tarballs,
      '@langchain/core@1',
    );
    // It would load here, and wouldn't there.
    writeFileSync(join(cwd, 'node_modules/@warpdock/core/lib/warpdock.node'), '');
    expect(JSON.parse(outputOfModule(importingAll(pretending(os, cpu) + PRETENDING_MUSL), { cwd }))).toEqual({
      addons: 0,
      code: 'ERR_UNSUPPORTED',
      message: expect.stringMatching(message),
    });
  });

  const floorsOf = ({ engines }) =>
    new Range(engines.node).set.map((part) => minVersion(part.join(' ')).version);
  test.each([...new Set(publicPackages().flatMap(floorsOf))])(
    'work on Node %s, where they claim to',
    (version) => {
      const home = temporaryFolder();
      install(home, `node-linux-${process.arch}@${version}`);
      const node = join(home, `node_modules/node-linux-${process.arch}/bin/node`);
      const claims = (name) =>
        new Range(publicPackages().find((found) => found.name === `@warpdock/${name}`).engines.node).test(
          version,
        );
      const uses = USES.filter((name) => !['query', 'vectors'].includes(name) || claims(name));
      write('least.mjs', programOf(uses));
      expect(JSON.parse(run(node, ['least.mjs']))).toEqual(resultsOf(uses));

      const kernels = publicPackages().filter(({ warpdock }) => warpdock);
      const loading = `
      import { devices } from '@warpdock/core';
      import { checkLoads, loadKernelPackage } from '@warpdock/core/extend';
      for (const name of ${JSON.stringify(kernels.map(({ name }) => name))})
        checkLoads(await loadKernelPackage('node_modules/' + name), devices().at(-1));`;
      expect(run(node, ['--input-type=module', '-e', loading])).toBe('');
      if (!claims('cli')) return;
      const warpdock = (...args) => run(node, [tool('warpdock'), ...args, '--device=cpu']);
      expect(warpdock('run', 'add', '[1,2]', '10')).toBe('11\n12\n');
      expect(warpdock('check', 'node_modules/strangers-kernels')).toContain('strangers-kernels');
    },
  );

  test('work in Bun', () => {
    const [folder] = readdirSync(join(project, 'node_modules/@oven')).filter(
      (name) => !name.includes('musl'),
    );
    const output = run(join(project, 'node_modules/@oven', folder, 'bin/bun'), ['main.mjs']);
    expect(JSON.parse(output)).toEqual(resultsOf(USES));
  });

  test('work in Deno', () => {
    const deno = join(project, `node_modules/@deno/linux-${process.arch}-glibc/deno`);
    const output = run(deno, ['run', '--allow-all', 'main.mjs'], { DENO_DIR: join(root, 'deno') });
    expect(JSON.parse(output)).toEqual(resultsOf(USES));
  });

  /** Each use gave its result, or an error with the setting. */
  function expectResultsOrAdvice(output, setting) {
    const expected = resultsOf(USES);
    for (const [name, result] of Object.entries(JSON.parse(output)))
      if (JSON.stringify(result) !== JSON.stringify(expected[name])) expect(result).toContain(setting);
  }

  describe('webpack', () => {
    function bundle(config) {
      write('webpack.config.mjs', config);
      const source = `
        import webpack from 'webpack';
        import config from './webpack.config.mjs';
        webpack({ ...config, mode: 'production', entry: './main.mjs', output: { filename: 'main.cjs' } }, (error, stats) => {
          if (error || stats.hasErrors()) throw error ?? new Error(stats.toString());
        });`;
      outputOfModule(source, settings());
      return run(process.execPath, ['dist/main.cjs']);
    }

    test('works with the documented setting', () => {
      expect(JSON.parse(bundle(documented('webpack.config.mjs')))).toEqual(resultsOf(USES));
    });

    test('works without it, or names the setting', () => {
      expectResultsOrAdvice(bundle("export default { target: 'node20' };"), '`externals`');
    });
  });

  describe.each(['--turbopack', '--webpack'])('Next.js %s', (bundler) => {
    function build(config, dynamic) {
      write('next.config.mjs', config);
      const handler = 'export const GET = async () => Response.json(await run());';
      write('app/api/route.js', `${sourceOf(USES)}\nexport const dynamic = '${dynamic}';\n${handler}`);
      rmSync(join(project, '.next'), { recursive: true, force: true });
      run(tool('next'), ['build', bundler], { NODE_ENV: 'production' });
    }

    test('works with the documented settings, from standalone output that was moved', async () => {
      build(documented('next.config.mjs'), 'force-dynamic');
      const cwd = temporaryFolder();
      cpSync(join(project, '.next/standalone'), cwd, { recursive: true, verbatimSymlinks: true });
      cpSync(join(project, 'x.csv'), join(cwd, 'x.csv'));
      const port = await freePort();
      const env = { ...process.env, ...settings().env, HOSTNAME: '127.0.0.1', PORT: String(port) };
      const server = spawn(process.execPath, ['server.js'], {
        cwd,
        env,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      onTestFinished(() => void server.kill());
      for await (const line of createInterface(server.stdout)) if (line.includes('Ready')) break;
      expect(await (await fetch(`http://127.0.0.1:${port}/api`)).json()).toEqual(resultsOf(USES));
    });

    test('works without it, or names the setting', () => {
      // A static route runs during the build.
      build('export default {};', 'force-static');
      expectResultsOrAdvice(
        readFileSync(join(project, '.next/server/app/api.body'), 'utf8'),
        '`serverExternalPackages`',
      );
    });
  });

  test('work in Jest, with two test files in one process', () => {
    const check = `test('uses', async () => expect(await run()).toEqual(${JSON.stringify(resultsOf(USES))}), 100000);`;
    for (const name of ['first', 'second']) write(`jest/${name}.test.mjs`, `${sourceOf(USES)}\n${check}`);
    const { cwd, env } = settings({ NODE_OPTIONS: '--experimental-vm-modules' });
    const options = { cwd, env: { ...process.env, ...env }, encoding: 'utf8' };
    const { status, stderr } = spawnSync(tool('jest'), ['--runInBand', 'jest/'], options);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/Tests: +2 passed/)]);
  });
});
