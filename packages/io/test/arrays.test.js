// .npz, .safetensors and the .fvecs family, each written here by its format's description.
import { spawnSync } from 'node:child_process';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { describeFile, readArray } from '@warpdock/io';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import yazl from 'yazl';
import {
  ctx,
  expectFileErrorOrTable,
  failure,
  freshContext,
  header,
  mutated,
  npy,
  plain,
  read,
  readRows,
  saved,
} from './support.js';

const SIX = { dtype: 'float32', shape: [2, 3], data: [1, 2, 3, 4, 5, 6] };
const six = Buffer.from(Float32Array.from(SIX.data).buffer);

function zipOf(files, compress = false) {
  const zip = new yazl.ZipFile();
  for (const [name, contents] of Object.entries(files))
    zip.addBuffer(contents, name, { compress, mtime: new Date(2020, 0, 1) });
  zip.end();
  return buffer(zip.outputStream);
}

function safetensors(entries, data) {
  const text = Buffer.from(JSON.stringify(entries));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, data]);
}

const vecs = (...rows) =>
  Buffer.concat(
    rows.flatMap((row) => [Buffer.from(Int32Array.of(row.length).buffer), Buffer.from(row.buffer)]),
  );

const members = {
  'e.npy': npy(header('<f4', '2, 3'), six),
  'id.npy': npy(header('|i1', '2,'), [7, 8]),
  'odd.npy': npy(header('<U1', '1,'), [0, 0, 0, 0]),
};
const ARCHIVES = [
  ['a.npz', await zipOf(members)],
  ['deflated.npz', await zipOf(members, true)],
  [
    'a.safetensors',
    safetensors(
      {
        __metadata__: { by: 'a test' },
        e: { dtype: 'F32', shape: [2, 3], data_offsets: [0, 24] },
        id: { dtype: 'I8', shape: [2], data_offsets: [24, 26] },
        odd: { dtype: 'F8_E4M3', shape: [1], data_offsets: [26, 27] },
      },
      Buffer.concat([six, Buffer.of(7, 8, 0)]),
    ),
  ],
];

describe.each(ARCHIVES)('%s', (name, file) => {
  test('gives the array that is picked, or a table of them', async () => {
    expect(await read(name, file, { columns: 'e' })).toEqual(SIX);
    expect(await plain(readArray(ctx, Readable.from([file]), { columns: [1] }))).toEqual(SIX);
    expect(await readRows(name, file)).toEqual({ e: ['float32', [1, 2, 3], [4, 5, 6]], id: ['int8', 7, 8] });
    expect((await describeFile(saved(name, file))).columns).toMatchObject([
      { shape: [2, 3] },
      { dtype: 'int8' },
      { unreadable: expect.stringMatching(/not supported/) },
    ]);
  });

  test('says what to pick, and what is wrong', async () => {
    await expect(read(name, file)).rejects.toEqual(
      failure('ERR_FILE', /3 arrays: "e", "id", "odd".*--columns/),
    );
    await expect(read(name, file, { columns: 'odd' })).rejects.toEqual(
      failure('ERR_FILE', /"odd" has the dtype/),
    );
    await expect(read(name, file.subarray(0, -9), { columns: 'e' })).rejects.toEqual(
      failure('ERR_FILE', /incomplete/),
    );
  });
});

test('a .npz whose list of contents takes several reads has all of its arrays', async () => {
  const names = Array.from({ length: 300 }, (_, index) => `${'layer.'.repeat(100)}${index}`);
  const files = names.map((name, index) => [`${name}.npy`, npy(header('|u1', '1,'), [index % 256])]);
  const path = saved('many.npz', await zipOf(Object.fromEntries(files)));
  expect((await describeFile(path)).columns.map(({ name }) => name)).toEqual(names);
  expect([...(await (await readArray(ctx, path, { columns: [names[299]] })).read())]).toEqual([43]);
});

