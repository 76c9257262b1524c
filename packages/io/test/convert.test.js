import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { convertFile, describeFile, readArray, readTable, writeArray, writeTable } from '@warpdock/io';
import * as arrow from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { ctx, failure, folder, plain, rowsOf, saved } from './support.js';

const at = (name) => join(folder, name);
const linesOf = (count, lineAt) => Array.from({ length: count }, (_, row) => `${lineAt(row)}\n`).join('');

async function printed(source, options) {
  const stream = new PassThrough();
  const [all] = await Promise.all([
    text(stream),
    convertFile(source, stream, options).finally(() => stream.end()),
  ]);
  return all;
}

describe.each([
  ['a file', saved],
  ['a stream', (_, contents) => Readable.from([contents])],
])('from %s', (_, sourceOf) => {
  const rows = 600_000;

  test('a column of CSV may widen, or show its type, after many rows', async () => {
    const contents = `n,late,id\n${linesOf(rows, (row) => `${row},,"customer number ${row}"`)}0.5,7,"last"\n`;
    await convertFile(sourceOf('late.csv', contents), at('late.parquet'));
    const { n, late, id } = (await readTable(ctx, at('late.parquet'))).columns;
    expect(await n.raw.subarray(rows - 1).toArray()).toEqual([rows - 1, 0.5]);
    expect([late.raw.dtype, await late.valid.subarray(rows - 1).toArray()]).toEqual(['int64', [0, 1]]);
    const [codes, { labels }] = [await id.raw.read(), id];
    expect(codes.findIndex((code, row) => labels[code] !== `customer number ${row}`)).toBe(rows);
  });

  test('a member of JSON may first appear after many rows, also when the target is a stream', async () => {
    const contents = `${linesOf(rows, () => '{"a": 1, "filler": 1234567}')}{"a": 2, "b": "x"}\n`;
    const csv = await printed(sourceOf('late.jsonl', contents));
    expect([csv.slice(0, 22), csv.slice(-7)]).toEqual(['a,filler,b\n1,1234567,\n', '2,,"x"\n']);
  });

  test.each([
    ['id\n1234567890123456789\n1234567890123456790\n', 'int64', [1234567890123456789n, 1234567890123456790n]],
    ['id\n18446744073709551615\n1\n', 'uint64', [2n ** 64n - 1n, 1n]],
    ['id\n1\n2\n', 'float64', [1, 2]],
    ['x\n1e18\n6.02e23\n', 'float64', [1e18, 6.02e23]],
  ])('%j as .npy is %s', async (contents, dtype, data) => {
    await convertFile(sourceOf('ids.csv', contents), at('ids.npy'));
    expect(await plain(readArray(ctx, at('ids.npy')))).toEqual({ dtype, shape: [2], data });
  });
});

test.each(['id,price\n1234567890123456789,0.5\n', 'id\n123456789012345678901234567890\n'])(
  '%j is rounded for .npy only on request',
  async (contents) => {
    const source = saved('mixed.csv', contents);
    await expect(convertFile(source, at('mixed.npy'))).rejects.toEqual(
      failure('ERR_RANGE', /"id".*--dtype float64/),
    );
    await convertFile(source, at('mixed.npy'), { dtype: 'float64' });
    expect((await plain(readArray(ctx, at('mixed.npy')))).data).toEqual(
      contents.split('\n')[1].split(',').map(Number),
    );
  },
);

test("a column that can't be held is refused unless others are picked, and the file stays", async () => {
  const tags = arrow.vectorFromArray([['x']], new arrow.List(new arrow.Field('item', new arrow.Utf8())));
  const bytes = Buffer.from(
    arrow.tableToIPC(new arrow.Table({ n: arrow.vectorFromArray([1]), tags }), 'file'),
  );
  const path = saved('tags.arrow', bytes);
  await expect(convertFile(path, path)).rejects.toEqual(
    failure('ERR_FILE', /"tags" holds lists of text.*--columns/),
  );
  expect(readFileSync(path)).toEqual(bytes);
  await convertFile(path, path, { columns: 'n' });
  expect(await rowsOf(readTable(ctx, path))).toEqual({ n: ['float64', 1] });
});

