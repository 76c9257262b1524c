// Decodes the pages of all of a batch's columns at once.
import type { BufferOf, DType } from '@warpdock/core';
import { viewAs } from '@warpdock/core/extend';
import {
  decodePages,
  PAGE_PROBLEMS,
  type PageHeader,
  type PageType,
  pageRow,
  STORED,
  withRoom,
} from '@warpdock/kernels-decode';
import { shapeOf } from '../columns/type.js';
import type { Allocations } from '../device/allocations.js';
import { Arena } from '../device/fields.js';
import { Rows } from '../device/rows.js';
import { type Codec, needsHost, Unpacker } from '../device/unpack.js';
import type { Workspace } from '../device/workspace.js';
import { badFile } from '../errors.js';
import { MAX_BLOCK_BYTES } from '../limits.js';
import { codecOf, damageIn, loadPages, PAGE_KINDS, type ScannedStretch, type Stretch } from './pages.js';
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

/** A page, on its way through the kernels. */
interface Job {
  readonly stretch: ScannedStretch;
  readonly header: PageHeader;
  readonly column: Layout;
}

/** One call of the kernel. */
class Step {
  readonly jobs: Job[] = [];
  readonly rows: Rows;

  constructor(room?: number) {
    this.rows = new Rows(20, room);
  }

  add(job: Job, row: readonly number[]): void {
    this.jobs.push(job);
    this.rows.add(row);
  }
}

/** Where a column's entries go. */
interface Layout {
  readonly stretches: readonly ScannedStretch[];
  readonly count: number;
  readonly spanCount: number;
  readonly valuesAt: number;
  readonly entriesAt: number;
  readonly spansAt: number;
  nulls: number;
}

const [PLAIN, PLAIN_DICTIONARY, DELTA_PREFIXES, RLE_DICTIONARY] = [0, 2, 7, 8];
const SPAN_BYTES = 8;

const PROBLEMS: Record<string, string> = {
  outside: 'is larger than its column allows',
  levels: 'has bad levels',
  values: 'ends before its values do, or has bad ones',
  index: 'has an index outside its dictionary',
  encoding: "has an encoding that doesn't suit its type",
  tooLarge: 'has a value with too many digits',
};

export const usesDictionary = ({ kind, encoding }: PageHeader): boolean =>
  kind !== PAGE_KINDS.dictionary && (encoding === PLAIN_DICTIONARY || encoding === RLE_DICTIONARY);

export const valuesIn = ({ pages }: ScannedStretch): number =>
  pages.reduce((total, { kind, values }) => total + (kind === PAGE_KINDS.dictionary ? 0 : values), 0);

const hasAnyWidth = ({ stored, storedWidth }: PageType): boolean =>
  stored === STORED.text || storedWidth === 0;

/**
 * `columns` has the stretches of each column, in order, and none is empty. It loads and unpacks their pages, which takes long but
 * little memory, and gives a function for the rest. The result lies in `memory`.
 */
export async function unpackColumns(
  work: Workspace,
  memory: Allocations,
  columns: readonly (readonly Stretch[])[],
): Promise<() => Promise<Entries[]>> {
  if (columns.length === 0) return async () => [];
  const all = columns.flat();
  const source = all.some((stretch) => needsHost(codecOf(stretch))) ? work.onHost(memory) : memory;
  const { stored, scanned } = await loadPages(source, all);
  const plan = new Plan(scanned.reduce((total, { pages }) => total + pages.length, 0));
  for (const { length } of columns) plan.addColumn(scanned.splice(0, length));
  const { bytes, damaged } = await plan.unpacker.run(source, stored, memory);
  if (damaged) throw damageIn(damaged.stretch, damaged.header, "can't be decompressed");
  if (source !== memory) work.close(source);
  return () => decodeColumns(memory, plan, bytes);
}

async function decodeColumns(
  memory: Allocations,
  plan: Plan,
  unpacked: BufferOf<'uint8'>,
): Promise<Entries[]> {
  const target = memory.empty('uint64', plan.arena.size / 8);
  const bytes = await runJobs(memory, plan, unpacked, target);
  const entries = plan.columns.map(
    ({ stretches, count, spanCount, valuesAt, entriesAt, spansAt, nulls }): Entries => {
      const { leaf } = stretches[0] as ScannedStretch;
      return {
        leaf,
        stretches,
        count,
        values: viewAs(target, leaf.type.dtype, shapeOf(leaf.type, count), valuesAt),
        flags: leaf.isList || nulls > 0 ? viewAs(target, 'uint8', count, entriesAt) : undefined,
        hasNulls: nulls > 0,
        texts:
          leaf.page.stored === STORED.text
            ? { bytes, spans: viewAs(target, 'uint32', [spanCount, 2], spansAt) }
            : undefined,
      };
    },
  );
  if (!entries.some(({ texts }) => texts)) memory.free(bytes);
  return entries;
}

class Plan {
  readonly unpacker = new Unpacker<Job>();
  readonly arena = new Arena();
  readonly columns: Layout[] = [];
  readonly step: Step;
  /** Dictionaries whose values have to be there before the other pages are decoded. */
  readonly earlyStep = new Step(0);

  constructor(pages: number) {
    this.step = new Step(pages);
  }

