// Decodes whole row groups, or a large one some rows at a time.
import type { BufferOf } from '@warpdock/core';
import { findLists, type PageHeader, STORED } from '@warpdock/kernels-decode';
import type { Allocations } from '../device/allocations.js';
import type { Range } from '../device/load.js';
import { NUMBERING_BYTES } from '../device/numbering.js';
import type { Workspace } from '../device/workspace.js';
import { type Entries, PageBatch } from './decode.js';
import type { Group, Selection } from './file.js';
import { type Chunk, startOf } from './footer.js';
import { damageIn, isUnpackedOnHost, positionOf, type ScannedStretch, type Stretch } from './pages.js';
import type { Leaf } from './schema.js';

/** Some rows that have been decoded, but whose texts have no codes yet. */
export interface Part {
  readonly memory: Allocations;
  readonly selection: Selection;
  readonly rows: number;
  /** Which rows of which groups it has. `first` counts from the start of the file. */
  readonly origins: readonly { readonly group: Group; readonly first: number; readonly rows: number }[];
  /** One for each leaf. */
  readonly columns: readonly PartColumn[];
}

export interface PartColumn {
  readonly entries: Entries;
  /** The entries before the part's first row. */
  readonly skipped: number;
  /** For lists, a span of the entries after those for each row. */
  readonly lists?: BufferOf<'uint32'> | undefined;
}

const LEAST_WINDOW_BYTES = 64 * 1024;
const MOST_WINDOW_BYTES = 2 ** 32 - 1;

/** About how much memory a group takes while it is unpacked, and while it is decoded and collected. */
export function costOf(
  { leaves }: Selection,
  { rows, chunks }: Group,
): { unpacking: number; decoding: number } {
  const cost = { unpacking: 0, decoding: rows };
  for (const [index, { page, isList }] of leaves.entries()) {
    const chunk = chunks[index] as Chunk;
    const { storedBytes, bytes, values } = chunk;
    // A text that isn't an index into a dictionary takes four bytes or more.
    const texts = page.stored === STORED.text ? Math.min(values, bytes / 4) : 0;
    // The host may take only half as much as a card.
    cost.unpacking += (storedBytes + bytes) * (isUnpackedOnHost(chunk) ? 2 : 1);
    cost.decoding += bytes + values * (page.width + 1) + texts * NUMBERING_BYTES + (isList ? 8 * rows : 0);
  }
  return cost;
}

/** Gives a function that decodes them. */
export async function unpackGroups(
  work: Workspace,
  selection: Selection,
  groups: readonly Group[],
): Promise<() => Promise<Part>> {
  const memory = work.open();
  const stretchesOf = (leaf: Leaf, index: number): Stretch[] =>
    groups.map((group) => {
      const chunk = group.chunks[index] as Chunk;
      const ranges = [{ file: group.file, position: startOf(chunk), length: chunk.storedBytes }];
      return { leaf, group, chunk, ranges, values: chunk.values, valuesLeft: chunk.values };
    });
  const batch = new PageBatch(work, memory);
  await batch.unpack(selection.leaves.map(stretchesOf));
  return async () => partOf(memory, selection, groups, await batch.decode());
}

async function partOf(
  memory: Allocations,
  selection: Selection,
  groups: readonly Group[],
  decoded: readonly Entries[],
): Promise<Part> {
  const rows = groups.reduce((total, group) => total + group.rows, 0);
  const columns: PartColumn[] = [];
  for (const entries of decoded) {
    const short = entries.stretches.find((stretch) => stretch.totals.values < stretch.values);
    if (short) throw damageIn(short, undefined, 'has fewer values than it promises');
    const lists = entries.leaf.isList ? await listsIn(memory, entries, 0, rows) : undefined;
    if (lists && lists.count !== rows) throw wrongRows(entries);
    columns.push({ entries, skipped: 0, lists: lists?.spans });
  }
  return {
    memory,
    selection,
    rows,
    columns,
    origins: groups.map((group) => ({ group, first: group.firstRow, rows: group.rows })),
  };
}

const wrongRows = ({ stretches }: Entries): Error =>
  damageIn(stretches[0] as ScannedStretch, undefined, "doesn't have its row group's rows");

async function listsIn(
  memory: Allocations,
  entries: Entries,
  skipped: number,
  rows: number,
): Promise<{ spans: BufferOf<'uint32'>; count: number }> {
  const { spans, count } = memory.holdEach(
    findLists((entries.flags as BufferOf<'uint8'>).subarray(skipped), { rows, ...memory.on }),
  );
  const [[found = 0], [start = 0]] = await Promise.all([
    memory.numbers(count),
    spans.subarray(0, 1).read(memory.on),
  ]);
  if (start > 0) throw wrongRows(entries);
  return { spans, count: found };
}

/** Where one column of a large group stands. Its pages don't end where the other columns' do, so a page may be decoded twice. */
class Cursor {
  /** Of the page that holds the next row, and the entries of that page before the row. */
  #position: number;
  skipped = 0;
  #valuesLeft: number;
  #dictionary: Range | undefined;
  #bytesPerValue: number;
  #largestPage = 0;
  /** Doubles whenever a stretch turns out to hold no whole row. */
  #growth = 1;

  constructor(
    readonly leaf: Leaf,
    readonly group: Group,
    readonly chunk: Chunk,
  ) {
    this.#position = startOf(chunk);
    this.#valuesLeft = chunk.values;
    this.#bytesPerValue = chunk.storedBytes / chunk.values;
  }