test.each(['npy', 'npz'])('nanoseconds are rounded for .%s only on request', async (format) => {
  const [source, target] = [at('times.parquet'), at(`times.${format}`)];
  await writeTable(source, {
    t: { raw: ctx.from(BigInt64Array.of(2_000_001n)), type: { kind: 'timestamp', unit: 'ns' } },
  });
  await expect(convertFile(source, target)).rejects.toEqual(
    failure('ERR_DTYPE', /"t".*whole milliseconds.*int64/),
  );
  for (const options of [
    { columns: 't' },
    format === 'npy' ? { dtype: 'int64' } : { dtypes: { t: 'int64' } },
  ]) {
    await convertFile(source, target, options);
    expect((await plain(readArray(ctx, target))).data).toEqual([2n]);
  }
});

test('a folder gives one table, in types that hold all its files', async () => {
  for (const [day, n] of [
    ['a', Int32Array.of(1)],
    ['b', BigInt64Array.of(2n ** 40n)],
  ]) {
    mkdirSync(at(`days/day=${day}`), { recursive: true });
    await writeTable(at(`days/day=${day}/part.parquet`), {
      n: ctx.from(n),
      __index_level_0__: ctx.from(Int8Array.of(9)),
    });
  }
  await convertFile(at('days'), at('days.arrow'));
  expect(await printed(at('days.arrow'))).toBe(`n,__index_level_0__,day\n1,9,"a"\n${2 ** 40},9,"b"\n`);
});

test('`missing` gives a column one type, whichever rows have the nulls', async () => {
  const source = saved('gaps.csv', `a,b\n${linesOf(1_100_000, () => '1,2')},2\n`);
  await convertFile(source, at('gaps.npz'), { missing: 'nan' });
  const { a, b } = (await readTable(ctx, at('gaps.npz'))).columns;
  expect([a.raw.dtype, b.raw.dtype, await a.raw.subarray(1_099_999).toArray()]).toEqual([
    'float64',
    'int64',
    [1, Number.NaN],
  ]);
  expect((await b.raw.read()).every((value) => value === 2n)).toBe(true);
});

test('the arrays of an archive keep their shapes', async () => {
  const shapes = { scalar: [], empty: [0, 3], cube: [2, 1, 2], flat: [3] };
  const arrays = Object.entries(shapes).map(([name, shape]) => [
    name,
    ctx.from(
      Int16Array.from({ length: shape.reduce((a, b) => a * b, 1) }, (_, index) => index + 1),
      { shape },
    ),
  ]);
  await writeTable(at('shapes.npz'), Object.fromEntries(arrays));
  await convertFile(at('shapes.npz'), at('shapes.safetensors'), { dtypes: { flat: 'float16' } });
  expect((await describeFile(at('shapes.safetensors'))).columns.map(({ name }) => name)).toEqual(
    Object.keys(shapes),
  );
  for (const [name, buffer] of arrays) {
    const expected = { ...(await plain(buffer)), dtype: name === 'flat' ? 'float16' : 'int16' };
    expect(await plain(readArray(ctx, at('shapes.safetensors'), { columns: name }))).toEqual(expected);
  }
});

test.each(['json', 'jsonl', 'csv', 'parquet', 'arrow', 'npz'])(
  'an array goes to .%s and back',
  async (format) => {
    const array = { dtype: 'float32', shape: [2, 3], data: [1, 2, 3, 4, 5, 6.5] };
    await writeArray(at('start.npy'), ctx.from(array.data, { dtype: array.dtype, shape: array.shape }));
    await convertFile(at('start.npy'), at(`middle.${format}`));
    await convertFile(at(`middle.${format}`), at('end.npy'), { dtype: 'float32' });
    expect(await plain(readArray(ctx, at('end.npy')))).toEqual(array);
  },
);

test('a warning comes once, although the source is read twice', async () => {
  const warnings = [];
  await convertFile(saved('blank.csv', '1,2\n3,4\n,\n'), at('blank.npy'), {
    onWarning: (message) => warnings.push(message),
  });
  expect(warnings).toEqual([expect.stringMatching(/empty/)]);
});