  addColumn(stretches: readonly ScannedStretch[]): void {
    const { arena } = this;
    const type = (stretches[0] as ScannedStretch).leaf.page;
    const hasSpans = (header: PageHeader): boolean =>
      !usesDictionary(header) && (hasAnyWidth(type) || header.encoding === DELTA_PREFIXES);
    let [count, spanCount] = [0, 0];
    for (const stretch of stretches) {
      count += valuesIn(stretch);
      for (const header of stretch.pages) if (hasSpans(header)) spanCount += header.values;
    }
    const column = {
      stretches,
      count,
      spanCount,
      valuesAt: arena.take(count * type.width),
      entriesAt: arena.take(type.maxDefinition > 0 ? count : 0),
      spansAt: arena.take(spanCount * SPAN_BYTES),
      nulls: 0,
    };
    const dictionaryType = { ...type, maxDefinition: 0, itemDefinition: 0 };
    let [entry, firstSpan] = [0, 0];
    for (const stretch of stretches) {
      const codec = codecOf(stretch);
      let dictionaryAt = 0;
      let dictionaryCount = 0;
      for (const header of stretch.pages) {
        const isDictionary = header.kind === PAGE_KINDS.dictionary;
        const from = this.unpacker.align();
        const valuesAt = isDictionary
          ? arena.take(hasAnyWidth(type) ? header.values * type.width : 0)
          : column.valuesAt + entry * type.width;
        const page = {
          from,
          bytes: header.bytes,
          count: header.values,
          encoding: isDictionary ? PLAIN : header.encoding,
          repetitionBytes: header.repetitionBytes,
          definitionBytes: header.definitionBytes,
          dictionaryAt,
          dictionaryCount,
          valuesAt,
          entriesAt: column.entriesAt + entry,
          spansAt: column.spansAt + firstSpan * SPAN_BYTES,
          firstSpan,
        };
        const row = pageRow(page, isDictionary ? dictionaryType : type);
        const job = { stretch, header, column };
        this.#unpack(job, codec);
        if (isDictionary) {
          if (header.values * type.storedWidth > header.bytes)
            throw damageIn(stretch, header, PROBLEMS.values as string);
          dictionaryAt = type.stored === STORED.text ? firstSpan : hasAnyWidth(type) ? valuesAt : from;
          dictionaryCount = header.values;
          if (hasAnyWidth(type)) (type.stored === STORED.text ? this.step : this.earlyStep).add(job, row);
        } else {
          this.step.add(job, row);
          entry += header.values;
        }
        if (hasSpans(header)) firstSpan += header.values;
      }
    }
    this.columns.push(column);
  }

  /** In the second version of a page, the levels are never compressed. */
  #unpack(job: Job, codec: Codec): void {
    const { kind, from, storedBytes, bytes, repetitionBytes, definitionBytes, isCompressed } = job.header;
    const levels = kind === PAGE_KINDS.dataV2 ? repetitionBytes + definitionBytes : 0;
    this.unpacker.add(job, 'stored', from, levels, levels);
    this.unpacker.add(
      job,
      isCompressed ? codec : 'stored',
      from + levels,
      storedBytes - levels,
      bytes - levels,
    );
  }
}

/** Gives the bytes that the spans point into. */
async function runJobs(
  memory: Allocations,
  { step, earlyStep }: Plan,
  unpacked: BufferOf<'uint8'>,
  target: BufferOf<'uint64'>,
): Promise<BufferOf<'uint8'>> {
  let bytes = unpacked;
  const start = ({ rows }: Step): Promise<Float64Array> | number[] =>
    rows.length > 0
      ? memory.hold(decodePages(bytes, rows.upload(memory), target, memory.on)).read(memory.on)
      : [];
  const [early, results] = await Promise.all([start(earlyStep), start(step)]);
  noteResults(earlyStep, early);
  const cramped = noteResults(step, results);
  if (cramped.length === 0) return bytes;

  // Texts that share prefixes have only now shown how long they are.
  const again = new Step();
  let size = bytes.length;
  for (const [index, room] of cramped) {
    const job = step.jobs[index] as Job;
    again.add(job, withRoom(step.rows.at(index), size, room));
    size += room;
    if (size > MAX_BLOCK_BYTES)
      throw badFile(
        job.stretch.group.file.name,
        `its texts take more than the limit of ${MAX_BLOCK_BYTES} bytes for a few pages.`,
      );
  }
  bytes = memory.empty('uint8', size);
  bytes.subarray(0, unpacked.length).copyFrom(unpacked, memory.on);
  memory.free(unpacked);
  noteResults(again, await start(again));
  return bytes;
}

/** Gives the jobs that need room, and how much. */
function noteResults({ jobs }: Step, results: ArrayLike<number>): [index: number, bytes: number][] {
  const cramped: [number, number][] = [];
  jobs.forEach(({ stretch, header, column }, index) => {
    const problem = PAGE_PROBLEMS[results[2 * index] as number] ?? 'outside';
    const detail = results[2 * index + 1] as number;
    if (problem === 'none') column.nulls += detail;
    else if (problem === 'needsRoom') cramped.push([index, detail]);
    else throw damageIn(stretch, header, PROBLEMS[problem] as string);
  });
  return cramped;
}
