// Decodes a column one page at a time. So memory stays small even for a row group of gigabytes, and each page's header is held
// to the limits before anything is allocated. The common encodings are decoded here, and the others by hyparquet.
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { ColumnMetaData, Compressors, DecodedArray, Encoding, PageHeader } from 'hyparquet';
import { decompressPage, readDataPage } from 'hyparquet/src/datapage.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { compressors } from 'hyparquet-compressors';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { Scratch } from '../bytes/scratch.js';
import { badFile } from '../errors.js';
import { lookUp } from '../host/move.js';
import { bufferOf, type Values } from '../host/values.js';
import { MAX_PAGE_VALUES } from '../limits.js';
import { isOneRun, readBits, readRuns } from './runs.js';
import type { Leaf } from './schema.js';
import { decompressSnappy } from './snappy.js';
import { storedPages } from './stored-pages.js';

/** Its arrays are good until the next page is asked for. */
export interface Page {
  /** Those that aren't null. */
  readonly values: Values;
  /** It may be empty if every entry is a value. */
  readonly definitions: Int32Array;
  /** 1 for each entry that is a value. It is absent if all are. */
  readonly valid?: Uint8Array | undefined;
  /** Empty if the column has no lists. */
  readonly repetitions: Int32Array;
}

/** Node's own are quicker, and stop at the length that the page states. */
const CODECS: Compressors = {
  ...compressors,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length || 1 }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length || 1 }),
};

const NO_LEVELS = new Int32Array(0);

/** Reads the chunks of one column, and uses the same memory for all their pages. */
export class PageReader {
  readonly #windows = [new Scratch(), new Scratch()] as const;
  readonly #page = new Scratch();
  readonly #repetitions = new Scratch();
  readonly #definitions = new Scratch();
  readonly #valid = new Scratch();
  readonly #indices = new Scratch();
  readonly #values = new Scratch();
  readonly #maxRepetition: number;
  readonly #maxDefinition: number;

  constructor(
    private readonly file: RandomAccessFile,
    private readonly leaf: Leaf,
  ) {
    this.#maxRepetition = getMaxRepetitionLevel(leaf.path);
    this.#maxDefinition = getMaxDefinitionLevel(leaf.path);
  }

