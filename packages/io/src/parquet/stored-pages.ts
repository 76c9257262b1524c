// Finds the pages of a column chunk. While those of one window are being decoded, the next window is being read.
import type { ColumnMetaData, PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import type { RandomAccessFile } from '../bytes/random-access.js';
import type { Scratch } from '../bytes/scratch.js';

/** Its bytes are good until the next page is asked for. */
export type StoredPage = [header: PageHeader, bytes: Uint8Array];

/** The file is read this much at a time, or a page at a time if that is more. */
const WINDOW_BYTES = 1024 * 1024;
/** A page's header is short, unless it quotes long texts as the page's least and greatest values. */
const HEADER_BYTES = { usual: 1024, most: 32 * 1024 * 1024 };

export function rangeOf(chunk: ColumnMetaData): [offset: number, length: number] {
  const dictionary = Number(chunk.dictionary_page_offset) || Infinity;
  return [
    Math.min(dictionary, Number(chunk.data_page_offset) || dictionary),
    Number(chunk.total_compressed_size),
  ];
}

export async function* storedPages(
  file: RandomAccessFile,
  chunk: ColumnMetaData,
  windows: readonly [Scratch, Scratch],
): AsyncGenerator<StoredPage> {
  let [at, left] = rangeOf(chunk);
  let turn = 0;
  const readWindow = async (known: Uint8Array, wanted: number): Promise<Uint8Array> => {
    const window = (windows[turn++ % 2] as Scratch).bytes(
      Math.min(Math.max(wanted, known.length + WINDOW_BYTES), left),
    );
    window.set(known);
    await file.fill(window.subarray(known.length), at + known.length);
    return window;
  };
  let next = readWindow(new Uint8Array(0), 0);
  try {
    while (left > 0) {
      const { pages, rest, wanted } = split(await next, left);
      const used = (await next).length - rest.length;
      [at, left] = [at + used, left - used];
      next = readWindow(rest, wanted);
      // It is awaited after these pages, and may fail before that.
      next.catch(() => {});
      yield* pages;
    }
  } finally {
    await Promise.allSettled([next]);
  }
}

/**
 * The whole pages that a window starts with, and how long the next window has to be. `left` counts the chunk's bytes from the
 * window's start. A bad header is an error only at that start, since the pages before it may be all that is needed.
 */
function split(window: Uint8Array, left: number): { pages: StoredPage[]; rest: Uint8Array; wanted: number } {
  const pages: StoredPage[] = [];
  let used = 0;
  let wanted = 0;
  while (used < left && window.length >= Math.min(used + HEADER_BYTES.usual, left)) {
    const reader = {
      view: new DataView(window.buffer, window.byteOffset + used, window.length - used),
      offset: 0,
    };
    let header: PageHeader;
    try {
      header = parquetHeader(reader);
    } catch (error) {
      if (used === 0 && window.length >= Math.min(HEADER_BYTES.most, left)) throw error;
      if (used === 0) wanted = HEADER_BYTES.most;
      break;
    }
    const total = reader.offset + header.compressed_page_size;
    if (!(Number.isInteger(total) && total >= reader.offset && total <= left - used)) {
      if (used === 0) throw new Error('a page is longer than its column');
      break;
    }
    if (used + total > window.length) {
      wanted = total + HEADER_BYTES.usual;
      break;
    }
    pages.push([header, window.subarray(used + reader.offset, used + total)]);
    used += total;
  }
  return { pages, rest: window.subarray(used), wanted };
}
