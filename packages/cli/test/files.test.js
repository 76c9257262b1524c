import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { devices } from '@warpdock/core';
import { expect, test, vi } from 'vitest';
import { COMMAND, folder, jsonOf, outputOf, shell } from './support.js';

test('table flags reach tables, and pass over a piped array', () => {
  writeFileSync(join(folder, 'my; table.CSV'), 'day;a;b\nMon;1,5;\nTue;2;3\n');
  const line =
    "warpdock run add '[10,20]' 0 --dtype float32 -o - | warpdock run add 'my; table.CSV' - --columns a,b --missing 0";
  expect(jsonOf(line)).toEqual({ dtype: 'float32', shape: [2, 2], data: [11.5, 20, 12, 23] });
});

test('text, JSON and raw bytes come through a pipe', () => {
  expect(outputOf("printf '1 2\\n' | warpdock run add - 1")).toBe('2,3\n');
  expect(jsonOf("warpdock run add '[1]' 1 --dtype int8 --json | warpdock run add - 1").dtype).toBe('int8');
  expect(outputOf("printf 'AB' | warpdock run add - 1 --format raw --dtype uint8 --shape 1,2")).toBe(
    '66,67\n',
  );
});

test('--shape makes a buffer to write to', () => {
  expect(jsonOf('warpdock run fill 0 7 --shape 2,3')).toMatchObject({
    shape: [2, 3],
    data: Array(6).fill(7),
  });
});

test.each([
  ['run sum 1 2', /use add/],
  ['run ad 1 2', /Did you mean add or and\?/],
  ['run add 1 2 --columns x', /--columns is for delimited text/],
  ['run add 1 2 --shape 3', /--shape is for raw files/],
  ['run add 1 2 -o out.xlsx', /names no format/],
  ['bench add --size huge', /--size/],
  ['bench add --dtype bool', /--dtype for add/],
])('%s is wrong usage', (words, message) => {
  expect(shell(`warpdock ${words}`)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('a closed pipe ends it quietly', () => {
  expect(shell('warpdock run fill 0 1 --shape 3000000 --device cpu | head -1')).toEqual({
    status: 0,
    stdout: '1\n',
    stderr: '',
  });
});

test('auto says so when it takes the CPU', () => {
  const { stdout, stderr } = shell('warpdock run add 1 2 --device auto');
  expect([stdout, stderr.includes('runs on the CPU')]).toEqual(['3\n', devices()[0].kind === 'cpu']);
});

test('Ctrl-C leaves the old file, and nothing else', async () => {
  outputOf('mkdir interrupted && echo old > interrupted/out.csv');
  const cwd = join(folder, 'interrupted');
  const child = spawn(
    process.execPath,
    [COMMAND, 'run', 'fill', '0', '0.1', '--shape', '100000000', '-o', 'out.csv'],
    { cwd },
  );
  await vi.waitUntil(() => readdirSync(cwd).length > 1, { timeout: 60_000, interval: 10 });
  child.kill('SIGINT');
  expect((await once(child, 'close'))[0]).toBe(130);
  expect([readdirSync(cwd), readFileSync(join(cwd, 'out.csv'), 'utf8')]).toEqual([['out.csv'], 'old\n']);
});

test('--help and list load no native code', () => {
  const refuseAddons = { NODE_OPTIONS: '--no-addons' };
  expect(
    outputOf('warpdock --help && warpdock list && warpdock run add --help', { env: refuseAddons }),
  ).toMatch(/--columns/);
  expect(shell('warpdock run add 1 2', { env: refuseAddons }).status).toBe(1);
});

test.each(['./x.csv', 'sub/../x.csv', '"$PWD/x.csv"', 'here/x.csv', 'link.csv'])(
  'x.csv and %s are one file, and not two outputs',
  (other) => {
    const cwd = mkdtempSync(join(folder, 'twice-'));
    const line = `mkdir sub && ln -s . here && ln -s x.csv link.csv && warpdock run topk '[1,2]' -k 1 -o values=x.csv -o indices=${other}`;
    expect(shell(line, { cwd })).toMatchObject({ status: 2, stderr: expect.stringMatching(/both go to/) });
    expect(readdirSync(cwd)).not.toContain('x.csv');
  },
);
