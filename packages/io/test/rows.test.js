// The rule for delimited text: no line that could be a row is dropped in silence, and no label becomes a number.
import { Readable } from 'node:stream';
import { readArray } from '@warpdock/io';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ctx, failure, plain, read, readRows } from './support.js';

const NAN = Number.NaN;

test.each([
  ['tag,n\nfoo,1\n#ai,2\nbar,3\n', { columns: 'n' }, [3], [1, 2, 3]],
  ['#ai,2\n//x,3\nbar,4\n', { columns: '2' }, [3], [2, 3, 4]],
  ['colour,n\n#ff0000,1\n#00ff00,2\n', { columns: 'n' }, [2], [1, 2]],
  ['tag,n\nfoo,1\n# a remark, and more\nbar,3\n', { columns: 'n' }, [2], [1, 3]],
  ['tag,n\nfoo,1\n# of days,2\n', { columns: 'n', comments: false }, [2], [1, 2]],
  ['tag,n\nfoo,1\n#ai,2\n', { columns: 'n', comments: true }, [1], [1]],
  ['note,n\n"one\n# two",1\nx,2\n', { columns: 'n' }, [2], [1, 2]],
  ['x,y\n1,2\n,\n3,4\n', { missing: 'nan' }, [3, 2], [1, 2, NAN, NAN, 3, 4]],
  ['x,y\n,\n1,2\n,\n', { missing: 0 }, [3, 2], [0, 0, 1, 2, 0, 0]],
  ['x,y\n1,2\n,\n3,4\n', { emptyRows: 'skip' }, [2, 2], [1, 2, 3, 4]],
  ['x\n1\n\n3\n', { missing: 0, emptyRows: 'keep' }, [3], [1, 0, 3]],
  ['x\r\r\n1\r\r\n3\r\r\n', { missing: 0 }, [2], [1, 3]],
  ['a,b\nfoo,1\n,\nTotal,1\n,\n', { columns: 'b', missing: 0, footer: 1 }, [1], [1]],
  ['name,v\nfoo,\nbar,2\n', { columns: 'v', missing: 0 }, [2], [0, 2]],
  ['name,v\nfoo,NA\n\nbar,2\n', { columns: 'v', missing: 0 }, [2], [0, 2]],
  [',a,b\n0,1.5,2\n1,3,4\n', {}, [2, 2], [1.5, 2, 3, 4]],
  [',a,b\n0,1.5,2\n1,3,4\n', { columns: '1-2' }, [2, 2], [0, 1.5, 1, 3]],
  [',0,1\n0,1.5,2\n1,3,4\n', {}, [2, 2], [1.5, 2, 3, 4]],
  [',,a\nx,0,1.5\nx,1,3\n', {}, [2], [1.5, 3]],
  [',2020,2021\nfoo,1,2\n', { header: true }, [1, 2], [1, 2]],
  ['"","a","b"\n"1",1.5,2\n"2",3,4\n', {}, [2, 2], [1.5, 2, 3, 4]],
  ['"a" "b"\n"1" 1.5 2\n"2" 3 4\n', {}, [2, 2], [1.5, 2, 3, 4]],
  ['"2020","2021"\n1,2\n', {}, [1, 2], [1, 2]],
  ['id,e\na,"[1.0, 2.5]"\nb,[3. 4.]\nc,"{5,6}"\n', { columns: 'e' }, [3, 2], [1, 2.5, 3, 4, 5, 6]],
  ['e,n\n"[np.float32(0.5), np.float32(1.0)]",7\n', {}, [1, 3], [0.5, 1, 7]],
])('%j with %j', async (contents, options, shape, data) => {
  expect(await read('a.csv', contents, options)).toMatchObject({ shape, data });
});

