import { Readable } from 'node:stream';
import { readChunks, readTable, writeTable } from '@warpdock/io';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ctx, failure, freshContext, read, readRows, rowsOf, saved } from './support.js';

const linesOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const escaped = (text) =>
  text.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const text = fc.string({ unit: 'binary' });
const double = fc
  .double({ noNaN: true, noDefaultInfinity: true })
  .filter((value) => !Number.isInteger(value));
const MEMBERS = {
  text,
  double,
  integer: fc.maxSafeInteger(),
  flag: fc.boolean(),
  'a "list"': fc.tuple(double, double),
};
const record = fc.record(
  {
    ...Object.fromEntries(Object.entries(MEMBERS).map(([key, values]) => [key, fc.option(values)])),
    junk: fc.jsonValue(),
  },
  { requiredKeys: [] },
);

test('records read as JSON.parse reads them, wherever the pieces of the text end', async () => {
  const first = { text: '', double: 0.5, integer: 0, flag: true, 'a "list"': [0.5, 1.5] };
  const property = fc.asyncProperty(
    fc.array(record),
    fc.nat(400),
    fc.boolean(),
    fc.boolean(),
    async (others, shift, isAscii, isLines) => {
      // The reader's first piece has 4,096 tokens, and its first read 1 MiB.
      const pad =
        shift % 2 ? { pad: 'x'.repeat(2 ** 20 - 100 - shift) } : { pad: Array(4080 - (shift % 60)).fill(1) };
      const records = [
        { ...first, ...pad },
        ...others.map(({ junk, ...rest }) => ({ ...rest, junk: [junk] })),
      ];
      const plain = isLines ? linesOf(records) : JSON.stringify(records);
      const names = Object.keys(MEMBERS);
      const columns = await readRows('pieces.json', isAscii ? escaped(plain) : plain, {
        columns: names,
        format: 'jsonl',
      });
      for (const name of names) {
        const rows = columns[name].slice(1);
        const given = records.map((own) => own[name] ?? null);
        const convert = { integer: BigInt, flag: Number }[name];
        expect(rows).toEqual(given.map((value) => (convert && value !== null ? convert(value) : value)));
      }
    },
  );
  await fc.assert(property, { numRuns: 150 });
});

test('texts and nulls keep their rows across batches, from a file and from a stream', async () => {
  const records = Array.from({ length: 30_000 }, (_, row) => ({
    ...(row % 7 > 0 && { t: `"${row % 1000}é\n`.padEnd(300, '.') }),
    m: row % 5 > 0 ? { n: row } : null,
  }));
  const expected = {
    t: ['text', ...records.map(({ t = null }) => t)],
    'm.n': ['int64', ...records.map(({ m }) => m && BigInt(m.n))],
  };
  expect(await readRows('batches.jsonl', linesOf(records))).toEqual(expected);
  expect(await rowsOf(readTable(ctx, Readable.from([JSON.stringify({ data: records, n: 1 })])))).toEqual(
    expected,
  );
});

test('the ends of int64 and uint64 read back', async () => {
  const path = saved('ends.jsonl', '');
  const [signed, unsigned] = [
    [-(2n ** 63n), 2n ** 63n - 1n, 0n],
    [1n, 2n ** 64n - 1n, 2n ** 63n],
  ];
  await writeTable(path, {
    s: ctx.from(BigInt64Array.from(signed)),
    u: ctx.from(BigUint64Array.from(unsigned)),
  });
  expect(await rowsOf(readTable(ctx, path))).toEqual({ s: ['int64', ...signed], u: ['uint64', ...unsigned] });
  expect(await readRows('a.jsonl', '{"u":18446744073709551615}\n{"u":0.5}')).toEqual({
    u: ['float64', 2 ** 64, 0.5],
  });
});

test.each([
  ['{"x":-1}\n{"x":18446744073709551615}', /does not fit int64.*line 2, column 6/],
  ['{"x":18446744073709551615}\n{"x":-1}', /"-1", which does not fit uint64/],
  ['{"x":"\\ud83d"}\n{"x":"\\ud83e"}', /half of a surrogate pair.*line 1/],
  ['{"x":"a\\qb"}', /line 1, column 6: .*an escape/],
  ['{"é":"é\\n", "x":1 2}', /column 19: expected "," or "}", got "2"/],
  ["{'x':1}", /expected a name in double quotes/],
  ['{"x":1,}', /no comma before a closing bracket/],
  ['{"x":1, /* note */ "y":2}', /column 9.*a comment/],
  ['{"x":"a\nb"}', /no closing quote/],
  ['{"x":1}\n[2]', /line 2.*expected "{"/],
  [Buffer.from('{"x":"caf\xe9"}', 'latin1'), /"x" is not valid utf-8.*--encoding/],
])('%s is refused', async (contents, message) => {
  await expect(readRows('bad.jsonl', contents, { columns: 'x' })).rejects.toEqual(
    failure('ERR_FILE', message),
  );
});

test.each([
  ['// note\n[1]', /line 1.*a comment/],
  ['```json\n[1]\n```', /Markdown/],
  [' ', /it is empty/],
])('%j is refused with its cause', (contents, message) =>
  expect(read('a.json', contents)).rejects.toEqual(failure('ERR_FILE', message)),
);

test('with a dtype, the items of a list may be strings', async () => {
  expect(await readRows('a.jsonl', '{"e":["1","2.5"]}', { dtypes: { e: 'float32' } })).toEqual({
    e: ['float32', [1, 2.5]],
  });
});

test('an error far down has its line and its column', async () => {
  const line = `{"é":"${'é\\n'.repeat(300_000)}","x":oops}`;
  await expect(read('far.jsonl', `${'{"x":1}\n'.repeat(100_000)}${line}`, { columns: 'x' })).rejects.toEqual(
    failure('ERR_FILE', new RegExp(`line 100001, column ${line.indexOf('oops') + 1}: "oops"`)),
  );
});

test('a new key in every record is refused, unless the columns are named', async () => {
  const contents = linesOf(Array.from({ length: 20_000 }, (_, row) => ({ id: row, [`k${row}`]: 1 })));
  await expect(readRows('keys.jsonl', contents)).rejects.toEqual(
    failure('ERR_FILE', /20001 different keys.*--columns/),
  );
  expect((await readRows('keys.jsonl', contents, { columns: 'id,k7' })).k7.slice(7, 10)).toEqual([
    null,
    1n,
    null,
  ]);
});

test('leaving the chunks early leaves nothing behind', async () => {
  const fresh = freshContext();
  for await (const { rows } of readChunks(fresh, saved('early.jsonl', '{"t":"abc"}\n'.repeat(1e6)), {
    rows: 10,
  })) {
    expect(rows).toBe(10);
    break;
  }
  expect(fresh.memory().used).toBe(0);
});
