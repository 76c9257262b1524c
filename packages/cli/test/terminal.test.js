// What the command shows on a terminal, which util-linux's `script` provides.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { outputOf, shell } from './support.js';

const ERASE_LINE = '\r\x1b[K';
const WARPDOCK = '"$NODE" "$COMMAND"';

const screenOf = (line) => outputOf('script -qec "$LINE" /dev/null', { env: { LINE: line, SHELL: 'bash' } });

// Each transfer is larger than a pipe holds, so its pause falls after the command has begun it.
const SLOW_READ = `{ head -c 2000000 /dev/zero; sleep 0.6; head -c 2000000 /dev/zero; } |
  ${WARPDOCK} run sum - --format raw --dtype uint8 --device cpu`;
const SLOW_WRITE = `${WARPDOCK} run fill 0 1 --dtype uint8 --shape ${2 ** 25} --device cpu -o - |
  { head -c 1000 >/dev/null; sleep 0.6; cat >/dev/null; }`;

describe.skipIf(spawnSync('script', ['--version']).error)('a terminal', () => {
  test('gets an abbreviated preview', () => {
    const screen = screenOf(`${WARPDOCK} run fill 0 0.25 --shape 1000,50`);
    expect(screen).toMatch(/float64 \[1000, 50\]\r\n( +0\.25)+ +…( +0\.25)+\r\n/);
    expect(screen.split('\n').length).toBeLessThan(20);
  });

  test('counts the bytes of a long read from a pipe, and erases that before the result', () => {
    const [progress, result] = screenOf(SLOW_READ).split(ERASE_LINE);
    expect(progress).toMatch(/^\rReading standard input {2}\d MiB/);
    expect(result).toMatch(/\b0\r\n$/);
  });

  test('shows the share of a long write, and erases it', () => {
    const screen = screenOf(SLOW_WRITE);
    expect(screen).toMatch(/^\rWriting standard output {2}█+░* \d+% {2}\d+ MiB/);
    expect(screen.endsWith(ERASE_LINE)).toBe(true);
  });
});

test('anything else gets no progress', () => {
  expect(shell(SLOW_READ)).toEqual({ status: 0, stdout: '0\n', stderr: '' });
  expect(shell(SLOW_WRITE)).toEqual({ status: 0, stdout: '', stderr: '' });
});