test.each([
  ['x,y\n1,2\n,\n3,4\n', {}, /line 3 has only empty cells.*--missing nan.*--empty-rows skip/],
  ['x\n1\n\n3\n', { missing: 0 }, /line 3 is empty.*--empty-rows keep/],
  ['x\n1\n\n3\n', {}, /line 3 is empty.*--missing nan --empty-rows keep.*--empty-rows skip/],
  ['tag,n\nfoo,1\n# of days,2\n', { columns: 'n' }, /line 3 may be a comment or a row.*--no-comments/],
  ['#ff0000,1\n#00ff00,2\n', { columns: '2' }, /--no-comments/],
  ['x,y\n1,oops\n\n3,4\n5,6\n', {}, /line 2.*"oops"/],
  [',2020,2021\nfoo,1,2\n', {}, /header of numbers.*--header/],
  ['a,n\n"5 inch,1\nb,2\n"c",3\n', { columns: 'n' }, /quote on line 2 closes on a later line/],
  ['id,e\na,"[1, 2]"\n', {}, /"id" holds text.*--columns e\./],
  ['id,n\na,1\n', { columns: 'id' }, /--columns n\./],
  ['e\n"[1, 2]"\n"[3]"\n', {}, /row 2 has 1 items, and those before it have 2/],
  ['e\n[0.1 0.2 ... 0.9]\n', { delimiter: ',' }, /NumPy left out/],
])('%j with %j is refused', async (contents, options, message) => {
  await expect(read('a.csv', contents, options)).rejects.toEqual(failure('ERR_FILE', message));
});

test.each([
  ['Spring\n\nx,y\n1,2\n,\n3,4\n', /line 5 is empty/],
  ['x,y\n1,2\n3,4\n,\n', /line 4 is empty/],
  ['x,y\n1,2\n#9,9\n3,4\n', /line 3 is left out as a comment/],
])('%j leaves a line out, and says so', async (contents, message) => {
  const warnings = [];
  const { data } = await read('a.csv', contents, { onWarning: (warning) => warnings.push(warning) });
  expect([data, warnings]).toEqual([[1, 2, 3, 4], [expect.stringMatching(message)]]);
});

describe('tables as pandas, R and spreadsheets write them', () => {
  const number = fc.oneof(
    fc.integer({ min: -99, max: 999 }),
    fc.integer({ min: -999, max: 999 }).map((n) => n / 4),
  );
  const label = fc.constantFrom(
    'foo',
    'Bar baz',
    '#ai',
    '# of days',
    '//cdn',
    '% up',
    'a,b',
    'x;y',
    'say "hi"',
    'two\nlines',
    'é',
    'A1',
  );
  const orGap = (arbitrary) => fc.option(arbitrary, { freq: 4 });
  const tables = fc.integer({ min: 1, max: 3 }).chain((width) =>
    fc.record({
      writer: fc.constantFrom('pandas', 'R', 'spreadsheet'),
      hasIndex: fc.boolean(),
      labelAt: fc.option(fc.nat(width), { freq: 3 }),
      rows: fc.array(
        fc.record({
          label: orGap(label),
          numbers: fc.array(orGap(number), { minLength: width, maxLength: width }),
          blankAbove: fc.nat(5),
        }),
        { minLength: 1, maxLength: 6 },
      ),
    }),
  );

  function written({ writer, hasIndex, labelAt, rows }) {
    const isR = writer === 'R';
    // One column with decimal commas looks like two, which text.test.js covers.
    const delimiter =
      writer === 'spreadsheet' && hasIndex && (labelAt !== null || rows[0].numbers.length > 1) ? ';' : ',';
    const text = (cell) =>
      isR || /["\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
    const numeral = (value) =>
      writer === 'pandas' && Number.isInteger(value)
        ? `${value}.0`
        : String(value).replace('.', delimiter === ';' ? ',' : '.');
    const gap = isR ? 'NA' : '';
    const line = (index, name, cells) => {
      const all = labelAt === null ? cells : cells.toSpliced(labelAt, 0, name);
      const joined = (hasIndex && writer !== 'spreadsheet' ? [index, ...all] : all).join(delimiter);
      return joined === '' && writer === 'pandas' ? '""' : joined;
    };
    const names = rows[0].numbers.map((_, column) => `v${column}`);
    const lines = rows.flatMap(({ label: name, numbers, blankAbove }, row) => [
      ...(blankAbove === 5 ? [''] : []),
      line(
        text(String(row + isR)),
        name === null ? gap : text(name),
        numbers.map((value) => (value === null ? gap : numeral(value))),
      ),
    ]);
    return {
      names,
      contents: [line(text(''), text('name'), names.map(text)), ...lines, ''].join(
        writer === 'spreadsheet' ? '\r\n' : '\n',
      ),
    };
  }

  // A blank line at the very end of one column can't be told from the end of the file.
  const endsInBlank = ({ contents }) => /\n\r?\n$/.test(contents);
  const CAUSES = /may be a comment or a row|is empty, which in one column/;

  test('come back with every row as an array, or are refused with the cause', async () => {
    let refusals = 0;
    const property = fc.asyncProperty(tables, async (table) => {
      const file = written(table);
      fc.pre(!endsInBlank(file));
      const warnings = [];
      const options = {
        missing: 'nan',
        columns: table.labelAt === null ? undefined : file.names,
        onWarning: (text) => warnings.push(text),
      };
      const result = await read('rule.csv', file.contents, options).catch((error) => error);
      if (result instanceof Error) {
        refusals++;
        expect(result, file.contents).toEqual(failure('ERR_FILE', CAUSES));
      } else
        expect([result.data, warnings], file.contents).toEqual([
          table.rows.flatMap(({ numbers }) => numbers.map((value) => value ?? NAN)),
          [],
        ]);
    });
    await fc.assert(property, { numRuns: 1000 });
    expect(refusals).toBeLessThan(150);
  });

  test('come back with every row and label as a table, or are refused with the cause', async () => {
    const property = fc.asyncProperty(tables, async (table) => {
      const file = written(table);
      fc.pre(!endsInBlank(file));
      const result = await readRows('rule.csv', file.contents, { dtype: 'float64' }).catch((error) => error);
      if (result instanceof Error)
        return void expect(result, file.contents).toEqual(failure('ERR_FILE', CAUSES));
      const { name = [], ...numbers } = result;
      const expected = file.names.map((key, column) => [
        key,
        ['float64', ...table.rows.map((row) => row.numbers[column])],
      ]);
      expect(numbers, file.contents).toEqual(Object.fromEntries(expected));
      const labels = name.slice(1).map((text) => (text === 'NA' ? null : text));
      expect(labels, file.contents).toEqual(table.labelAt === null ? [] : table.rows.map((row) => row.label));
    });
    await fc.assert(property, { numRuns: 1000 });
  });
});

test('cells are cut as csv-parse cuts them, wherever a chunk ends', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab,"\n é'), minLength: 1, maxLength: 5 });
  const spelt = fc
    .tuple(cell, fc.boolean())
    .map(([text, isQuoted]) => (isQuoted || /[^abé]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text));
  const property = fc.asyncProperty(
    fc.array(fc.tuple(spelt, spelt), { minLength: 1, maxLength: 5 }),
    fc.nat(40),
    async (rows, shift) => {
      const body = rows.map((cells) => `${cells.join(',')}\n`).join('');
      // The filler moves the end of the first chunk of 256 KiB into the rows.
      const contents = `p,q\n${'f'.repeat(2 ** 18 - 7 - shift)},f\n${body}`;
      const { p, q } = await readRows('cut.csv', contents, {
        delimiter: ',',
        header: true,
        dtypes: { p: 'text', q: 'text' },
      });
      expect(p.slice(2).map((text, row) => [text, q[row + 2]])).toEqual(parse(body));
    },
  );
  await fc.assert(property, { numRuns: 60 });
});