  stretchFor(rows: number, isLast: boolean): Stretch {
    const { leaf, group, chunk } = this;
    // A list is known to be whole only when the next has started.
    const wanted = this.skipped + Math.ceil((this.#growth * rows * chunk.values) / group.rows) + +leaf.isList;
    const values = isLast ? this.#valuesLeft : Math.min(this.#valuesLeft, wanted);
    const guess =
      this.#growth * (1.1 * (values * this.#bytesPerValue + this.#largestPage) + LEAST_WINDOW_BYTES);
    const window = {
      file: group.file,
      position: this.#position,
      length: Math.ceil(Math.min(this.#bytesLeft, guess, MOST_WINDOW_BYTES)),
    };
    return {
      leaf,
      group,
      chunk,
      values,
      valuesLeft: this.#valuesLeft,
      ranges: this.#dictionary ? [this.#dictionary, window] : [window],
    };
  }

  /** For a stretch that holds no whole row. */
  grow(entries: Entries): void {
    const stretch = entries.stretches[0] as ScannedStretch;
    const isAll = (stretch.ranges.at(-1) as Range).length >= Math.min(this.#bytesLeft, MOST_WINDOW_BYTES);
    if (isAll && stretch.values === this.#valuesLeft) throw wrongRows(entries);
    this.#growth *= 2;
  }

  /** Moves on to an entry of the stretch, or to its end. */
  advance(stretch: ScannedStretch, headers: readonly PageHeader[], entry: number): void {
    const [first] = headers as [PageHeader];
    const pages = headers.slice(+first.isDictionary);
    const last = pages.at(-1) as PageHeader;
    if (first.isDictionary)
      this.#dictionary = {
        file: this.group.file,
        position: positionOf(stretch, first.at),
        length: first.end - first.at,
      };
    this.#bytesPerValue = (last.end - (pages[0] as PageHeader).at) / stretch.totals.values;
    this.#largestPage = pages.reduce((most, page) => Math.max(most, page.end - page.at), this.#largestPage);
    this.#growth = 1;
    this.skipped = entry;
    while (pages[0] && pages[0].values <= this.skipped) {
      const { values } = pages.shift() as PageHeader;
      this.skipped -= values;
      this.#valuesLeft -= values;
    }
    this.#position = positionOf(stretch, pages[0]?.at ?? last.end);
    // A writer that has given up on its dictionary doesn't come back to it.
    if (![...pages, last].some((page) => page.usesDictionary)) this.#dictionary = undefined;
  }

  get #bytesLeft(): number {
    return startOf(this.chunk) + this.chunk.storedBytes - this.#position;
  }
}

/** Decodes a group that is too large for one batch. Each step needs the one before it to have ended. */
export class GroupSteps {
  #done = 0;
  readonly #cursors: Cursor[];

  constructor(
    private readonly work: Workspace,
    private readonly selection: Selection,
    private readonly group: Group,
    private readonly rowsPerStep: number,
  ) {
    this.#cursors = selection.leaves.map(
      (leaf, index) => new Cursor(leaf, group, group.chunks[index] as Chunk),
    );
  }

  get isDone(): boolean {
    return this.#done === this.group.rows;
  }

  async next(): Promise<Part> {
    for (;;) {
      const memory = this.work.open();
      const part = await this.#try(memory);
      if (part) return part;
      this.work.close(memory);
    }
  }

  async #try(memory: Allocations): Promise<Part | undefined> {
    const { work, selection, group } = this;
    const rowsLeft = group.rows - this.#done;
    const wanted = Math.min(rowsLeft, this.rowsPerStep);
    const batch = new PageBatch(work, memory);
    await batch.unpack(this.#cursors.map((cursor) => [cursor.stretchFor(wanted, wanted === rowsLeft)]));
    const [headers, decoded] = await Promise.all([batch.readHeaders(), batch.decode()]);
    const columns: PartColumn[] = [];
    let rows = decoded.length > 0 ? rowsLeft : wanted;
    for (const [index, entries] of decoded.entries()) {
      const cursor = this.#cursors[index] as Cursor;
      const { skipped } = cursor;
      let whole = entries.count - skipped;
      const lists =
        entries.leaf.isList && whole > 0
          ? await listsIn(memory, entries, skipped, Math.min(whole, rowsLeft + 1))
          : undefined;
      if (lists && lists.count > rowsLeft) throw wrongRows(entries);
      if (lists) whole = lists.count - +(entries.count < (entries.stretches[0] as ScannedStretch).valuesLeft);
      if (whole <= 0) cursor.grow(entries);
      rows = Math.min(rows, whole);
      columns.push({ entries, skipped, lists: lists?.spans });
    }
    if (rows <= 0) return undefined;

    for (const [index, { entries, skipped, lists }] of columns.entries()) {
      const [taken = entries.count - skipped] = lists
        ? await lists.subarray(rows, rows + 1).read(memory.on)
        : [rows];
      this.#cursors[index]?.advance(
        entries.stretches[0] as ScannedStretch,
        headers[index] as PageHeader[],
        skipped + taken,
      );
    }
    const origins = [{ group, first: group.firstRow + this.#done, rows }];
    this.#done += rows;
    return { memory, selection, rows, origins, columns };
  }
}