test('a changed byte in a .npz is found by its checksum', async () => {
  const file = await zipOf({ 'e.npy': members['e.npy'] });
  const damaged = Buffer.from(file).fill(1, file.indexOf(six), file.indexOf(six) + 1);
  for (const reader of [read, readRows])
    await expect(reader('a.npz', damaged)).rejects.toEqual(failure('ERR_FILE', /checksum/));
});

test('a .npz may hold an array in Fortran order, and a workbook is no .npz', async () => {
  expect(
    await read(
      'f.npz',
      await zipOf({ 'f.npy': npy(header('<f4', '2, 3', 'True'), Float32Array.of(1, 4, 2, 5, 3, 6)) }, true),
    ),
  ).toEqual(SIX);
  await expect(read('book.xlsx', await zipOf({ 'xl/workbook.xml': six }))).rejects.toEqual(
    failure('ERR_FILE', /Excel workbook.*CSV/),
  );
});

test.each([
  ['a.fvecs', Float32Array, 'float32'],
  ['a.ivecs', Int32Array, 'int32'],
  ['a.bvecs', Uint8Array, 'uint8'],
])('%s', async (name, Type, dtype) => {
  const file = vecs(Type.of(1, 2, 3), Type.of(4, 5, 6));
  expect(await read(name, file)).toEqual({ ...SIX, dtype });
  expect(await plain(readArray(ctx, Readable.from([file]), { name }))).toEqual({ ...SIX, dtype });
  await expect(read(name, file.subarray(0, -1))).rejects.toEqual(failure('ERR_FILE', /incomplete/));
  await expect(read(name, vecs(Type.of(1, 2), Type.of(3), Type.of(4, 5, 6)))).rejects.toEqual(
    failure('ERR_FILE', /vector 2 has 1 values/),
  );
});

test.each([
  ['a.npz', await zipOf({ 'e.npy': npy(header('<f4', '1000000000,')) })],
  ['a.safetensors', safetensors({ e: { dtype: 'F32', shape: [1e9], data_offsets: [0, 4e9] } }, six)],
  ['a.safetensors', safetensors({ e: { dtype: 'F32', shape: [1e9], data_offsets: [0, 24] } }, six)],
  ['a.safetensors', Buffer.alloc(16, 0x7f)],
  ['a.fvecs', Buffer.alloc(16, 0x7f)],
])('%s that promises more than it holds is refused before anything is allocated', async (name, file) => {
  const fresh = freshContext();
  await expect(readArray(fresh, saved(name, file))).rejects.toEqual(failure('ERR_FILE'));
  expect(fresh.memory().peak).toBe(0);
});

test.each([...ARCHIVES, ['a.fvecs', vecs(Float32Array.of(1, 2), Float32Array.of(3, 4))]])(
  'a damaged %s is ERR_FILE, or reads',
  async (name, file) => {
    const fresh = freshContext();
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(2), fc.uint8Array({ maxLength: 2 })), {
      minLength: 1,
      maxLength: 2,
    });
    await fc.assert(
      fc.asyncProperty(edits, (changes) => expectFileErrorOrTable(fresh, name, mutated(file, changes))),
      { numRuns: 300 },
    );
  },
);

test("a format's library is loaded only when such a file is met", () => {
  const librariesAfter = (path) => {
    const hook =
      'data:text/javascript,export function resolve(name, where, next) { process._rawDebug(name); return next(name, where); }';
    const program = `
      (await import('node:module')).register(${JSON.stringify(hook)});
      await (await import('@warpdock/io')).describeFile(${JSON.stringify(path)});`;
    const { stderr, status } = spawnSync(process.execPath, ['--input-type=module', '-e', program], {
      cwd: new URL('..', import.meta.url),
      encoding: 'utf8',
    });
    expect(status, stderr).toBe(0);
    return [...new Set(stderr.match(/^(hyparquet|apache-arrow|yauzl|lz4-napi)/gm))];
  };
  expect([librariesAfter(saved('a.csv', '1\n')), librariesAfter(saved(...ARCHIVES[0]))]).toEqual([
    [],
    ['yauzl'],
  ]);
});
