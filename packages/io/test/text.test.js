import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { DTYPES, sizeOf } from '@warpdock/core/extend';
import { readArray, writeArray } from '@warpdock/io';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ctx, failure, folder, freshContext, mutated, plain, read, saved } from './support.js';

const TABLE = { dtype: 'float64', shape: [2, 2], data: [1.5, 2, -3, 4000] };
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('a table as people save it', () => {
  test.each([
    ['clean', '1.5,2\n-3,4000\n'],
    ['header, BOM and CRLF', '\ufeffx,y\r\n1.5,2\r\n-3,4000\r\n'],
    ['CR alone, and Ctrl-Z', 'x,y\r1.5,2\r-3,4000\r\x1a'],
    ['semicolons in a Windows code page', Buffer.from('größe;wert\n1,5;2\n-3;4.000\n', 'latin1')],
    ['UTF-16 with tabs', utf16('\ufeffx\ty\r\n1.5\t2\r\n-3\t4000\r\n')],
    ['UTF-16, big-endian', utf16('\ufeffx,y\n1.5,2\n-3,4000').swap16()],
    ['a title and empty rows', 'Readings, spring\n\nx,y\n1.5,2\n,\n  \n-3,4000\n\n'],
    ['a padded title right above', 'Report 7,\nx,y\n1.5,2\n-3,4000\n'],
    ['a title and no header', 'Readings\n1.5,2\n-3,4000\n'],
    ['a note with a number', 'Year,2024\n\nx,y\n1.5,2\n-3,4000\n'],
    ['quotes and spaces', '"x", "y"\n "1.5" , +2\n-3,4E+03'],
    ['quoted decimal commas', '"1,5",2\n-3,4000\n'],
    ['grouped thousands and a typographic minus', '1.5,2\n−3,"4,000"\n'],
    ['aligned columns', '# x y\n  1.5     2\n -3    4e3   # last\n'],
    ['comments', '# it\'s "quoted\n1.5,2 # first\n// more\n-3,4000\n'],
    ['empty columns on both sides', ';x;y;\n;1.5;2;\n;-3;4000;\n'],
    ["Excel's sep line", 'sep=|\nx|y\n1.5|2\n-3|4000\n'],
    ['a header over two lines', '"x\n(m)",y\n1.5,2\n-3,4000\n'],
    ['JSON', '[[1.5, 2],\r\n [-3, 4e3]]\n'],
  ])('%s', async (name, contents) => {
    expect(await read(name === 'JSON' ? 'a.JSON' : 'a.CSV', contents)).toEqual(TABLE);
    expect(
      await plain(readArray(ctx, Readable.from([...Buffer.from(contents)].map((byte) => Buffer.of(byte))))),
    ).toEqual(TABLE);
  });

  test.each([
    ['x\n1\n2\n3\n', {}, [3], [1, 2, 3]],
    ['nan\n-inf\nInfinity\n', {}, [3], [Number.NaN, -Infinity, Infinity]],
    ['x,y\n', {}, [0, 2], []],
    ['x\n"1,234"\n"2,500"\n', { decimal: ',' }, [2], [1.234, 2.5]],
    ['x\n"1,234"\n"2,500"\n', { decimal: '.' }, [2], [1234, 2500]],
    ['x\n1,5\n2\n', { decimal: ',' }, [2], [1.5, 2]],
    ['x\n1,5\n2,5\n', { skip: 1 }, [2, 2], [1, 5, 2, 5]],
    ['2020,2021\n1,2\n', { header: true, columns: '2021' }, [1], [2]],
    ['x\ty\tz\n1\t\t3\n\tNA\t6\n', { missing: 0 }, [2, 3], [1, 0, 3, 0, 0, 6]],
    ['day,Size,n\n2024-01-01,1,2\n"a, b",3,4\n', { columns: ['n', 'size'] }, [2, 2], [2, 1, 4, 3]],
    ['day;note;v\n1.1.2024;ok, fine;1,5\n2.1.2024;;2,5\n', { columns: [3] }, [2], [1.5, 2.5]],
    ['1,2,3,4\n', { columns: '3-,1-2' }, [1, 4], [3, 4, 1, 2]],
    ['a,1\nb,2\nTotal,3\n', { columns: '2', footer: 1 }, [2], [1, 2]],
    ['a,1\nTotal,3\n', { columns: '2', footer: 0 }, [2], [1, 3]],
    ['# a b\n1 2\n', { columns: 'b' }, [1], [2]],
    [Buffer.from('\xe0,\xe1\n1,2\n', 'latin1'), { encoding: 'windows-1251', columns: 'б' }, [1], [2]],
    ['9007199254740993,-1.0,1.5e3\n', { dtype: 'int64', shape: 3 }, [3], [9007199254740993n, -1n, 1500n]],
    ['TRUE\nfalse\n1\n', { dtype: 'bool' }, [3], [1, 0, 1]],
  ])('%j with %j', async (contents, options, shape, data) => {
    expect(await read('a.csv', contents, options)).toMatchObject({ shape, data });
  });

  test.each([
    ['x,y\n1,\n3,4\n', /line 2, column y.*empty.*--missing/],
    ['x\n1\n""\n3\n', /line 3.*empty/],
    ['x,y\n1,2\n3,4.5abc\n', /line 3, column y.*"4\.5abc"/],
    ['1,abc\n2,3\n4,5\n', /line 1, column 2.*--header/],
    ['N/A\n1\n2\n', /line 1.*--missing/],
    ['x,y\n#N/A,1\n2,3\n', /line 2, column x/],
    ['x,y,z\nfoo,bar,baz\n1,2,3\n', /line 2.*"foo"/],
    ['1\n0x10\n', /line 2.*not a number/],
    ['1,2\n3\n5,6\n', /line 2 has 1 cell, and line 1 has 2/],
    ['x,y\n1,5,2,5\n', /line 2 has 4 cells, and line 1 has 2/],
    ['x\n"1,234"\n"2,500"\n', /decimal or mark thousands.*--decimal/],
    ['1.234;2\n3;4\n', /ambiguous.*--decimal/],
    ['x\n1,5\n2,5\n', /ambiguous.*--decimal.*--skip 1/],
    ['1.5;2,5\n', /column 2.*decimal mark/],
    ['day,v\n2024-01-01,1\n', /line 2, column day.*--columns/],
    ['1,2\n3,"4\n5,6\n', /quote after line 1 is never closed/],
    ['1e999\n', /too large for float64/],
    [',\n,\n', /no rows/],
    ['PK\x03\x04', /zip archive/],
    ['1\n256\n', /line 2.*does not fit uint8/, { dtype: 'uint8' }],
    ['1.5\n', /does not fit int32/, { dtype: 'int32' }],
    ['65520\n', /too large for float16/, { dtype: 'float16' }],
    ['x,y\n1,2\n', /no column "z".*"x", "y"/, { columns: 'z' }],
    ['a,1\nb,2\nTotal,3\n', /line 3.*"Total".*--footer 1/, { columns: '2' }],
    ['x,x\n1,2\n', /columns 1 and 2/, { columns: 'x' }],
  ])('refuses %j, and leaves nothing behind', async (contents, message, options = {}) => {
    const fresh = freshContext();
    await expect(readArray(fresh, saved('bad.csv', contents), options)).rejects.toEqual(
      failure('ERR_FILE', message),
    );
    expect(fresh.memory().used).toBe(0);
  });

  test('line numbers hold far past the first chunk', async () => {
    const contents = `x,y\r\n${'1.25,2\r\n\r\n'.repeat(150_000)}3,oops\r\n`;
    await expect(read('long.csv', contents)).rejects.toEqual(failure('ERR_FILE', /line 300002, column y/));
    await expect(read('long.csv', contents.replace('oops', '"oops"'))).rejects.toEqual(
      failure('ERR_FILE', /line 300002/),
    );
    expect((await read('long.csv', contents.slice(0, -8))).shape).toEqual([150_000, 2]);
  });

  test.each(['csv', 'json'])('an endless %s line is refused', async (format) => {
    function* endless() {
      for (;;) yield '1'.repeat(65_536);
    }
    await expect(readArray(ctx, Readable.from(endless()), { format })).rejects.toEqual(
      failure('ERR_FILE', /longer than/),
    );
  });
});

