// Decodes the pages of all of a batch's columns at once.
import type { BufferOf, DType } from '@warpdock/core';
import { viewAs } from '@warpdock/core/extend';
import {
  checksumRanges,
  decodePages,
  LAYOUT_CELLS,
  PAGE_CELLS,
  PAGE_PROBLEMS,
  type PageHeader,
  planPages,
  STORED,
  withRoom,
} from '@warpdock/kernels-decode';
import { shapeOf } from '../columns/type.js';
import type { Allocations } from '../device/allocations.js';
import { unpack } from '../device/unpack.js';
import type { Workspace } from '../device/workspace.js';
import { badFile } from '../errors.js';
import { MAX_BLOCK_BYTES } from '../limits.js';
import {
  damageIn,
  isUnpackedOnHost,
  loadPages,
  pagesOf,
  type Scan,
  type ScannedStretch,
  type Stretch,
} from './pages.js';
import { Plan } from './plan.js';
import type { Leaf } from './schema.js';

/** The entries of one column: its rows, or the items and gaps of its lists. */
export interface Entries {
  readonly leaf: Leaf;
  readonly stretches: readonly ScannedStretch[];
  readonly count: number;
  /** For text, the number of each one's span. */
  readonly values: BufferOf<DType>;
  /** The kernel's flags. There are none if every entry is a value, outside a list. */
  readonly flags: BufferOf<'uint8'> | undefined;
  readonly hasNulls: boolean;
  readonly texts: { readonly bytes: BufferOf<'uint8'>; readonly spans: BufferOf<'uint32'> } | undefined;
}

const PROBLEMS: Record<string, string> = {
  outside: 'is larger than its column allows',
  levels: 'has bad levels',
  values: 'ends before its values do, or has bad ones',
  index: 'has an index outside its dictionary',
  encoding: "has an encoding that doesn't suit its type",
  needsRoom: 'has texts of changing lengths',
  tooLarge: 'has a value with too many digits',
};

/** Loading and unpacking take long but little memory, and decoding is the other way round. So a caller runs them apart. */
export class PageBatch {
  readonly #plan = new Plan();
  /** It is on the host if a codec needs that. */
  #source: Allocations;
  #scan!: Scan;
  /** The rows of the stretches' dictionaries, and then those of all the pages. */
  #pages!: BufferOf<'float64'>;
  #bytes!: BufferOf<'uint8'>;

  /** The results lie in `memory`. */
  constructor(
    private readonly work: Workspace,
    private readonly memory: Allocations,
  ) {
    this.#source = memory;
  }

