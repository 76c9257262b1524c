// pyarrow finds the same types, values and statistics in our copies of its tables. WARPDOCK_PYTHON names a Python that has it.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { convertFile, readTable, writeTable } from '@warpdock/io';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { inRoot } from './support.js';

const ctx = createContext();
const python = process.env.WARPDOCK_PYTHON ?? 'python3';
const run = (...words) =>
  execFileSync(python, ['-B', inRoot('tests/test/python/written.py'), ...words], { encoding: 'utf8' });

describe.skipIf(spawnSync(python, ['-c', 'import pyarrow, pandas']).status !== 0)('pyarrow', () => {
  let folder;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
    run('make', folder);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each([
    ['small', ['parquet', 'arrow', 'arrows']],
    ['large', ['parquet', 'arrow', 'csv']],
  ])('reads the %s table back from %j', async (name, formats) => {
    const source = join(folder, `${name}.parquet`);
    const table = await readTable(ctx, source);
    const copies = [];
    for (const format of formats) {
      const [written, converted] = ['written', 'converted'].map((way) =>
        join(folder, `${name}-${way}.${format}`),
      );
      await writeTable(written, table);
      await convertFile(source, converted);
      copies.push(written, converted);
    }
    expect(JSON.parse(run('compare', source, ...copies))).toEqual([]);
  });
});
