import { defineKernel } from '@warpdock/core/extend';
import { bytesOf, cellsOf, type Members, rowsOf } from '../tables.js';

/** In the order of `Codec` in block.hpp. Each kernel passes over the blocks of other codecs than its own. */
export const CODECS = {
  stored: 0,
  snappy: 1,
  lz4: 2,
  lz4Hadoop: 3,
  lz4Frame: 4,
  zstd: 5,
  gzip: 6,
  brotli: 7,
} as const;

/** `storedBytes` from `from` in the source become `bytes` from `to` in the target. Blocks lie in order in the target. */
export type Block = Members<'codec' | 'from' | 'storedBytes' | 'to' | 'bytes'>;

export const BLOCK_CELLS = 5;

export function blockRow({ codec, from, storedBytes, to, bytes }: Block): number[] {
  return [codec, from, storedBytes, to, bytes];
}

/** Every block of the example is `packed`, which stands for `unpacked`. */
function ofBlocks(codec: number, packed: readonly number[], unpacked: readonly number[]) {
  const [storedBytes, bytes] = [packed.length, unpacked.length];
  return {
    dtypes: ['uint8'],
    inputs: [
      { name: 'source', shape: ['s'] },
      { name: 'blocks', dtype: 'float64', shape: ['n', BLOCK_CELLS], summary: 'A row for each block' },
      { name: 'target', kind: 'inout', shape: ['t'] },
    ],
    outputs: { damaged: { dtype: 'bool', shape: ['n'] } },
    examples(size: number) {
      const count = Math.ceil(size / bytes);
      const rowAt = (row: number): number[] =>
        blockRow({ codec, from: 0, storedBytes, to: row * bytes, bytes });
      return [
        {
          shapes: { source: [storedBytes], blocks: [count, BLOCK_CELLS], target: [count * bytes] },
          values: { source: (index: number) => packed[index] as number, blocks: cellsOf(rowAt) },
        },
      ];
    },
    reference: {
      all: ({ target }: { target: { data: ArrayLike<unknown> } }) => ({
        damaged: new Uint8Array(target.data.length / bytes),
        target: Array.from(target.data, (_, index) => unpacked[index % bytes] as number),
      }),
    },
  } as const;
}

/** The contents of a damaged block's part of the target are undefined. */
export const decompress = defineKernel(import.meta.url, {
  name: 'decompress',
  summary: 'Unpacks blocks of Snappy or LZ4, and flags those that are damaged.',
  scratch: true,
  // Three literal bytes, and a copy of 61 from three bytes back.
  ...ofBlocks(
    CODECS.snappy,
    [64, 8, 1, 2, 3, 242, 3, 0],
    Array.from({ length: 64 }, (_, index) => 1 + (index % 3)),
  ),
});

export const decompressZstd = defineKernel(import.meta.url, {
  name: 'decompressZstd',
  summary: 'Unpacks blocks of Zstandard, and flags those that are damaged.',
  backends: ['cpu'],
  // A frame of one block, which repeats a byte 64 times.
  ...ofBlocks(CODECS.zstd, [0x28, 0xb5, 0x2f, 0xfd, 0x20, 64, 3, 2, 0, 7], new Array<number>(64).fill(7)),
});

/** A range that lies outside the source counts as empty. */
export const checksumRanges = defineKernel(import.meta.url, {
  name: 'checksumRanges',
  summary: 'Gives the CRC-32 of each range of bytes.',
  dtypes: ['uint8'],
  inputs: [
    { name: 'source', shape: ['s'] },
    {
      name: 'ranges',
      dtype: 'float64',
      shape: ['n', 2],
      summary: 'The first byte and the length of each range',
    },
  ],
  outputs: { out: { dtype: 'uint32', shape: ['n'] } },
  examples(size) {
    const count = Math.ceil(size / 20_000) + 1;
    const length = Math.floor(size / count);
    return [
      {
        shapes: { ranges: [count, 2], source: [size] },
        values: { ranges: cellsOf((row) => [row * length, length]) },
      },
    ];
  },
  reference: {
    all({ source, ranges }) {
      const bytes = bytesOf(source);
      return rowsOf(ranges).map(([from = 0, length = 0]) => {
        let remainder = -1;
        for (const byte of bytes.subarray(from, from + length)) {
          remainder ^= byte;
          for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
        }
        return ~remainder >>> 0;
      });
    },
  },
});
