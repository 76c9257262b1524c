import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lockFile } from '../dist/extend.js';

test('a lock lasts until it is disposed of, whatever else opens and closes the file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'file');
  expect(() => lockFile(path)).toThrow(/can't be locked \(ENOENT\)/);
  writeFileSync(path, '');
  const first = lockFile(path);
  readFileSync(path);
  expect(lockFile(path)).toBeUndefined();
  first[Symbol.dispose]();
  const second = lockFile(path);
  first[Symbol.dispose]();
  expect(lockFile(path)).toBeUndefined();
  second[Symbol.dispose]();
});

test('shared locks keep an exclusive one out until the last of them ends', () => {
  const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'file');
  writeFileSync(path, '');
  for (const lock of [0, 1].map(() => lockFile(path, { shared: { start: 128, length: 1 } }))) {
    expect(lockFile(path)).toBeUndefined();
    lock[Symbol.dispose]();
  }
  const exclusive = lockFile(path);
  expect(lockFile(path, { shared: { start: 0, length: 1 } })).toBeUndefined();
  exclusive[Symbol.dispose]();
});
