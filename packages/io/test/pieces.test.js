// Files that are large enough to be read in several pieces, into memory that is used again.
import { readdirSync, truncateSync } from 'node:fs';
import { Readable } from 'node:stream';
import { describeFile, readArray, readChunks, readTable, writeTable } from '@warpdock/io';
import * as arrow from 'apache-arrow';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { ctx, failure, freshContext, header, npy, readRows, saved } from './support.js';

const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);
const holds = async (buffer, values) => bytesOf(values).equals(await buffer.readBytes());
const filled = (Type, length, valueAt) => new Type(length).map((_, index) => valueAt(index));

async function expectAbortLeavesNothing(read, path) {
  const fresh = freshContext();
  const open = readdirSync('/proc/self/fd').length;
  const onProgress = (done) => {
    if (done > 10e6) throw new RangeError('Stop');
  };
  await expect(read(fresh, path, { onProgress })).rejects.toThrow('Stop');
  expect([readdirSync('/proc/self/fd').length, fresh.memory().used]).toEqual([open, 0]);
}

describe('an array', () => {
  const values = filled(Uint32Array, 7_000_003, (index) => index);
  const file = npy(header('<u4', `${values.length},`), values);

  test('keeps its order, and its progress only rises', async () => {
    const progress = [];
    const buffer = await readArray(ctx, saved('long.npy', file), {
      onProgress: (done) => progress.push(done),
    });
    expect(await holds(buffer, values)).toBe(true);
    expect([progress, progress.at(-1)]).toEqual([progress.toSorted((a, b) => a - b), file.length]);
  });

  test('may be big-endian, come from a stream, or lie in a .safetensors file', async () => {
    const swapped = npy(header('>u4', `${values.length},`), Buffer.from(bytesOf(values)).swap32());
    const archive = saved('long.safetensors', '');
    await writeTable(archive, { a: ctx.from(values), b: ctx.from(Int8Array.of(1)) });
    for (const [source, options] of [
      [saved('swapped.npy', swapped)],
      [Readable.from([file])],
      [archive, { columns: 'a' }],
    ])
      expect(await holds(await readArray(ctx, source, options), values)).toBe(true);
  });

  test('that ends early says so, also if it shrinks during the read', async () => {
    const short = failure('ERR_FILE', /cut short/);
    await expect(readArray(ctx, Readable.from([file.subarray(0, 9e6)]))).rejects.toEqual(short);
    const path = saved('shrinks.npy', file);
    const onProgress = (done) => done > 1e6 && truncateSync(path, 9e6);
    await expect(readArray(ctx, path, { onProgress })).rejects.toEqual(short);
  });

  test('can be abandoned', () => expectAbortLeavesNothing(readArray, saved('left.npy', file)));
});