  /** `columns` has the stretches of each column, in order, and none is empty. */
  async unpack(columns: readonly (readonly Stretch[])[]): Promise<void> {
    const { work, memory } = this;
    const all = columns.flat();
    if (all.length === 0) return;
    if (all.some(({ chunk }) => isUnpackedOnHost(chunk))) this.#source = work.onHost(memory);
    const [source, plan] = [this.#source, this.#plan];
    this.#scan = await loadPages(source, all);
    const { stored, headers } = this.#scan;
    const stretches = [...this.#scan.stretches];
    for (const { length } of columns) plan.addColumn(stretches.splice(0, length));
    const { blocks, pages, ranges, checksums } = source.holdEach(
      planPages(headers, source.table(plan.layouts, LAYOUT_CELLS), { count: plan.pages, ...source.on }),
    );
    if (plan.hasChecksums) await this.#verify(ranges, checksums);
    const { bytes, damaged } = await unpack(
      source,
      { stored, blocks, codecs: plan.codecs, size: plan.unpacked.size },
      memory,
    );
    if (damaged >= 0) throw await this.#damageInPage(Math.floor(damaged / 2), "can't be decompressed");
    this.#bytes = bytes;
    this.#pages = source === memory ? pages : memory.empty('float64', pages.shape);
    this.#pages.copyFrom(pages, memory.on);
  }

  async decode(): Promise<Entries[]> {
    if (this.#plan.columns.length === 0) return [];
    const { memory } = this;
    const target = memory.empty('uint64', this.#plan.target.size / 8);
    const results = await this.#decodeInto(target);
    const entries = this.#plan.columns.map(
      ({ stretches, count, spanCount, valuesAt, entriesAt, spansAt, firstPage, endPage }): Entries => {
        const { leaf } = stretches[0] as ScannedStretch;
        const hasNulls = results.subarray(2 * firstPage, 2 * endPage).some(Boolean);
        return {
          leaf,
          stretches,
          count,
          values: viewAs(target, leaf.type.dtype, shapeOf(leaf.type, count), valuesAt),
          flags: leaf.isList || hasNulls ? viewAs(target, 'uint8', count, entriesAt) : undefined,
          hasNulls,
          texts:
            leaf.page.stored === STORED.text
              ? { bytes: this.#bytes, spans: viewAs(target, 'uint32', [spanCount, 2], spansAt) }
              : undefined,
        };
      },
    );
    if (!entries.some(({ texts }) => texts)) memory.free(this.#bytes);
    return entries;
  }

  /** The headers of each stretch. */
  async readHeaders(): Promise<PageHeader[][]> {
    if (this.#plan.columns.length === 0) return [];
    const headers = await this.#scan.headers.read(this.#source.on);
    return this.#scan.stretches.map((stretch) => pagesOf(stretch, headers));
  }

  async #verify(ranges: BufferOf<'float64'>, checksums: BufferOf<'uint32'>): Promise<void> {
    const { on } = this.#source;
    const computed = this.#source.hold(checksumRanges(this.#scan.stored, ranges, on));
    const [found, expected] = await Promise.all([computed.read(on), checksums.read(on)]);
    const wrong = found.findIndex((checksum, page) => checksum !== expected[page]);
    if (wrong >= 0) throw await this.#damageInPage(wrong, 'has the wrong checksum');
  }

  /** Gives a 0 and the number of nulls for each page. */
  async #decodeInto(target: BufferOf<'uint64'>): Promise<Float64Array> {
    const { stretches } = this.#scan;
    const pages = this.#pages.subarray(stretches.length);
    const [ofDictionaries, results] = await Promise.all([
      this.#plan.decodesDictionaries
        ? this.#run(this.#pages.subarray(0, stretches.length), target)
        : undefined,
      this.#run(pages, target),
    ]);
    const [bad] = problemsIn(ofDictionaries);
    if (bad)
      throw damageIn(
        stretches[bad.row] as ScannedStretch,
        undefined,
        `has a dictionary that ${PROBLEMS[bad.problem]}`,
      );
    const cramped = problemsIn(results).filter(({ problem }) => problem === 'needsRoom');
    if (cramped.length > 0) {
      const again = await this.#run(await this.#withRoom(pages, cramped), target);
      for (const [index, { row }] of cramped.entries())
        results.set(again.subarray(2 * index, 2 * index + 2), 2 * row);
    }
    const [damage] = problemsIn(results);
    if (damage) throw await this.#damageInPage(damage.row, PROBLEMS[damage.problem] as string);
    return results;
  }

  #run(pages: BufferOf<'float64'>, target: BufferOf<'uint64'>): Promise<Float64Array> {
    const { memory } = this;
    return memory.hold(decodePages(this.#bytes, pages, target, memory.on)).read(memory.on);
  }

  /** Texts that share prefixes have only now shown how long they are. It gives their rows, with room after the other bytes. */
  async #withRoom(pages: BufferOf<'float64'>, cramped: readonly Problem[]): Promise<BufferOf<'float64'>> {
    const { memory } = this;
    const [cells, unpacked] = [await pages.read(memory.on), this.#bytes];
    let size = unpacked.length;
    const rows = cramped.map(({ row, detail: bytes }) => {
      size += bytes;
      return withRoom(cells.subarray(row * PAGE_CELLS, (row + 1) * PAGE_CELLS), size - bytes, bytes);
    });
    if (size > MAX_BLOCK_BYTES)
      throw badFile(
        (this.#scan.stretches[0] as ScannedStretch).group.file.name,
        `its texts take more than the limit of ${MAX_BLOCK_BYTES} bytes for a few pages.`,
      );
    this.#bytes = memory.empty('uint8', size);
    this.#bytes.subarray(0, unpacked.length).copyFrom(unpacked, memory.on);
    memory.free(unpacked);
    return memory.table(rows, PAGE_CELLS);
  }

  async #damageInPage(page: number, problem: string): Promise<Error> {
    const headers = await this.readHeaders();
    const header = headers.flat()[page] as PageHeader;
    return damageIn(
      this.#scan.stretches[headers.findIndex((own) => own.includes(header))] as ScannedStretch,
      header,
      problem,
    );
  }
}

interface Problem {
  readonly row: number;
  readonly problem: (typeof PAGE_PROBLEMS)[number];
  readonly detail: number;
}

function problemsIn(results: ArrayLike<number> = []): Problem[] {
  const problems: Problem[] = [];
  for (let at = 0; at < results.length; at += 2)
    if (results[at] !== 0)
      problems.push({
        row: at / 2,
        problem: PAGE_PROBLEMS[results[at] as number] ?? 'outside',
        detail: results[at + 1] as number,
      });
  return problems;
}
