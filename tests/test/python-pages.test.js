// The many ways in which pyarrow lays out a table's bytes give the same columns, and damage to them is harmless.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { readTable } from '@warpdock/io';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { inRoot } from './support.js';

const python = process.env.WARPDOCK_PYTHON ?? 'python3';
/** A sanitizer's runtime is for our code, and Python doesn't start under it. */
const env = { ...process.env, LD_PRELOAD: '' };
const DAMAGES = Number(process.env.WARPDOCK_DAMAGES ?? 60);

function open(options) {
  const ctx = createContext(options);
  onTestFinished(() => ctx.dispose());
  return ctx;
}

function digestOf(ctx, path, options) {
  return ctx.scopeAsync(async () => {
    const digests = {};
    for (const [name, { raw, valid, labels, type }] of Object.entries(
      (await readTable(ctx, path, options)).columns,
    )) {
      // Parquet has no order among labels but that of its dictionaries, so the texts are compared.
      const values = labels
        ? JSON.stringify(Array.from(await raw.read(), (code) => labels[code]))
        : await raw.read();
      const hash = createHash('sha1')
        .update(values)
        .update((await valid?.read()) ?? '');
      digests[name] = [type, raw.dtype, raw.shape, hash.digest('hex')];
    }
    return digests;
  });
}

describe.skipIf(spawnSync(python, ['-c', 'import pyarrow'], { env }).status !== 0)("pyarrow's pages", () => {
  let folder;
  const waysOf = (table) => readdirSync(folder).filter((name) => name.startsWith(`${table}-`));

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
    execFileSync(python, ['-B', inRoot('tests/test/python/pages.py'), folder], { env });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  // Under this limit, a large row group is read in steps.
  test.each([
    ['small', 9],
    ['gaps', 1],
    ['large', 6],
    ['large', 6, { memoryLimit: 300 * 2 ** 20 }],
  ])('of the table "%s" give what plain Arrow gives (%d ways, %o)', async (table, count, options) => {
    const ctx = open(options);
    const expected = await digestOf(ctx, join(folder, `${table}.arrow`));
    expect(waysOf(table)).toHaveLength(count);
    for (const name of waysOf(table)) expect(await digestOf(ctx, join(folder, name)), name).toEqual(expected);
  });

  test("are read beside columns that can't be", async () => {
    const [ctx, warnings] = [open(), []];
    const expected = await digestOf(ctx, join(folder, 'gaps.arrow'));
    expect(await digestOf(ctx, join(folder, 'others.arrow'), { columns: 'n' })).toEqual(expected);
    expect(
      await digestOf(ctx, join(folder, 'others.arrow'), { onWarning: (text) => warnings.push(text) }),
    ).toEqual(expected);
    expect(warnings).toEqual([expect.stringMatching(/"runs"/), expect.stringMatching(/"view"/)]);
  });

  test('with a checksum show a flipped bit, and where it is', async () => {
    const bytes = readFileSync(join(folder, 'small-summed.parquet'));
    bytes[100] ^= 4;
    writeFileSync(join(folder, 'flipped.parquet'), bytes);
    await expect(readTable(open(), join(folder, 'flipped.parquet'))).rejects.toMatchObject({
      code: 'ERR_FILE',
      message: expect.stringMatching(/page at byte 4 of the column "price".*checksum/),
    });
  });

  test('that are damaged are ERR_FILE or read, and leave nothing behind', async () => {
    const ctx = open();
    const edit = fc.tuple(
      fc.noBias(fc.nat()),
      fc.oneof(fc.noBias(fc.nat(255)), fc.constantFrom(0, 0x7f, 0xff)),
    );
    for (const name of [...waysOf('small'), 'small.arrow']) {
      const [whole, path] = [readFileSync(join(folder, name)), join(folder, `damaged.${name}`)];
      const check = async (edits) => {
        const bytes = Buffer.from(whole);
        for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
        writeFileSync(path, bytes);
        const table = await readTable(ctx, path, { onWarning() {} }).catch((error) => {
          expect(error.code, error.stack).toBe('ERR_FILE');
        });
        table?.dispose();
        expect(ctx.memory().used).toBe(0);
      };
      await fc.assert(fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 12 }), check), {
        numRuns: DAMAGES,
      });
    }
  }, 600_000);
});