test.each([
  ['[[1,2],[3]]', /column 10: this row has 1 items.*2/],
  ['[1,[2]]', /expected a number, got an array/],
  ['[[1],2]', /expected an array/],
  ['[1,\n null]', /line 2, column 2: "null" is not a number/],
  ['[1,2', /ends before/],
  ['[1] 2', /expected the end/],
  ['{"rows":[1]}', /expected "data"/],
  ['['.repeat(33), /deeper than 32/],
])('JSON %j is refused', async (contents, message) => {
  await expect(read('bad.json', contents)).rejects.toEqual(failure('ERR_FILE', message));
});

describe.each(['csv', 'txt', 'json', 'bin'])('.%s', (extension) => {
  test.each(DTYPES)('gives back every bit of %s', async (dtype) => {
    const path = join(folder, `round.${extension}`);
    const bytes = fc.uint8Array({
      minLength: 60 * sizeOf(dtype),
      maxLength: 60 * sizeOf(dtype),
      max: dtype === 'bool' ? 1 : 255,
    });
    const property = fc.asyncProperty(bytes, fc.constantFrom([60], [20, 3]), async (pattern, shape) => {
      const original = ctx.fromBytes(pattern, dtype, shape);
      await writeArray(path, original);
      const options = { json: {}, bin: { dtype, shape } }[extension] ?? { dtype };
      expect(await plain(readArray(ctx, path, options))).toEqual(await plain(original));
    });
    await fc.assert(property, { numRuns: 15 });
  });
});

