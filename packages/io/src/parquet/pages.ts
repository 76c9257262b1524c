// Loads stretches of column chunks, and finds their pages.
import type { BufferOf } from '@warpdock/core';
import {
  HEADER_CELLS,
  type PageHeader,
  pageHeaderAt,
  SCAN_ENDS,
  ScanTotals,
  scanPages,
  stretchRow,
} from '@warpdock/kernels-decode';
import type { Allocations } from '../device/allocations.js';
import { loadRanges, type Range } from '../device/load.js';
import { type Codec, couldHold, needsHost } from '../device/unpack.js';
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
  readonly firstHeader: number;
  readonly totals: ScanTotals;
}

export interface Scan {
  readonly stored: BufferOf<'uint8'>;
  readonly headers: BufferOf<'float64'>;
  readonly stretches: readonly ScannedStretch[];
}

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
/** A first guess at a stretch's pages takes each to have at least so many values, or else to be this long. */
const SMALL_PAGE = { values: 4096, bytes: 16 };

export const isUnpackedOnHost = ({ codec }: Chunk): boolean => needsHost(CODECS[codec] ?? 'stored');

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

/** `headers` are a scan's, on the host. */
export function pagesOf({ firstHeader, totals }: ScannedStretch, headers: Float64Array): PageHeader[] {
  return Array.from({ length: totals.pages }, (_, page) => pageHeaderAt(headers, firstHeader + page));
}

export async function loadPages(memory: Allocations, stretches: readonly Stretch[]): Promise<Scan> {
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
    const results = new Float64Array(stretches.length * ScanTotals.CELLS);
    const rows: number[][] = [];
    let [from, headerCount] = [0, 0];
    const scanned = stretches.map(({ leaf, group, chunk, ranges, values, valuesLeft }, index) => {
      const bytes = lengths[index] as number;
      const firstHeader = headerCount;
      rows.push(stretchRow({ from, bytes, values, firstHeader, room: rooms[index] as number }));
      from += bytes;
      headerCount += rooms[index] as number;
      const lastRangeAt = from - (ranges.at(-1) as Range).length;
      return {
        leaf,
        group,
        chunk,
        ranges,
        values,
        valuesLeft,
        lastRangeAt,
        firstHeader,
        totals: new ScanTotals(results, index),
      };
    });
    const headers = memory.empty('float64', [headerCount, HEADER_CELLS]);
    results.set(
      await memory.hold(scanPages(stored, memory.table(rows, 5), headers, memory.on)).read(memory.on),
    );
    scanned.forEach(check);
    if (scanned.every(({ totals }, index) => totals.pages <= (rooms[index] as number)))
      return { stored, headers, stretches: scanned };
    memory.free(headers);
    rooms = scanned.map(({ totals }) => totals.pages);
  }
}

/** The headers are held to the limits before anything is allocated for their pages. */
function check(stretch: ScannedStretch): void {
  const { leaf, chunk, group, totals } = stretch;
  if (totals.end === SCAN_ENDS.damaged || totals.end === SCAN_ENDS.misplaced)
    throw damageIn(
      stretch,
      undefined,
      `has a ${totals.end === SCAN_ENDS.damaged ? 'bad header' : 'page of the wrong kind'} after ${totals.pages} pages`,
    );
  // An entry of a dictionary takes at least a bit.
  const dictionaryBytes = totals.dictionaryValues * (leaf.page.storedWidth || 1 / 8);
  if (
    totals.bytes > chunk.bytes ||
    totals.values > stretch.valuesLeft ||
    !couldHold(codecOf(stretch), 1, totals.mostRatio) ||
    dictionaryBytes > totals.dictionaryBytes
  )
    throw damageIn(stretch, undefined, 'has a page that promises more than it can hold');
  if (totals.mostValues > MAX_PAGE_VALUES)
    throw badFile(
      group.file.name,
      `a page has ${totals.mostValues} values, and the limit is ${MAX_PAGE_VALUES}.`,
    );
  if (
    (leaf.page.maxDefinition > 0 && totals.oddDefinitions > 0) ||
    (leaf.isList && totals.oddRepetitions > 0)
  )
    throw damageIn(stretch, undefined, "has levels in an encoding that can't be read");
}
