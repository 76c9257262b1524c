import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { readArray, readTable } from '@warpdock/io';
import { afterAll, expect, onTestFinished } from 'vitest';

export const ctx = createContext();
export const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));

afterAll(() => {
  ctx.dispose();
  rmSync(folder, { recursive: true });
});

/** A context of its own, where no other test's garbage can be collected and move the figures. */
export function freshContext(options) {
  const fresh = createContext(options);
  onTestFinished(() => fresh.dispose());
  return fresh;
}

export const failure = (code, message = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

export function saved(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

export async function plain(pending) {
  const buffer = await pending;
  const result = { dtype: buffer.dtype, shape: buffer.shape, data: [...(await buffer.read())] };
  buffer.dispose();
  return result;
}

const quiet = { onWarning() {} };

export const read = (name, contents, options) =>
  plain(readArray(ctx, saved(name, contents), { ...quiet, ...options }));

/** Each column as its kind, followed by its rows: numbers, lists, labels or null. */
export async function rowsOf(pending) {
  const table = await pending;
  const columns = [];
  for (const [name, column] of Object.entries(table.columns)) {
    const { valid, labels, isTime } = column;
    const values = column.type.kind === 'number' ? column.raw : column.values;
    const [data, flags, width] = [await values.read(), await valid?.read(), values.shape[1]];
    expect(values.shape[0]).toBe(table.rows);
    const rows = Array.from({ length: table.rows }, (_, row) => {
      if (flags?.[row] === 0) return null;
      if (labels) return labels[data[row]];
      if (isTime) return BigInt(data[row]);
      return width === undefined ? data[row] : [...data.subarray(row * width, (row + 1) * width)];
    });
    columns.push([name, [labels ? 'text' : isTime ? 'time' : values.dtype, ...rows]]);
  }
  table.dispose();
  return Object.fromEntries(columns);
}

export const readRows = (name, contents, options) =>
  rowsOf(readTable(ctx, saved(name, contents), { ...quiet, ...options }));

/** For a property: a damaged file is ERR_FILE or reads, and either way leaves nothing behind. */
export async function expectFileErrorOrTable(context, name, contents) {
  const table = await readTable(context, saved(name, contents), quiet).catch((error) => {
    expect(['ERR_FILE', 'ERR_SHAPE'], error.stack).toContain(error.code);
  });
  table?.dispose();
  expect(context.memory()).toMatchObject({ used: 0, peak: expect.toSatisfy((bytes) => bytes < 2 ** 24) });
}

/** A .npy file by the format's description, with any text as its header. */
export function npy(header, data = [], version = 1) {
  const text = Buffer.from(`${header}\n`);
  const length = Buffer.alloc(version === 1 ? 2 : 4);
  length.writeUIntLE(text.length, 0, length.length);
  const bytes = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : Uint8Array.from(data);
  return Buffer.concat([Buffer.from('\x93NUMPY', 'latin1'), Buffer.of(version, 0), length, text, bytes]);
}

export const header = (descr, shape, order = 'False') =>
  `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape}), }`;

/** Flips, drops and inserts bytes. */
export function mutated(bytes, edits) {
  const result = [...bytes];
  for (const [position, removed, inserted] of edits)
    result.splice(position % (result.length + 1), removed, ...inserted);
  return Buffer.from(result);
}