test.each(['float16', 'bfloat16'])('every %s survives as text', async (dtype) => {
  const all = ctx.fromBytes(
    Uint16Array.from({ length: 65_536 }, (_, bits) => bits),
    dtype,
  );
  await writeArray(join(folder, 'all.csv'), all);
  expect(await plain(readArray(ctx, join(folder, 'all.csv'), { dtype }))).toEqual(await plain(all));
});

test('floats are written short', async () => {
  await writeArray(
    join(folder, 'short.csv'),
    ctx.from([0.1, -0, 16777216, 1e-7], { dtype: 'float32', shape: [2, 2] }),
  );
  expect(readFileSync(join(folder, 'short.csv'), 'utf8')).toBe('0.1,-0\n16777216,1e-7\n');
});

test('raw binary needs a dtype that divides it', async () => {
  const bytes = Buffer.of(1, 0, 2, 0);
  expect(
    await plain(readArray(ctx, Readable.from([bytes]), { format: 'raw', dtype: 'int16' })),
  ).toMatchObject({ data: [1, 2] });
  await expect(read('a.bin', bytes)).rejects.toEqual(failure('ERR_DTYPE', /--dtype/));
  await expect(read('a.bin', bytes, { dtype: 'int64' })).rejects.toEqual(
    failure('ERR_FILE', /multiple of 8/),
  );
  await expect(read('a.dat', Buffer.of(0, 0, 0, 9))).rejects.toEqual(failure('ERR_FILE', /--format raw/));
});

describe('mutated text is ERR_FILE, or reads', () => {
  const marks = fc.array(fc.constantFrom(...Buffer.from('0,;."\n\t -e[]#x\0\xff', 'latin1')), {
    maxLength: 2,
  });
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), marks), { minLength: 1, maxLength: 3 });
  const outcomeOf = (name, contents) =>
    read(name, contents).catch((error) => void expect(error.code, error.stack).toBe('ERR_FILE'));

  test('as a table, keeping the rows that were not touched', async () => {
    const tail = '77,88,99\n'.repeat(12);
    const property = fc.asyncProperty(edits, async (changes) => {
      const top = mutated(Buffer.from('a,b,c\n1.5,2,3\n-4,5e1,6'), changes);
      const result = await outcomeOf('mutant.csv', Buffer.concat([top, Buffer.from(`\n${tail}`)]));
      // A header that has lost its first name makes the first column row labels.
      const row = result?.shape[1] === 2 && /^[\s"]*,/.test(top) ? [88, 99] : [77, 88, 99];
      if (result) expect(result.data.slice(-12 * row.length)).toEqual(Array(12).fill(row).flat());
    });
    await fc.assert(property, { numRuns: 600 });
  });

  test('as JSON.parse reads it', async () => {
    const property = fc.asyncProperty(edits, async (changes) => {
      const text = mutated(Buffer.from('[[1.5,20,3],[-4,5e1,6]]'), changes);
      const result = await outcomeOf('mutant.json', text);
      let parsed;
      try {
        parsed = JSON.parse(text);
      } catch {
        return;
      }
      if (result) expect(result.data).toEqual([parsed].flat(9).map(Number));
    });
    await fc.assert(property, { numRuns: 600 });
  });
});
