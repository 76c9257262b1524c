import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';

export const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const has = (program) => spawnSync(program, ['--version']).status === 0;

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'warpdock-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The standard output of a program that must succeed. */
export function outputOf(program, args, { env, ...options } = {}) {
  const settings = { cwd: inRoot('tests'), encoding: 'utf8', env: { ...process.env, ...env }, ...options };
  const { status, stdout, stderr, error } = spawnSync(program, args, settings);
  expect(status, `${program} ${args.join(' ')}\n${error ?? ''}${stdout}${stderr}`).toBe(0);
  return stdout;
}

export const outputOfModule = (source, options) =>
  outputOf(process.execPath, ['--input-type=module', '-e', source], options);

/** Packs the current build of these folders of `packages` into an empty folder, and gives the tarballs' paths. */
export function packInto(folder, names = ['*']) {
  const filters = names.map((name) => `--filter=./packages/${name}`);
  outputOf('pnpm', [...filters, 'pack', '--pack-destination', folder], { cwd: inRoot('') });
  return readdirSync(folder).map((name) => join(folder, name));
}
