import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { temporaryFolder } from './support.js';

const COMMAND = fileURLToPath(new URL('../bin/warpdock-build.js', import.meta.url));

function run(...args) {
  const cwd = temporaryFolder();
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], {
    cwd,
    encoding: 'utf8',
  });
  return { status, stdout, stderr, files: readdirSync(cwd) };
}

test.each(['--help', '-h', '--release --help'])('warpdock-build %s helps, and builds nothing', (words) => {
  const stdout = expect.stringMatching(/^Usage: warpdock-build.*--release.*--arm64.*CUDAARCHS/s);
  expect(run(...words.split(' '))).toEqual({ status: 0, stdout, stderr: '', files: [] });
});

test.each(['--relase', 'packages/mine'])('warpdock-build %s is refused by name', (word) => {
  const stderr = expect.stringMatching(`expected --release or --arm64, got "${word}".*--help`);
  expect(run(word)).toEqual({ status: 1, stdout: '', stderr, files: [] });
});