  async *pagesOf(chunk: ColumnMetaData): AsyncGenerator<Page> {
    let left = Number(chunk.num_values);
    if (left === 0) return;
    let dictionary: Values | undefined;
    for await (const [header, stored] of storedPages(this.file, chunk, this.#windows)) {
      const { num_values: count = 0, encoding = 'PLAIN' } =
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
        throw badFile(this.file.name, `a page has ${count} values, and the limit is ${MAX_PAGE_VALUES}.`);

      if (isDictionary) {
        dictionary = this.leaf
          .toValues(this.#plain(this.#decompress(stored, size, chunk), count, chunk))
          .slice();
        continue;
      }
      const sections = this.#sectionsOf(header, stored, chunk);
      const { present, ...levels } = this.#levelsOf(sections, count);
      const values = encoding.endsWith('_DICTIONARY')
        ? this.#lookUp(sections.values, present, dictionary)
        : this.leaf.toValues(this.#decode(sections.values, present, encoding, chunk));
      yield { values, ...levels };
      left -= count;
      if (left === 0) return;
    }
    throw new Error('a column has fewer values than it promises');
  }

  #decompress(stored: Uint8Array, size: number, { codec }: ColumnMetaData): Uint8Array {
    return codec === 'SNAPPY'
      ? decompressSnappy(stored, size, this.#page)
      : decompressPage(stored, size, codec, CODECS);
  }

  #sectionsOf(header: PageHeader, stored: Uint8Array, chunk: ColumnMetaData): Sections {
    const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: size } = header;
    let rest = stored;
    const take = (length: number): Uint8Array => {
      if (!(length >= 0 && length <= rest.length))
        throw new Error("a page's levels are longer than the page");
      const taken = rest.subarray(0, length);
      rest = rest.subarray(length);
      return taken;
    };
    if (header.type === 'DATA_PAGE' && first) {
      rest = this.#decompress(stored, size, chunk);
      const takeLevels = (max: number): Uint8Array => take(max ? bufferOf(take(4)).readUInt32LE() : 0);
      return {
        repetitions: takeLevels(this.#maxRepetition),
        definitions: takeLevels(this.#maxDefinition),
        values: rest,
      };
    }
    if (header.type !== 'DATA_PAGE_V2' || !second)
      throw new Error(`it has a page of the type ${header.type}`);
    if (!(second.num_nulls >= 0)) throw new Error('a page has a negative count of nulls');
    // In this version the levels are never compressed.
    const repetitions = take(second.repetition_levels_byte_length);
    const definitions = take(second.definition_levels_byte_length);
    const valueBytes = size - repetitions.length - definitions.length;
    const isStored = second.is_compressed === false || valueBytes === 0;
    return { repetitions, definitions, values: isStored ? rest : this.#decompress(rest, valueBytes, chunk) };
  }

  #levelsOf(sections: Sections, count: number): Omit<Page, 'values'> & { present: number } {
    const [maxRepetition, max] = [this.#maxRepetition, this.#maxDefinition];
    const repetitions = maxRepetition
      ? readRuns(sections.repetitions, bitsFor(maxRepetition), this.#repetitions.integers(count))
      : NO_LEVELS;
    if (max === 0 || isOneRun(sections.definitions, bitsFor(max), count, max))
      return { repetitions, definitions: NO_LEVELS, present: count };
    const definitions = readRuns(sections.definitions, bitsFor(max), this.#definitions.integers(count));
    const valid = this.#valid.bytes(count);
    const present = markLevel(definitions, max, valid);
    return { repetitions, definitions, valid: present < count ? valid : undefined, present };
  }

  #lookUp(bytes: Uint8Array, count: number, dictionary: Values | undefined): Values {
    if (!dictionary) throw new Error('a page has no dictionary');
    const indices = this.#indices.integers(count);
    // Indices of no bits are all 0, and some writers leave their runs out.
    if (bytes[0] === 0) indices.fill(0);
    else readRuns(bytes.subarray(1), bytes[0] ?? 0, indices);
    return lookUp(dictionary, indices, undefined, this.#values);
  }

  #decode(bytes: Uint8Array, count: number, encoding: Encoding, chunk: ColumnMetaData): DecodedArray {
    if (encoding === 'PLAIN') return this.#plain(bytes, count, chunk);
    if (encoding === 'RLE') {
      if (chunk.type !== 'BOOLEAN') throw new Error(`it has ${chunk.type} values in the encoding RLE`);
      // The runs follow their length.
      return readRuns(bytes.subarray(4), 1, this.#indices.integers(count)).map((value) => (value ? 1 : 0));
    }
    // hyparquet may read past a view's end, so it gets a copy. With an empty path, it looks for no levels.
    const decoder = { type: chunk.type, element: this.leaf.path.at(-1)?.element, schemaPath: [] };
    return readDataPage(new Uint8Array(bytes), { num_values: count, encoding } as never, decoder as never)
      .dataPage;
  }

  /** Numbers are viewed where they lie, unless they have to be aligned first. */
  #plain(bytes: Uint8Array, count: number, { type }: ColumnMetaData): DecodedArray {
    if (type === 'BOOLEAN') return readBits(bytes, this.#indices.integers(count));
    let aligned = bytes;
    if (bytes.byteOffset % (type === 'INT64' || type === 'DOUBLE' ? 8 : 4) !== 0) {
      aligned = this.#values.bytes(bytes.length);
      aligned.set(bytes);
    }
    const reader = { view: new DataView(aligned.buffer, aligned.byteOffset, aligned.length), offset: 0 };
    const values = readPlain(reader, type, count, this.leaf.path.at(-1)?.element.type_length);
    if (reader.offset > bytes.length) throw new Error('a page ends before its values do');
    return values;
  }
}

interface Sections {
  readonly repetitions: Uint8Array;
  readonly definitions: Uint8Array;
  readonly values: Uint8Array;
}

const bitsFor = (maxLevel: number): number => 32 - Math.clz32(maxLevel);

/** Flags the entries that have this level, and counts them. */
function markLevel(levels: Int32Array, level: number, flags: Uint8Array): number {
  let count = 0;
  for (let index = 0; index < levels.length; index++) {
    const flag = +(levels[index] === level);
    flags[index] = flag;
    count += flag;
  }
  return count;
}
