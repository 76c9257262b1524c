import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { COMMAND, folder, jsonOf, outputOf, shell } from './support.js';

beforeAll(() => {
  writeFileSync(
    join(folder, 'f.csv'),
    'city,a,b,day\nOslo,1,4,2024-01-02\n=Bern,3,2,2024-01-01\nOslo,5,,2024-01-02\n,7,1,2024-01-01\n',
  );
  writeFileSync(join(folder, 'f.csv:b'), '9\n');
  writeFileSync(join(folder, 'e.jsonl'), '{"id":"x","e":[1,2]}\n{"id":"y","e":[3,4.5]}\n');
  outputOf('warpdock convert f.csv f.parquet --dtype a=float32');
});

test('each input may pick its own columns, unless a file has that very name', () => {
  expect(outputOf('warpdock run divide f.parquet:a f.csv:3 --missing 1')).toBe('0.25\n1.5\n5\n7\n');
  expect(outputOf("cat f.parquet | warpdock eval 'x + y' x=-:a y=f.csv:b")).toBe('10\n12\n14\n16\n');
});

test('--columns reaches JSON records, and passes over a JSON array', () => {
  expect(outputOf("echo '[10,20]' > row.json && warpdock run add e.jsonl row.json --columns e")).toBe(
    '11,22\n13,24.5\n',
  );
});

test("groupBy's keys may be text or dates, which are printed in their order", () => {
  const line = 'warpdock run groupBy f.parquet:city f.parquet:a';
  expect(outputOf(line)).toBe(`# keys\nNA\n"'=Bern"\n"Oslo"\n# values\n7\n3\n6\n# count\n3\n`);
  expect(jsonOf(line).keys).toEqual({ dtype: 'text', shape: [3], data: [null, '=Bern', 'Oslo'] });
  expect(outputOf('warpdock run groupBy f.csv:day f.csv:a --op max -o -')).toBe(
    'keys,values\n2024-01-01,7.0\n2024-01-02,5.0\n',
  );
});

test('keys from a pipe may have fractions', () => {
  expect(jsonOf("printf '1.5\\n2\\n1.5\\n' | warpdock run groupBy - '[1,2,3]'").keys.data).toEqual([1.5, 2]);
});

test('named outputs go to one table', () => {
  outputOf("warpdock run topk '[5,9,7]' -k 2 -o top.jsonl");
  expect(readFileSync(join(folder, 'top.jsonl'), 'utf8')).toBe(
    '{"values":9.0,"indices":1}\n{"values":7.0,"indices":2}\n',
  );
});

test('info describes a file', () => {
  expect(outputOf('warpdock info f.parquet:1-3')).toBe(
    'f.parquet: parquet, 4 rows, 3 columns\n  name  dtype    shape  nulls\n  city  text     [4]    1\n  a     float32  [4]    0\n  b     int64    [4]    1\n',
  );
  expect(jsonOf('cat e.jsonl | warpdock info - --columns e')).toEqual({
    format: 'jsonl',
    rows: 2,
    columns: [{ name: 'e', dtype: 'float64', shape: [2, 2], nulls: 0 }],
  });
});

test('convert goes between tables and arrays, and casts', () => {
  const steps = [
    'f.parquet f.feather',
    'f.feather:a,b ab.npy --dtype int8 --missing 0',
    'ab.npy ab.npz',
    'ab.npz ab.safetensors --dtype float16',
  ];
  outputOf(steps.map((words) => `warpdock convert ${words}`).join(' && '));
  expect(jsonOf('warpdock run add ab.safetensors 0')).toEqual({
    dtype: 'float16',
    shape: [4, 2],
    data: [1, 4, 3, 2, 5, 0, 7, 1],
  });
  expect(outputOf('warpdock convert f.feather:city,b -')).toBe(`city,b\n"Oslo",4\n"'=Bern",2\n"Oslo",\n,1\n`);
});

test.each([
  ['run divide f.csv f.csv --columns a --columns b', 2, /given twice.*f\.csv:a f\.csv:b/],
  ['run add f.csv:a f.csv:a --skip 1 --skip 2', 2, /--skip is given twice/],
  ['run sum f.csv:a --columns b', 2, /applies to no input/],
  ['run sum f.parquet:a --delimiter ,', 2, /for delimited text/],
  ['run groupBy f.csv:city f.csv:a -o keys=k.npy', 2, /keys is text/],
  ["run topk '[1]' -k 1 -o valeus=x.csv", 2, /several outputs/],
  ['convert f.csv f.xlsx', 2, /names no format/],
  ['run sum e.jsonl', 1, /"id" holds text.*--columns e\./],
  ['run sum absent.csv:a', 1, /Cannot read absent\.csv: no such file/],
  ['convert e.jsonl:e e.npy --dtype int8', 1, /4\.5.*does not fit int8/],
])('%s fails with %i', (words, status, message) => {
  expect(shell(`warpdock ${words}`)).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('a named pipe is read and written', () => {
  const cwd = mkdtempSync(join(folder, 'pipes-'));
  const line =
    'mkfifo in.csv out.csv; warpdock run add in.csv 1 -o out.csv & echo 1,2 > in.csv; cat out.csv; wait $!';
  expect(outputOf(line, { cwd })).toBe('2,3\n');
  expect(outputOf('warpdock run add <(echo 1,2) 1')).toBe('2,3\n');
});

test.each([
  [['idle.csv'], 'SIGINT', 130],
  [['1', '-o', 'idle.csv'], 'SIGTERM', 143],
])('add %j ends at %s while nobody has the other end of the pipe', async (words, signal, status) => {
  const cwd = mkdtempSync(join(folder, 'idle-'));
  outputOf('mkfifo idle.csv', { cwd });
  // The input before the pipe gives a warning, which shows that the command has started.
  writeFileSync(join(cwd, 'first.csv'), '1,2\n,\n');
  const child = spawn(process.execPath, [COMMAND, 'run', 'add', 'first.csv', ...words], { cwd });
  await once(child.stderr, 'data');
  await setTimeout(300);
  child.kill(signal);
  expect((await once(child, 'close'))[0]).toBe(status);
});
