import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from 'vitest';

export const COMMAND = fileURLToPath(new URL('../bin/warpdock.js', import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));

afterAll(() => rmSync(folder, { recursive: true }));

/** Runs a line of bash in which `warpdock` is the command. */
export function shell(line, { cwd = folder, env } = {}) {
  const script = `warpdock() { "$NODE" "$COMMAND" "$@"; }; set -o pipefail; ${line}`;
  const variables = { ...process.env, NODE: process.execPath, COMMAND, ...env };
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script], {
    cwd,
    encoding: 'utf8',
    env: variables,
  });
  return { status, stdout, stderr };
}

export function outputOf(line, options) {
  const { status, stdout, stderr } = shell(line, options);
  expect(status, stderr).toBe(0);
  return stdout;
}

export const jsonOf = (line, options) => JSON.parse(outputOf(`${line} --json`, options));
