// Loads stretches of column chunks, and finds their pages.
import type { BufferOf } from '@warpdock/core';
import {
  checksumRanges,
  HEADER_CELLS,
  PageHeader,
  SCAN_ENDS,
  scanPages,
  stretchRow,
} from '@warpdock/kernels-decode';
import type { Allocations } from '../device/allocations.js';
import { loadRanges, type Range } from '../device/load.js';
import { type Codec, couldHold } from '../device/unpack.js';
import { badFile, quote } from '../errors.js';
import { MAX_PAGE_VALUES } from '../limits.js';
import type { Group } from './file.js';
import type { Chunk } from './footer.js';
import type { Leaf } from './schema.js';

/** Some pages of one chunk. */
export interface Stretch {
  readonly leaf: Leaf;
  readonly group: Group;
  readonly chunk: Chunk;
  /** They are read as if they lay end to end: the dictionary's page if it lies apart, and then the others. */
  readonly ranges: readonly Range[];
  /** The pages are taken until they have this many values, or the bytes end. */
  readonly values: number;
  /** The values from its first page to the end of the chunk. */
  readonly valuesLeft: number;
}

export interface ScannedStretch extends Stretch {
  /** Where its last range starts among the loaded bytes. */
  readonly lastRangeAt: number;
  readonly pages: readonly PageHeader[];
}

export const PAGE_KINDS = { data: 0, dictionary: 2, dataV2: 3 } as const;

/** In the order of Parquet's numbers. The gap is LZO. */
const CODECS: readonly (Codec | undefined)[] = [
  'stored',
  'snappy',
  'gzip',
  undefined,
  'brotli',
  'lz4Hadoop',
  'zstd',
  'lz4',
];
const RLE = 3;
/** A first guess at a stretch's pages takes each to have at least so many values, or else to be this long. */
const SMALL_PAGE = { values: 4096, bytes: 16 };

export function codecOf({ chunk, leaf, group }: Stretch): Codec {
  const codec = CODECS[chunk.codec];
  if (codec) return codec;
  throw badFile(
    group.file.name,
    `the column ${quote(leaf.name)} is compressed with ${chunk.codec === 3 ? 'LZO' : 'an unknown codec'}, which can't be read.`,
  );
}

/** Where a place among the loaded bytes is in the file. */
export function positionOf({ ranges, lastRangeAt }: ScannedStretch, at: number): number {
  const [first, last] = [ranges[0] as Range, ranges.at(-1) as Range];
  return at - lastRangeAt + (at >= lastRangeAt ? last.position : first.position + first.length);
}

export function damageIn(stretch: ScannedStretch, page: PageHeader | undefined, problem: string): Error {
  const { leaf, group } = stretch;
  const where = `the column ${quote(leaf.name)}, in the row group from row ${group.firstRow + 1}`;
  return badFile(
    group.file.name,
    `it is damaged: ${page ? `the page at byte ${positionOf(stretch, page.at)} of ${where},` : `${where},`} ${problem}.`,
  );
}

export async function loadPages(
  memory: Allocations,
  stretches: readonly Stretch[],
): Promise<{ stored: BufferOf<'uint8'>; scanned: ScannedStretch[] }> {
  const stored = await loadRanges(
    memory,
    stretches.flatMap(({ ranges }) => ranges),
  );
  const lengths = stretches.map(({ ranges }) => ranges.reduce((total, { length }) => total + length, 0));
  let rooms = stretches.map(
    ({ values }, index) =>
      2 + Math.ceil(Math.min(values / SMALL_PAGE.values, (lengths[index] as number) / SMALL_PAGE.bytes)),
  );
  for (;;) {
    let [from, firstHeader] = [0, 0];
    const places = stretches.map(({ values }, index) => {
      const place = {
        from,
        bytes: lengths[index] as number,
        values,
        firstHeader,
        room: rooms[index] as number,
      };
      [from, firstHeader] = [from + place.bytes, firstHeader + place.room];
      return place;
    });
    const table = memory.empty('float64', [firstHeader, HEADER_CELLS]);
    const ends = memory.hold(scanPages(stored, memory.table(places.map(stretchRow), 5), table, memory.on));
    const [results, headers] = await Promise.all([ends.read(memory.on), table.read(memory.on)]);
    memory.free(table);
    const counts = stretches.map((_, index) => results[2 * index] as number);
    if (counts.some((count, index) => count > (rooms[index] as number))) {
      rooms = counts;
      continue;
    }
    const scanned = places.map(({ from, bytes, firstHeader }, index) => {
      const { leaf, group, chunk, ranges, values, valuesLeft } = stretches[index] as Stretch;
      const pages: PageHeader[] = [];
      for (let row = 0; row < (counts[index] as number); row++)
        pages.push(new PageHeader(headers, firstHeader + row));
      return checked(
        {
          leaf,
          group,
          chunk,
          ranges,
          values,
          valuesLeft,
          pages,
          lastRangeAt: from + bytes - (ranges.at(-1) as Range).length,
        },
        results[2 * index + 1] as number,
      );
    });
    await verifyChecksums(memory, stored, scanned);
    return { stored, scanned };
  }
}

/** Each header is held to the limits before anything is allocated for its page. */
function checked(stretch: ScannedStretch, end: number): ScannedStretch {
  const { leaf, chunk, group, pages } = stretch;
  const codec = codecOf(stretch);
  let [values, bytes] = [0, 0];
  for (const page of pages) {
    const isDictionary = page.kind === PAGE_KINDS.dictionary;
    if (isDictionary ? page !== pages[0] : page.kind !== PAGE_KINDS.data && page.kind !== PAGE_KINDS.dataV2)
      throw damageIn(stretch, page, "is of a kind that doesn't belong there");
    if (!isDictionary) values += page.values;
    bytes += page.bytes;
    // An entry of a dictionary takes at least a bit.
    if (
      bytes > chunk.bytes ||
      values > stretch.valuesLeft ||
      !couldHold(codec, page.storedBytes, page.bytes) ||
      (isDictionary && page.values > 8 * page.bytes)
    )
      throw damageIn(stretch, page, 'promises more than its column has');
    if (page.values > MAX_PAGE_VALUES)
      throw badFile(
        group.file.name,
        `a page has ${page.values} values, and the limit is ${MAX_PAGE_VALUES}.`,
      );
    if (
      (leaf.page.maxDefinition > 0 && page.definitionEncoding !== RLE) ||
      (leaf.isList && page.repetitionEncoding !== RLE)
    )
      throw damageIn(stretch, page, "has levels in an encoding that can't be read");
  }
  if (end === SCAN_ENDS.damaged)
    throw damageIn(stretch, undefined, `has a bad header after ${pages.length} pages`);
  return stretch;
}

async function verifyChecksums(
  memory: Allocations,
  stored: BufferOf<'uint8'>,
  stretches: readonly ScannedStretch[],
): Promise<void> {
  const summed: [ScannedStretch, PageHeader][] = [];
  for (const stretch of stretches)
    for (const page of stretch.pages) if (page.checksum >= 0) summed.push([stretch, page]);
  if (summed.length === 0) return;
  const ranges = memory.table(
    summed.map(([, { from, storedBytes }]) => [from, storedBytes]),
    2,
  );
  const checksums = await memory.numbers(checksumRanges(stored, ranges, memory.on));
  const wrong = summed.find(([, { checksum }], index) => checksum !== checksums[index]);
  if (wrong) throw damageIn(...wrong, 'has the wrong checksum');
}