test('numbers in any plain form are the ones that JavaScript reads', async () => {
  const digits = (most) =>
    fc.string({ unit: fc.constantFrom(...'0123456789'), minLength: 1, maxLength: most });
  const numeral = fc
    .tuple(
      fc.constantFrom('', '-'),
      digits(18),
      fc.option(digits(20)),
      fc.option(fc.integer({ min: -40, max: 40 })),
    )
    .map(
      ([sign, whole, fraction, exponent]) =>
        `${sign}${whole}${fraction === null ? '' : `.${fraction}`}${exponent === null ? '' : `e${exponent}`}`,
    );
  const numerals = ['0.5', ...fc.sample(numeral, 20_000)];
  expect((await read('plain.csv', numerals.join('\n'))).data).toEqual(numerals.map(Number));
});

test('a number that the quick way passes on may end any chunk', async () => {
  const numerals = Array.from({ length: 5000 }, (_, row) => `1.${row}00000000000000e-30`);
  expect((await read('slow.csv', numerals.join('\n'))).data).toEqual(numerals.map(Number));
});

test('comments without end at the top, and a line of 2 million cells, are read', async () => {
  async function* commented() {
    for (let chunk = 0; chunk < 200; chunk++) yield '# nothing here, really\n'.repeat(2000);
    yield 'x,y\n1,oops\n';
  }
  await expect(readArray(ctx, Readable.from(commented()))).rejects.toEqual(
    failure('ERR_FILE', /line 400002, column y/),
  );
  const { shape, data } = await plain(
    readArray(ctx, Readable.from([`${'1,'.repeat(1_999_999)}2\n`]), { dtype: 'uint8' }),
  );
  expect([shape, data.at(-1)]).toEqual([[1, 2_000_000], 2]);
});
