// Other systems are pretended: by process.platform and process.arch, or by copies of packages with changed binaries.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inRoot, outputOfModule, temporaryFolder } from '../support.js';
import { importingAll, PRETENDING_MUSL, pretending } from './entry-points.js';

const OTHER_ARCH = process.arch === 'x64' ? 'arm64' : 'x64';
const binary = (name, file, arch = process.arch) =>
  `node_modules/@warpdock/${name}/lib/${arch === 'x64' ? '' : arch}/${file}`;

test.each([
  ['darwin', 'arm64', /this is macOS.*Linux container/],
  ['win32', 'x64', /this is Windows.*WSL 2/],
  ['freebsd', 'x64', /this is freebsd.*Linux container/],
  ['linux', 'ppc64', /x64 or arm64, and this Node is for ppc64/],
])('on %s %s everything imports with no addon, and a context says what works', (platform, arch, message) => {
  expect(JSON.parse(outputOfModule(importingAll(pretending(platform, arch))))).toEqual({
    addons: 0,
    code: 'ERR_UNSUPPORTED',
    message: expect.stringMatching(message),
  });
});

/** What a first kernel call says, once `change` has had its way with copies of core and kernels-sum. */
function failureAfter(change, pretence = '') {
  const cwd = temporaryFolder();
  for (const name of ['core', 'kernels-sum']) {
    const paths = [
      'dist',
      'package.json',
      binary(name, name === 'core' ? 'warpdock.node' : 'cpu.so').split(name)[1],
    ];
    for (const path of paths) {
      const copy = join(cwd, 'node_modules/@warpdock', name, path);
      cpSync(join(inRoot('packages'), name, path), copy, { recursive: true });
    }
  }
  change((...args) => join(cwd, binary(...args)));
  const source = `${pretence}
    const [{ createContext }, { add }] = [await import('@warpdock/core'), await import('@warpdock/kernels-sum')];
    try { add(createContext({ device: 'cpu' }).from(Float32Array.of(1)), 1); } catch (error) { console.log(error.code, error.message); }`;
  return outputOfModule(source, { cwd });
}

test('Alpine is named', () => {
  const output = failureAfter((path) => writeFileSync(path('core', 'warpdock.node'), ''), PRETENDING_MUSL);
  expect(output).toMatch(/^ERR_UNSUPPORTED .*Alpine has musl.*container that has glibc/);
});

test('a damaged addon is not blamed on the system', () => {
  const output = failureAfter((path) => writeFileSync(path('core', 'warpdock.node'), ''));
  expect(output).toMatch(/^ERR_UNSUPPORTED Core's addon did not load.*Reinstall/);
});

test.each([
  ['core', 'warpdock.node', 'GLIBC_2', /^ERR_UNSUPPORTED @warpdock\/core needs glibc 9\.\d+.* or later/],
  [
    'core',
    'warpdock.node',
    'GLIBCXX_3',
    /^ERR_UNSUPPORTED @warpdock\/core needs a libstdc\+\+ with GLIBCXX_9/,
  ],
  [
    'kernels-sum',
    'cpu.so',
    'GLIBC_2',
    /^ERR_KERNEL_LOAD @warpdock\/kernels-sum needs glibc 9\.\d+.* or later/,
  ],
])('%s says so when its %s needs a later %s than the system has', (name, file, version, message) => {
  let needed;
  const output = failureAfter((path) => {
    const bytes = readFileSync(path(name, file), 'latin1');
    needed = bytes
      .match(new RegExp(`(?<=${version})[.\\d]+`, 'g'))
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    writeFileSync(path(name, file), bytes.replaceAll(`${version}.`, `${version.slice(0, -1)}9.`), 'latin1');
  });
  expect(output).toMatch(message);
  expect(output).toContain(`9${needed.at(-1)}`);
});

test.each([
  ['core', 'warpdock.node'],
  ['kernels-sum', 'cpu.so'],
])('%s says so when it was packed for the other processor only', (name, file) => {
  const output = failureAfter((path) => {
    mkdirSync(path(name, '', OTHER_ARCH), { recursive: true });
    renameSync(path(name, file), path(name, file, OTHER_ARCH));
  });
  expect(output).toContain(`@warpdock/${name} has binaries for ${OTHER_ARCH}, and none for ${process.arch}.`);
});

test('on a Mac the command lists kernels, and doctor says the one thing that is wrong', () => {
  const preload = join(temporaryFolder(), 'mac.cjs');
  writeFileSync(preload, pretending('darwin', 'arm64'));
  const warpdock = (command) =>
    spawnSync(process.execPath, ['-r', preload, inRoot('packages/cli/bin/warpdock.js'), command], {
      encoding: 'utf8',
    });
  expect(warpdock('list')).toMatchObject({ status: 0, stdout: expect.stringContaining('matmul') });
  expect(warpdock('doctor')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^System\n {2}✗ .*macOS.*Linux container.*\n$/),
  });
});
