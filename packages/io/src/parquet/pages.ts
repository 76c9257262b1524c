// Hands a column chunk to hyparquet one page at a time. So memory stays small even for a row group of gigabytes, and each page's
// header is held to the limits before anything is allocated.
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { ColumnMetaData, Compressors, DecodedArray, PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage, readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { compressors } from 'hyparquet-compressors';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { badFile } from '../errors.js';
import { lookUp } from '../host/fields.js';
import type { Values } from '../host/values.js';
import { MAX_PAGE_VALUES } from '../limits.js';
import { checkRuns } from './runs.js';
import type { Leaf } from './schema.js';

export interface Page {
  /** Those that aren't null. */
  readonly values: Values;
  /** Empty if the column has no nulls, or no lists. */
  readonly definitions: Uint8Array;
  readonly repetitions: Uint8Array;
}

/** Node's own are quicker, and stop at the length that the page states. */
const CODECS: Compressors = {
  ...compressors,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length || 1 }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length || 1 }),
};

/** The file is read this much at a time. */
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

export async function* pagesOf(
  file: RandomAccessFile,
  chunk: ColumnMetaData,
  leaf: Leaf,
): AsyncGenerator<Page> {
  let left = Number(chunk.num_values);
  if (left === 0) return;
  let dictionary: Values | undefined;
  for await (const [header, stored] of storedPages(file, ...rangeOf(chunk))) {
    const { num_values: count = 0, encoding = '' } =
      header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header ?? {};
    const size = header.uncompressed_page_size;
    const isDictionary = header.type === 'DICTIONARY_PAGE';
    // An entry of a dictionary takes at least a bit.
    if (
      !(
        size >= 0 &&
        size <= chunk.total_uncompressed_size &&
        count >= 0 &&
        count <= (isDictionary ? 8 * size : left)
      )
    )
      throw new Error('a page promises more than its column has');
    if (count > MAX_PAGE_VALUES)
      throw badFile(file.name, `a page has ${count} values, and the limit is ${MAX_PAGE_VALUES}.`);

    if (isDictionary) {
      const bytes = decompressPage(stored, size, chunk.codec, CODECS);
      dictionary = leaf.toValues(
        readPlain(readerOf(bytes), chunk.type, count, leaf.path.at(-1)?.element.type_length),
      );
      continue;
    }
    const { dataPage, definitionLevels, repetitionLevels } = decodePage(header, stored, chunk, leaf);
    const isIndices = encoding.endsWith('_DICTIONARY');
    if (isIndices && !dictionary) throw new Error('a page has no dictionary');
    const values = isIndices
      ? lookUp(dictionary as Values, dataPage as number[])
      : leaf.toValues(dataPage as DecodedArray);
    yield {
      values,
      definitions: definitionLevels as Uint8Array,
      repetitions: repetitionLevels as Uint8Array,
    };
    left -= count;
    if (left === 0) return;
  }
  throw new Error('a column has fewer values than it promises');
}

async function* storedPages(
  file: RandomAccessFile,
  offset: number,
  length: number,
): AsyncGenerator<[PageHeader, Uint8Array]> {
  const end = offset + length;
  let window: Uint8Array = new Uint8Array(0);
  let at = offset;
  const ensure = async (count: number): Promise<void> => {
    if (window.length >= Math.min(count, end - at)) return;
    const grown = Buffer.allocUnsafeSlow(Math.min(count + WINDOW_BYTES, end - at));
    grown.set(window);
    await file.fill(grown.subarray(window.length), at + window.length);
    window = grown;
  };
  const readHeader = async (bytes: number): Promise<[PageHeader, number]> => {
    await ensure(bytes);
    const reader = readerOf(window);
    return [parquetHeader(reader), reader.offset];
  };
  while (at < end) {
    const [header, start] = await readHeader(HEADER_BYTES.usual).catch(() => readHeader(HEADER_BYTES.most));
    const total = start + header.compressed_page_size;
    if (!(header.compressed_page_size >= 0 && total <= end - at))
      throw new Error('a page is longer than its column');
    await ensure(total);
    yield [header, window.subarray(start, total)];
    window = window.subarray(total);
    at += total;
  }
}

function decodePage(header: PageHeader, stored: Uint8Array, { type, codec }: ColumnMetaData, { path }: Leaf) {
  const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: size } = header;
  const decoder = { type, element: path.at(-1)?.element, schemaPath: path, codec: 'UNCOMPRESSED' } as never;
  const levelBits = [getMaxRepetitionLevel(path), getMaxDefinitionLevel(path)].map(
    (level) => 32 - Math.clz32(level),
  );
  const checkValues = (
    bytes: Uint8Array,
    start: number,
    { encoding, num_values: count }: { encoding: string; num_values: number },
  ) => {
    if (encoding === 'RLE' && type === 'BOOLEAN') checkRuns(bytes, start + 4, 1, count);
    else if (/^RLE|_DICTIONARY$/.test(encoding)) checkRuns(bytes, start + 1, bytes[start] ?? 0, count);
  };

  if (header.type === 'DATA_PAGE' && first) {
    const bytes = decompressPage(stored, size, codec, CODECS);
    let start = 0;
    for (const bits of levelBits.filter(Boolean)) {
      checkRuns(bytes, start + 4, bits, first.num_values);
      start += 4 + readerOf(bytes).view.getUint32(start, true);
    }
    checkValues(bytes, start, first);
    return readDataPage(bytes, first, decoder);
  }
  if (header.type !== 'DATA_PAGE_V2' || !second) throw new Error(`it has a page of the type ${header.type}`);
  // In this version the levels come first, and are never compressed.
  const starts = [0, second.repetition_levels_byte_length];
  const start = second.repetition_levels_byte_length + second.definition_levels_byte_length;
  const isStored = second.is_compressed === false || size === start;
  const bytes = isStored
    ? stored
    : Buffer.concat([
        stored.subarray(0, start),
        decompressPage(stored.subarray(start), size - start, codec, CODECS),
      ]);
  if (!(second.num_nulls >= 0)) throw new Error('a page has a negative count of nulls');
  for (const [index, bits] of levelBits.entries())
    if (bits) checkRuns(bytes, starts[index] as number, bits, second.num_values);
  checkValues(bytes, start, second);
  return readDataPageV2(
    bytes,
    { ...header, data_page_header_v2: { ...second, is_compressed: false } },
    decoder,
  );
}

function readerOf(bytes: Uint8Array) {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}
