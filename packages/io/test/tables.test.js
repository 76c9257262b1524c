import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { DTYPES, sizeOf } from '@warpdock/core/extend';
import { describeFile, readArray, readTable, writeArray, writeTable } from '@warpdock/io';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ctx, failure, folder, freshContext, plain, read, readRows, rowsOf, saved } from './support.js';

const MIXED =
  'id,city,price,ok,day,zip,e\n1,Oslo,2.5,true,2024-01-02,00501,"[1, 2.5]"\n,NA,,FALSE,2024-01-02 10:00:00+02:00,10001,\n3,,4,,,,"[3, 4]"\n';

describe('readTable of delimited text', () => {
  test('gives each column its own dtype, and marks its nulls', async () => {
    expect(await readRows('mixed.csv', MIXED)).toEqual({
      id: ['int64', 1n, null, 3n],
      city: ['text', 'Oslo', 'NA', null],
      price: ['float64', 2.5, null, 4],
      ok: ['bool', 1, 0, null],
      day: ['time', 1704153600000n, 1704182400000n, null],
      zip: ['text', '00501', '10001', null],
      e: ['float64', [1, 2.5], null, [3, 4]],
    });
  });

  test('holds a null as NaN or -1, in `raw` as 0 too, and has `valid` only where there is one', async () => {
    const { columns } = await readTable(ctx, saved('nulls.csv', 'a,b,c,d\n1,1.5,x,1\n,,,2\n'));
    const values = await Promise.all(
      Object.values(columns).map(async (column) => [...(await column.values.read())]),
    );
    expect(values).toEqual([
      [1, Number.NaN],
      [1.5, Number.NaN],
      [0, -1],
      [1n, 2n],
    ]);
    expect([...(await columns.a.raw.read())]).toEqual([1n, 0n]);
    expect(Object.keys(columns.d)).toEqual(['values']);
  });

  test.each([
    ['a,b\n1,2\n', { dtype: 'float32', dtypes: { b: 'text' } }, { a: ['float32', 1], b: ['text', '2'] }],
    ['a,b\n1,x\n,y\n', { missing: 'nan', columns: 'a' }, { a: ['float64', 1, Number.NaN] }],
    ['1,2\n3,4\n', {}, { column1: ['int64', 1n, 3n], column2: ['int64', 2n, 4n] }],
    [',v\ngene,1\n', {}, { index: ['text', 'gene'], v: ['int64', 1n] }],
    [
      'Cities\n\nname;land\nOslo;Norway, Europe\n',
      {},
      { name: ['text', 'Oslo'], land: ['text', 'Norway, Europe'] },
    ],
    ['id,kg,m\n,(net),\n1,2,3\n', { dtype: 'int8' }, { id: ['int8', 1], kg: ['int8', 2], m: ['int8', 3] }],
    ['road\nRoute 66\nRoute 5\n', {}, { road: ['text', 'Route 66', 'Route 5'] }],
    [
      'h,k\n18446744073709551615,123456789012345678901\n',
      {},
      { h: ['uint64', 2n ** 64n - 1n], k: ['text', '123456789012345678901'] },
    ],
    [
      '__proto__,constructor\n1,2\n',
      { dtypes: {} },
      Object.fromEntries([
        ['__proto__', ['int64', 1n]],
        ['constructor', ['int64', 2n]],
      ]),
    ],
  ])('%j with %j', async (contents, options, expected) => {
    expect(await readRows('a.csv', contents, options)).toEqual(expected);
  });

  test('says so if one word makes a column of whole numbers text', async () => {
    const warnings = [];
    const { id } = await readRows('ids.csv', 'id\n1\n2\nA3\n', { onWarning: (text) => warnings.push(text) });
    expect([id, warnings]).toEqual([
      ['text', '1', '2', 'A3'],
      [expect.stringMatching(/"id" is read as text.*"A3"/)],
    ]);
  });

  test('refuses a leading zero that comes only after the column has become numbers', async () => {
    const contents = `a\n${'1\n'.repeat(20_000)}007\n008\n`;
    await expect(readRows('zip.csv', contents)).rejects.toEqual(
      failure('ERR_FILE', /line 20002.*"007" has a leading zero.*'int64'.*'text'/),
    );
    expect((await readRows('zip.csv', contents, { dtypes: { a: 'int64' } })).a.at(-1)).toBe(8n);
    expect((await readRows('zip.csv', contents, { dtypes: { a: 'text' } })).a.at(-1)).toBe('008');
  });

  test('a column turns to floats, or shows its kind, long after the first lines', async () => {
    const { a, b } = await readRows('late.csv', `a,b\n,\n${'1234567,\n'.repeat(300_000)}0.5,x\n`);
    expect([a.slice(0, 3), a.at(-1), b.slice(0, 3), b.at(-1)]).toEqual([
      ['float64', null, 1234567],
      0.5,
      ['text', null, null],
      'x',
    ]);
  });

  test.each(['1e2', '100.0', '"1e2"'])('a whole number written as %s makes a column floats', async (cell) => {
    const rows = '1,2\n'.repeat(20_000);
    const { a, b } = await readRows('whole.csv', `a,b\n${rows}${cell},3\n-2.5,4\n${rows}`);
    expect([a[0], a.slice(20_000, 20_004), b[0]]).toEqual(['float64', [1, 100, -2.5, 1], 'int64']);
  });

  test('integers of every length are exact, also in quotes and among blanks', async () => {
    const integer = fc
      .integer({ min: 0, max: 63 })
      .chain((bits) => fc.bigInt(-(2n ** BigInt(bits)), 2n ** BigInt(bits) - 1n));
    const cell = fc.tuple(integer, fc.constantFrom('', ' ', '"'));
    const property = fc.asyncProperty(fc.array(cell, { minLength: 1 }), async (cells) => {
      const lines = cells.map(([value, around]) => `1,${around}${value}${around}\n`);
      const { b } = await readRows('integers.csv', `a,b\n1,0\n${lines.join('')}`);
      expect(b).toEqual(['int64', 0n, ...cells.map(([value]) => value)]);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each([
    [`a\n${'1\n'.repeat(20_000)}x1\n`, {}, /line 20002, column a.*"x1" is not a number.*'text'/],
    ['a\n1.5\n#DIV/0!\n2\n', {}, /line 3.*"#DIV\/0!" is not a number/],
    ['a,a\n1,2\n', {}, /two columns are named "a"/],
    ['a\n1\n', { dtypes: { b: 'int8' } }, /dtype is given for "b"/],
    ['a\n0\n-1\n', { dtypes: { a: 'uint8' } }, /line 3.*does not fit uint8/],
    ['a\n300\n', { dtypes: { a: 'int8' } }, /line 2.*does not fit int8/],
    [Buffer.from(`a\n${'x\n'.repeat(40_000)}caf\xe9\n`, 'latin1'), {}, /not valid utf-8.*--encoding/],
  ])('refuses bad file %#, and leaves nothing behind', async (contents, options, message) => {
    const fresh = freshContext();
    await expect(readTable(fresh, saved('bad.csv', contents), options)).rejects.toEqual(
      failure('ERR_FILE', message),
    );
    expect(fresh.memory().used).toBe(0);
  });

  test('a scope disposes of a table, unless it is returned', async () => {
    const [fresh, path] = [freshContext(), saved('two.csv', 'a,b\n1,2\n')];
    const kept = await fresh.scopeAsync(async () => (await readTable(fresh, path)) && readTable(fresh, path));
    expect(fresh.memory().used).toBe(16);
    kept.dispose();
    expect(fresh.memory().used).toBe(0);
  });
});

describe.each(['csv', 'tsv', 'txt', 'csv.gz', 'json', 'jsonl', 'parquet', 'arrow', 'arrows'])(
  'a table as .%s',
  (extension) => {
    const path = join(folder, `table.${extension}`);

    test('reads back with its dtypes, nulls, lists and times', async () => {
      const source = saved('mixed.csv', MIXED);
      await writeTable(path, await readTable(ctx, source));
      const options = extension.startsWith('json') ? { dtypes: { day: 'time' } } : {};
      expect(await rowsOf(readTable(ctx, path, options))).toEqual(await rowsOf(readTable(ctx, source)));
    });

    test('keeps any text', async () => {
      const text = fc.string({
        unit: fc.constantFrom(...'a1 ,;|\t\n"\'=+-@#%/\\é😀'),
        minLength: 1,
        maxLength: 6,
      });
      const property = fc.asyncProperty(fc.array(text, { minLength: 1, maxLength: 5 }), async (labels) => {
        const codes = ctx.from([...labels.keys()], { dtype: 'int32' });
        await writeTable(path, { label: { values: codes, labels }, n: codes }, { onWarning() {} });
        const { label } = await rowsOf(readTable(ctx, path, { dtypes: { label: 'text' } }));
        expect(label).toEqual(['text', ...labels]);
      });
      await fc.assert(property, { numRuns: 60 });
    });
  },
);

test.each(['csv', 'jsonl', 'parquet', 'arrow', 'npz', 'safetensors'])(
  '.%s gives back every value of every dtype',
  async (extension) => {
    const path = join(folder, `bits.${extension}`);
    const columns = DTYPES.flatMap((dtype) => {
      const [bytes] = fc.sample(
        fc.uint8Array({
          minLength: 300 * sizeOf(dtype),
          maxLength: 300 * sizeOf(dtype),
          max: dtype === 'bool' ? 1 : 255,
        }),
        1,
      );
      const buffer = ctx.fromBytes(bytes, dtype, [100, 3]);
      const isText = extension === 'csv' || extension === 'jsonl';
      return [
        [dtype, buffer.reshape(300).subarray(0, 100)],
        ...(dtype === 'bool' && isText ? [] : [[`${dtype}s`, buffer]]),
      ];
    });
    await writeTable(path, Object.fromEntries(columns));
    const table = await readTable(ctx, path, {
      dtypes: Object.fromEntries(columns.map(([name, { dtype }]) => [name, dtype])),
    });
    for (const [name, buffer] of columns)
      expect(await plain(table.columns[name].values), name).toEqual(await plain(buffer.clone()));
  },
);

describe('writeTable', () => {
  const codes = () => ctx.from(Int32Array.of(0, 1, 2, -1));

  test('keeps a formula from running in a spreadsheet', async () => {
    const path = join(folder, 'formulas.csv.gz');
    await writeTable(path, {
      '=name': { values: codes(), labels: ['=1+1', '@cmd', '-2,3'] },
      n: ctx.from(Float32Array.of(-1, 0.1, 2, 3)),
    });
    expect(String(gunzipSync(readFileSync(path)))).toBe(
      `"'=name","n"\n"'=1+1",-1.0\n"'@cmd",0.1\n"'-2,3",2.0\n,3.0\n`,
    );
  });

  test.each([
    ['a.csv', () => ({ a: codes(), b: ctx.empty('int8', 3) }), 'ERR_SHAPE', /"b".*4 rows.*\[3\]/],
    ['a.csv', () => ({ a: { values: codes(), labels: ['x'] } }), 'ERR_RANGE', /Row 2 of "a"/],
    ['a.csv', () => ({ a: [1, 2] }), 'ERR_ARGUMENT', /DeviceBuffer/],
    ['a.csv', () => codes(), 'ERR_ARGUMENT', /object of one or more columns/],
    ['a.parquet', () => ({ a: ctx.empty('int8', [1, 1, 1]) }), 'ERR_SHAPE', /one or two axes/],
    ['a.npz', () => ({ a: { values: codes(), labels: ['x', 'y', 'z'] } }), 'ERR_DTYPE', /"a" has text/],
    ['a.npz', () => ({ '../a': codes() }), 'ERR_ARGUMENT', /relative path/],
    ['a.npy', () => ({ a: codes() }), 'ERR_FILE', /names no format that writeTable writes/],
  ])('refuses bad call %#', async (name, columns, code, message) => {
    await expect(writeTable(join(folder, name), columns())).rejects.toEqual(failure(code, message));
  });
});

describe('readArray', () => {
  test.each(['npy', 'csv', 'json', 'parquet', 'npz'])(
    'fills `into` from .%s, and needs no room beside it',
    async (extension) => {
      const [fresh, path] = [freshContext({ memoryLimit: 24 }), join(folder, `into.${extension}`)];
      await writeArray(path, ctx.from(Float32Array.of(1, 2, 3, 4), { shape: [2, 2] }));
      const whole = fresh.from(new Float32Array(6), { shape: [3, 2] });
      const into = whole.subarray(1);
      expect(await readArray(fresh, path, { into })).toBe(into);
      expect([[...(await whole.read())], fresh.memory().peak]).toEqual([[0, 0, 1, 2, 3, 4], 24]);
      for (const wrong of [whole, whole.subarray(2)])
        await expect(readArray(fresh, path, { into: wrong })).rejects.toEqual(failure('ERR_SHAPE'));
      await expect(readArray(ctx, path, { into })).rejects.toEqual(failure('ERR_CONTEXT_MISMATCH'));
    },
  );

  test('casts only when told to, and only what fits', async () => {
    const path = join(folder, 'cast.npy');
    await writeArray(path, ctx.from([1, 300], { dtype: 'float16' }));
    expect(await plain(readArray(ctx, path, { dtype: 'int64', cast: true }))).toEqual({
      dtype: 'int64',
      shape: [2],
      data: [1n, 300n],
    });
    await expect(readArray(ctx, path, { dtype: 'int64' })).rejects.toEqual(
      failure('ERR_DTYPE', /warpdock convert/),
    );
    await expect(readArray(ctx, path, { dtype: 'int8', cast: true })).rejects.toEqual(
      failure('ERR_FILE', /row 2.*300 does not fit int8/),
    );
  });
});

describe('gzip', () => {
  test('is known by its signature, and a cut or damaged one is refused', async () => {
    const packed = gzipSync('x,y\n1,2\n');
    expect((await read('plain.csv', packed)).data).toEqual([1, 2]);
    await expect(read('a.csv.gz', packed.subarray(0, -6))).rejects.toEqual(failure('ERR_FILE', /incomplete/));
    await expect(read('a.csv.gz', packed.with(-8, packed.at(-8) ^ 1))).rejects.toEqual(
      failure('ERR_FILE', /damaged/),
    );
    expect((await read('a.bin', packed, { dtype: 'uint8' })).data).toEqual([...packed]);
  });

  test('that expands past the limit is refused', async () => {
    const bomb = Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(2 ** 23, `#${'-'.repeat(8190)}\n`))));
    await expect(read('bomb.csv.gz', bomb)).rejects.toEqual(
      failure('ERR_FILE', /expands past the limit of 256 MiB/),
    );
  });
});

test('describeFile counts rows and nulls, from the text or from a footer', async () => {
  const [csv, parquet] = [saved('mixed.csv', MIXED), join(folder, 'described.parquet')];
  await writeTable(parquet, await readTable(ctx, csv));
  const columns = [
    { name: 'city', dtype: 'text', shape: [3], nulls: 1 },
    { name: 'e', dtype: 'float64', shape: [3, 2], nulls: 1 },
  ];
  expect(await describeFile(csv, { columns: 'city,e' })).toEqual({ format: 'csv', rows: 3, columns });
  expect(await describeFile(parquet, { columns: 'city,e' })).toEqual({ format: 'parquet', rows: 3, columns });
});
