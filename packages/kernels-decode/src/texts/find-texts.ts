import { defineKernel } from '@warpdock/core/extend';
import { checkSpans, expectShape } from '../checks.js';
import { bytesOf, cellsOf, NULL_SPAN, rowsOf } from '../tables.js';

const MOST_SLOTS = 2 ** 31;

/** The fewest slots that `findTexts` takes for this many labels and spans in all. */
export function slotsFor(texts: number): number {
  return 2 ** Math.ceil(Math.log2(2 * texts + 2));
}

const someSpans = (size: number) =>
  cellsOf((row) => [(row * 7) % (size - 11 || 1), row % 13 === 5 ? NULL_SPAN : Math.min(row % 12, size)]);

/**
 * `labels` has the bytes of the texts that have a code already, and `ends` says where each ends. A text that isn't among them
 * gets the next code, in the order of the spans, and must be appended to them before the next call. A null gets -1.
 */
export const findTexts = defineKernel(import.meta.url, {
  name: 'findTexts',
  summary: 'Gives each text a code, and lists the texts that are new.',
  dtypes: ['uint8'],
  inputs: [
    { name: 'source' },
    { name: 'spans', dtype: 'uint32', summary: 'The first byte and the length of each text' },
    { name: 'labels' },
    { name: 'ends', dtype: 'uint32' },
    {
      name: 'slots',
      kind: 'inout',
      dtype: 'uint32',
      isOpaque: true,
      summary: 'A hash table, whose length is a power of two',
    },
  ],
  options: {
    isFilled: {
      type: 'boolean',
      default: false,
      summary: 'Whether the slots are as the last call left them',
    },
    seed: {
      type: 'uint64',
      default: 0,
      summary: 'For the hash. A secret one keeps a file from making every text collide',
    },
  },
  outputs: {
    codes: { dtype: 'int32' },
    fresh: { dtype: 'uint32', count: 'count' },
    count: { dtype: 'int64' },
    bytes: { dtype: 'int64' },
  },
  scratch: true,
  shape({ spans, ends, slots }) {
    const count = checkSpans('findTexts', spans);
    expectShape('findTexts ends', ends, ends.length === 1, 'one axis');
    const [least, length = 0] = [slotsFor(count + (ends[0] as number)), slots[0]];
    const isRight =
      slots.length === 1 && length >= least && length <= MOST_SLOTS && Number.isInteger(Math.log2(length));
    expectShape('findTexts slots', slots, isRight, `a power of two from ${least} to ${MOST_SLOTS}`);
    return { codes: [count], fresh: spans, count: [], bytes: [] };
  },
  examples: (size) => [
    {
      shapes: { spans: [size >> 2, 2], labels: [3], ends: [2], slots: [slotsFor((size >> 2) + 2)] },
      values: {
        source: (index: number) => ((index * index) % 1009) % 3,
        spans: someSpans(size),
        labels: (index: number) => index,
        ends: (index: number) => 2 * index + 1,
      },
    },
  ],
  reference: {
    all({ source, spans, labels, ends }) {
      const [bytes, known] = [bytesOf(source), bytesOf(labels)];
      const codeOf = new Map(
        Array.from(ends.data, (end, code) => [known.subarray(ends.data[code - 1] ?? 0, end).join(), code]),
      );
      const fresh: number[][] = [];
      const codes = rowsOf(spans).map(([from = 0, length = 0]) => {
        if (from + length > bytes.length) return -1;
        const text = bytes.subarray(from, from + length).join();
        if (!codeOf.has(text)) codeOf.set(text, ends.data.length + fresh.push([from, length]) - 1);
        return codeOf.get(text) as number;
      });
      return {
        codes,
        fresh: fresh.flat(),
        count: [fresh.length],
        bytes: [fresh.reduce((sum, [, length = 0]) => sum + length, 0)],
      };
    },
  },
});

/** A null counts as empty. A text that doesn't fit in the target isn't copied. */
export const appendTexts = defineKernel(import.meta.url, {
  name: 'appendTexts',
  summary: 'Copies texts end to end, and gives where each ends.',
  dtypes: ['uint8'],
  inputs: [
    { name: 'source', shape: ['s'] },
    { name: 'spans', dtype: 'uint32', shape: ['n', 2] },
    { name: 'target', kind: 'inout', shape: ['t'] },
  ],
  options: { offset: { type: 'integer', default: 0, min: 0, summary: 'Is added to each end' } },
  outputs: { ends: { dtype: 'uint32', shape: ['n'] } },
  scratch: true,
  examples: (size) => [
    {
      shapes: { source: [size], spans: [size >> 2, 2], target: [size] },
      options: { offset: 5 },
      values: { spans: someSpans(size) },
    },
  ],
  reference: {
    all({ source, spans, target }, { offset }) {
      const [bytes, copies] = [bytesOf(source), bytesOf(target)];
      let end = 0;
      const ends = rowsOf(spans).map(([from = 0, length = 0]) => {
        const text = bytes.subarray(from, from + length > bytes.length ? from : from + length);
        if (end + text.length <= copies.length) copies.set(text, end);
        end += text.length;
        return offset + end;
      });
      return { ends, target: copies };
    },
  },
});