describe('a table', () => {
  const ROWS = 1_200_003;
  const isPresent = (row) => row < 700_000 || row % 7 > 0;
  const VALUES = {
    wide: filled(Float64Array, ROWS, (row) => row / 3),
    narrow: filled(Int16Array, ROWS, (row) => (isPresent(row) ? row % 1001 : 0)),
    list: filled(Float32Array, 3 * ROWS, (index) => index),
    flag: filled(Uint8Array, ROWS, (row) => +(row % 3 === 0)),
    text: filled(Int32Array, ROWS, (row) => row % 5),
  };
  const VALID = filled(Uint8Array, ROWS, (row) => +isPresent(row));
  const bitmapOf = (flags) => arrow.util.packBools(flags);
  const data = (type, parts) => arrow.makeVector(arrow.makeData({ type, length: ROWS, ...parts }));
  const table = new arrow.Table({
    wide: arrow.makeVector(VALUES.wide),
    narrow: data(new arrow.Int16(), { data: VALUES.narrow, nullBitmap: bitmapOf(VALID), nullCount: -1 }),
    list: data(new arrow.FixedSizeList(3, new arrow.Field('item', new arrow.Float32())), {
      child: arrow.makeVector(VALUES.list).data[0],
    }),
    flag: data(new arrow.Bool(), { data: bitmapOf(VALUES.flag) }),
    text: data(new arrow.Utf8(), {
      data: filled(Uint8Array, ROWS, (row) => 97 + (row % 5)),
      valueOffsets: filled(Int32Array, ROWS + 1, (row) => row),
    }),
  });
  const inBatches = (step) =>
    new arrow.Table(
      Array.from(
        { length: Math.ceil(ROWS / step) },
        (_, index) => table.slice(index * step, (index + 1) * step).batches,
      ).flat(),
    );
  const parquet = () => {
    const columnData = [
      { name: 'wide', data: VALUES.wide, type: 'DOUBLE', encoding: 'PLAIN' },
      {
        name: 'narrow',
        data: Array.from(VALUES.narrow, (value, row) => (VALID[row] ? value : null)),
        type: 'INT32',
      },
    ];
    return Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 500_000 }));
  };

  describe.each([
    ['one.arrow', () => arrow.tableToIPC(table, 'file')],
    ['many.arrows', () => arrow.tableToIPC(inBatches(8000), 'stream')],
    ['groups.parquet', parquet],
  ])('in %s', (name, make) => {
    const path = saved(name, make());
    const options = { dtypes: { narrow: 'int16' } };

    async function expectRows({ rows, columns }, first) {
      for (const [column, { raw: values }] of Object.entries(columns)) {
        const width = values.shape[1] ?? 1;
        expect(
          await holds(values, VALUES[column].subarray(first * width, (first + rows) * width)),
          column,
        ).toBe(true);
      }
      const { valid } = columns.narrow;
      const flags = VALID.subarray(first, first + rows);
      expect(valid ? await holds(valid, flags) : !flags.includes(0)).toBe(true);
    }

    test('is read whole', async () => {
      const read = await readTable(ctx, path, options);
      expect(read.rows).toBe(ROWS);
      await expectRows(read, 0);
      expect((await describeFile(path)).columns[1].nulls).toBe(VALID.filter((flag) => !flag).length);
    });

    test('is read in chunks that span its pieces', async () => {
      let done = 0;
      for await (const chunk of readChunks(ctx, path, { ...options, rows: 1_100_001 })) {
        await expectRows(chunk, done);
        done += chunk.rows;
      }
      expect(done).toBe(ROWS);
    });

    test('needs no more room than its values take', async () => {
      const fresh = freshContext({ memoryLimit: VALUES.wide.byteLength });
      expect(await holds(await readArray(fresh, path, { columns: 'wide' }), VALUES.wide)).toBe(true);
    });

    if (name !== 'groups.parquet') test('can be abandoned', () => expectAbortLeavesNothing(readTable, path));
  });

  test('gives the chunks before the place where it is cut short', async () => {
    const path = saved(
      'cut.arrows',
      arrow.tableToIPC(inBatches(8000).slice(0, 40_000), 'stream').subarray(0, -1000),
    );
    let rows = 0;
    const readAll = async () => {
      for await (const chunk of readChunks(ctx, path, { rows: 8000 })) rows += chunk.rows;
    };
    await expect(readAll()).rejects.toEqual(failure('ERR_FILE', /incomplete/));
    expect(rows).toBe(32_000);
  });
});

test('Parquet columns of every width come through pages and row groups of any size', async () => {
  const KINDS = [
    ['BOOLEAN', fc.boolean(), Number],
    ['INT32', fc.integer()],
    ['INT64', fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
    ['DOUBLE', fc.integer().map((value) => value / 8)],
    ['STRING', fc.string()],
  ];
  const columns = fc.constantFrom(...KINDS).chain(([type, value, convert = (item) => item]) =>
    fc
      .tuple(
        fc.array(fc.option(value), { minLength: 1 }),
        fc.array(fc.nat(), { minLength: 1, size: 'large' }),
      )
      .map(([pool, picks]) => {
        const data = picks.map((pick) => pool[pick % pool.length]);
        return { type, data, expected: data.map((item) => (item === null ? null : convert(item))) };
      }),
  );
  const layouts = fc.record({
    rowGroupSize: fc.integer({ min: 20, max: 500 }),
    pageSize: fc.integer({ min: 16, max: 999 }),
    codec: fc.constantFrom('SNAPPY', 'UNCOMPRESSED'),
  });
  const property = fc.asyncProperty(
    columns,
    layouts,
    fc.boolean(),
    async ({ type, data, expected }, layout, isPlain) => {
      const columnData = [{ name: 'c', type, data, encoding: isPlain ? 'PLAIN' : undefined }];
      const { c } = await readRows(
        'kinds.parquet',
        Buffer.from(parquetWriteBuffer({ columnData, ...layout })),
      );
      expect(c.slice(1)).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
