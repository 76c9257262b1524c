// Files go both ways between io and Python's libraries. WARPDOCK_PYTHON names a Python that has them.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { readArray, readTable, writeTable } from '@warpdock/io';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { inRoot } from './support.js';

const python = process.env.WARPDOCK_PYTHON ?? 'python3';
const has = (modules) => spawnSync(python, ['-c', `import ${modules}`]).status === 0;
const run = (...words) =>
  JSON.parse(
    execFileSync(python, ['-B', inRoot('tests/test/python/files.py'), ...words], { maxBuffer: 2 ** 26 }),
  );

const ctx = createContext();

/** In the form that the script prints. */
async function plain({ columns, rows }) {
  const entries = [];
  for (const [name, column] of Object.entries(columns)) {
    const { raw, type, valid, labels } = column;
    const values = type.kind === 'number' ? raw : column.values;
    const [data, flags, width] = [await values.read(), await valid?.read(), values.shape[1]];
    const isText =
      !['text', 'decimal'].includes(type.kind) && (type.kind !== 'number' || /int64/.test(raw.dtype));
    const at = (row) =>
      width ? [...data.subarray(row * width, (row + 1) * width)] : (labels?.[data[row]] ?? data[row]);
    entries.push([
      name,
      Array.from({ length: rows }, (_, row) =>
        flags?.[row] === 0 ? null : isText ? String(at(row)) : at(row),
      ),
    ]);
  }
  return Object.fromEntries(entries);
}

describe.skipIf(!has('pyarrow, pandas'))('pyarrow, pandas and NumPy', () => {
  let folder;
  let expected;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
    expected = run('write', folder);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test('write Parquet and Arrow that we read, with every codec and encoding', async () => {
    const files = readdirSync(folder).filter((name) => /\.(parquet|feather|arrows)$/.test(name));
    expect(files).toHaveLength(18);
    for (const name of files)
      expect(await plain(await readTable(ctx, join(folder, name))), name).toEqual(expected);
  });

  test.each(['csv', 'pq', 'jsonl', 'npz'])(
    'write a frame as .%s, whose index is no column and whose gaps stay',
    async (extension) => {
      const array = await readArray(ctx, join(folder, `frame.${extension}`), {
        missing: 'nan',
        columns: extension === 'npz' ? 'a,b' : undefined,
      });
      expect([...(await array.read())]).toEqual([1.5, 2, Number.NaN, Number.NaN, 3, 4]);
    },
  );

  test('read the tables that we write', async () => {
    const table = await readTable(ctx, join(folder, 'lz4.feather'));
    // Text has no dtypes, so it gets the columns whose values show theirs.
    const some = (object) =>
      Object.fromEntries(['flag', 'int64', 'double', 'text'].map((name) => [name, object[name]]));
    const paths = ['parquet', 'arrow', 'arrows', 'csv', 'jsonl'].map((extension) =>
      join(folder, `ours.${extension}`),
    );
    for (const [index, path] of paths.entries())
      await writeTable(path, index < 3 ? table : some(table.columns));
    expect(run('read', ...paths)).toEqual([expected, expected, expected, some(expected), some(expected)]);
  });

  test.for(['npz', 'safetensors'])('read the .%s that we write', async (extension, { skip }) => {
    skip(extension === 'safetensors' && !has('safetensors'));
    const path = join(folder, `ours.${extension}`);
    await writeTable(path, {
      flags: ctx.from([1, 0, 1], { dtype: 'bool' }),
      'layer.é': ctx.from([0.5, 2], { dtype: 'float16', shape: [1, 2, 1] }),
      scale: ctx.from([7], { dtype: 'int64', shape: [] }),
    });
    expect(run('read', path)).toEqual([
      { flags: ['bool', [true, false, true]], 'layer.é': ['float16', [[[0.5], [2]]]], scale: ['int64', 7] },
    ]);
  });
});
