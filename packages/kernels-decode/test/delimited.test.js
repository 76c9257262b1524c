// Any bytes and any tables keep the kernels for delimited text inside their arguments. A sanitizer sees what these checks can't.
import { createContext } from '@warpdock/core';
import { checkRows, parseCells, splitCells, unquoteTexts } from '@warpdock/kernels-decode';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';

const ctx = createContext();
afterAll(() => ctx.dispose());

const WORDS = [
  ',',
  ',',
  '\n',
  '\n',
  '\r',
  '"',
  '""',
  ' ',
  '\t',
  '#',
  '//',
  "'",
  '-',
  '+',
  '.',
  'e',
  '0',
  '7',
  '1,234',
  '9'.repeat(21),
].concat([
  '[',
  ']',
  'np.f(',
  ')',
  'nan',
  'inf',
  'NA',
  'true',
  '2024-02-29',
  'T10:00',
  ':59.5',
  'Z',
  '+01',
  '\xc2',
  '\xa7',
  '\xe2\x80',
  '\0',
]);
const texts = fc
  .string({ unit: fc.constantFrom(...WORDS), maxLength: 150, size: 'max' })
  .map((text) => Buffer.from(text, 'latin1'));
const small = (max) => fc.oneof({ arbitrary: fc.nat(max), weight: 12 }, fc.integer());
const columns = fc.tuple(
  fc.nat(7),
  fc.constantFrom(1, 2, 4, 8, 8, 8, 3, 0),
  fc.nat(127),
  fc.constantFrom(3, 6, 9, 10, 23, 52, -1),
  fc.constantFrom(-1, -1, -1, 0, 2, 2 ** 31 - 1),
  small(100).map((words) => 8 * words),
  small(1000),
);
const cases = fc.record({
  bytes: texts,
  separator: fc.constantFrom([44], [32], [9], [0], [0xc2, 0xa7]),
  skipsEmptyLines: fc.boolean(),
  rows: fc.nat(20),
  cells: fc.nat(60),
  width: fc.integer({ min: 1, max: 3 }),
  picked: fc.array(fc.tuple(small(3), columns), { minLength: 1, maxLength: 4 }),
  damage: fc.option(fc.tuple(fc.nat(), small(400))),
  isAtEnd: fc.boolean(),
});

test('damaged text and tables change nothing but the outputs', async () => {
  const property = fc.asyncProperty(
    cases,
    ({ bytes, separator, skipsEmptyLines, rows, cells, width, picked, damage, isAtEnd }) =>
      ctx.scopeAsync(async () => {
        const margins = [];
        /** At one end of an allocation, where a sanitizer sees the first byte outside it. */
        function placed(values, shape = [values.length]) {
          const whole = ctx.from(new values.constructor(4096 / values.BYTES_PER_ELEMENT));
          const first = isAtEnd ? whole.length - values.length : 0;
          const part = whole.subarray(first, first + values.length);
          part.write(values);
          margins.push(isAtEnd ? whole.subarray(0, first) : whole.subarray(values.length));
          return part.reshape(shape);
        }
        const text = placed(new Uint8Array(bytes));
        const [ends, starts] = [
          placed(new Uint32Array(cells)),
          placed(new Uint32Array(3 * rows + 3), [rows + 1, 3]),
        ];
        const totals = splitCells(text, ends, starts, { separator, skipsEmptyLines });
        const [keptRows, keptBytes] = await totals.read();
        expect(keptRows <= rows && keptBytes <= bytes.length).toBe(true);
        if (keptRows > 0) expect([10, 13]).toContain(bytes[keptBytes - 1n]);
        for (const table of damage ? [ends, starts.reshape(starts.length)] : []) {
          const at = damage[0] % table.length;
          if (table.length > 0) table.subarray(at, at + 1).write([damage[1] >>> 0]);
        }

        const split = [text, ends, starts, totals];
        const isSure = checkRows(...split, {
          separator,
          width,
          findsRemarks: true,
          marked: 'unfit',
          witness: 1,
        });
        const picks = placed(Int32Array.from(picked, ([position]) => position));
        const table = placed(Int32Array.from(picked.flatMap(([, column]) => column)), [picked.length, 7]);
        const target = placed(new BigUint64Array(128));
        parseCells(...split, picks, table, target, isSure, { separator });
        expect(Buffer.from(await text.read())).toEqual(bytes);
        unquoteTexts(text, placed(new Uint32Array((await target.read()).buffer), [128, 2]));
        for (const margin of margins) expect((await margin.readBytes()).some(Boolean)).toBe(false);
      }),
  );
  await fc.assert(property, { numRuns: 300 * Number(process.env.WARPDOCK_RUNS ?? 1) });
});
