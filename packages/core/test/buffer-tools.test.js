// What libraries use to fill and to reinterpret buffers.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyInBackground, readFileRanges, viewAs } from '@warpdock/core/extend';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { resultInChild } from './support/child.js';
import { bytesOf, counting, failure, MiB, open, valuesOf } from './support/context.js';
import { temporaryFolder } from './support/folder.js';

function opened(bytes) {
  const path = join(temporaryFolder(), 'bytes');
  writeFileSync(path, bytes);
  const fd = openSync(path);
  onTestFinished(() => closeSync(fd));
  return fd;
}

describe('readFileRanges', () => {
  test('lays ranges of several files end to end', async () => {
    const ctx = open();
    const contents = [bytesOf(counting(2 * MiB)), bytesOf(counting(1000)).reverse()];
    const descriptors = contents.map(opened);
    const range = fc.tuple(fc.nat(1), fc.noBias(fc.nat()), fc.noBias(fc.nat())).map(([file, ...ends]) => {
      const [position, end] = ends.map((at) => at % contents[file].length).sort((a, b) => a - b);
      return {
        fd: descriptors[file],
        position,
        length: end - position,
        bytes: contents[file].subarray(position, end),
      };
    });
    await fc.assert(
      fc.asyncProperty(fc.array(range, { maxLength: 6 }), (ranges) =>
        ctx.scopeAsync(async () => {
          const expected = Buffer.concat(ranges.map(({ bytes }) => bytes));
          const buffer = ctx.empty('uint8', expected.length + 1).subarray(1);
          await readFileRanges(buffer, ranges);
          expect(expected.equals(await buffer.read())).toBe(true);
        }),
      ),
      { numRuns: 20 },
    );
  });

  test('refuses ranges that are malformed, that miss the size, or that pass the end of the file', async () => {
    const [buffer, fd] = [open().empty('int32', 2), opened('12345678')];
    await expect(readFileRanges(buffer, [{ fd, position: -1, length: 8 }])).rejects.toEqual(
      failure('ERR_ARGUMENT'),
    );
    await expect(readFileRanges(buffer, [{ fd, position: 0, length: 4 }])).rejects.toEqual(
      failure('ERR_SHAPE'),
    );
    await expect(readFileRanges(buffer, [{ fd, position: 1, length: 8 }])).rejects.toEqual(
      failure('ERR_FILE', /cut short/),
    );
  });

  test('outlasts the disposal of its buffer and its context', async () => {
    const ctx = open();
    const buffer = ctx.empty('uint8', 32 * MiB);
    const reading = readFileRanges(buffer, [
      { fd: opened(Buffer.alloc(32 * MiB)), position: 0, length: 32 * MiB },
    ]);
    ctx.dispose();
    await expect(reading).resolves.toBeUndefined();
  });
});

describe('copyInBackground', () => {
  test('copies what the source holds once its queued work has ended, even if its context is disposed of meanwhile', async () => {
    const [host, values] = [open({ device: 'cpu' }), counting(5 * MiB)];
    const target = open().empty('int32', values.length);
    const copying = copyInBackground(target, host.from(values).clone());
    host.dispose();
    await copying;
    expect(bytesOf(await target.read()).equals(bytesOf(values))).toBe(true);
  });

  test("refuses another length, and a source in the target's own context", async () => {
    const [ctx, host] = [open(), open({ device: 'cpu' })];
    const target = ctx.empty('int32', 2);
    await expect(copyInBackground(target, host.empty('int32', 3))).rejects.toEqual(failure('ERR_SHAPE'));
    await expect(copyInBackground(target, ctx.empty('int32', 2))).rejects.toEqual(failure('ERR_ARGUMENT'));
  });
});

test('viewAs shares bytes under another dtype, within the buffer and aligned', () => {
  const bytes = open().from(Uint8Array.of(9, 9, 1, 0, 2, 1));
  const view = viewAs(bytes, 'uint16', 2, 2);
  expect(valuesOf(view)).toEqual([1, 258]);
  view.write([3, 4]);
  expect(valuesOf(bytes)).toEqual([9, 9, 3, 0, 4, 0]);
  expect(() => viewAs(bytes, 'uint16', 3, 2)).toThrow(failure('ERR_RANGE'));
  expect(() => viewAs(bytes, 'uint16', 1, 1)).toThrow(failure('ERR_RANGE'));
});

test('a loop that disposes of its buffers causes no full collections once it has reached its peak', () => {
  const collections = resultInChild(async ({ createContext, MiB }) => {
    const ctx = createContext();
    const round = async () => {
      const buffer = ctx.empty('uint8', 256 * MiB);
      for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
      buffer.dispose();
      for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate);
    };
    await round();
    globalThis.gc();
    const kinds = [];
    new PerformanceObserver((list) =>
      kinds.push(...list.getEntries().map(({ detail }) => detail.kind)),
    ).observe({ type: 'gc' });
    for (let count = 0; count < 50; count++) await round();
    const MAJOR = 4;
    return kinds.filter((kind) => kind === MAJOR).length;
  });
  expect(collections).toBe(0);
});
