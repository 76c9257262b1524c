// From pages of values and levels to whole rows.
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js';
import { Scratch } from '../bytes/scratch.js';
import {
  type HostColumn,
  joinValid,
  sliceColumn,
  spread,
  type TypedColumn,
  withNulls,
} from '../host/column.js';
import { ListRows } from '../host/lists.js';
import { joinValues } from '../host/values.js';
import type { Page } from './pages.js';
import type { Leaf } from './schema.js';

/** Makes the rows of one column, chunk after chunk. Each result is good until the next is asked for. */
export class RowReader {
  readonly #lists = new ListRows();
  readonly #values = new Scratch();
  /** An entry of this level or more is an item. One level less is an empty list, and anything below that a null one. */
  readonly #isItem: number;

  constructor(private readonly leaf: Leaf) {
    const { path } = leaf;
    this.#isItem = getMaxDefinitionLevel(
      path.slice(0, path.findLastIndex(({ element }) => element.repetition_type === 'REPEATED') + 1),
    );
  }

  async *rowsOf(pages: AsyncIterable<Page>): AsyncGenerator<HostColumn> {
    if (this.leaf.isList) yield* this.#listsOf(pages);
    else for await (const { values, valid } of pages) yield this.#flatColumn(values, valid);
  }

  #flatColumn(present: Page['values'], valid: Uint8Array | undefined): TypedColumn {
    const { name, type } = this.leaf;
    const values = spread(type, present, valid, this.#values);
    return { name, rows: values.length, type, values, valid };
  }

  /** A page may end in the middle of a row, so its last row waits for the next page. */
  async *#listsOf(pages: AsyncIterable<Page>): AsyncGenerator<HostColumn> {
    const isItem = this.#isItem;
    let waiting: { items: TypedColumn[]; length: number; isValid: number } | undefined;
    for await (const { values, valid: flags, definitions, repetitions } of pages) {
      const items = this.#flatColumn(values, flags && withNulls(flagsOfItems(flags, definitions, isItem)));
      const [lengths, valid]: [number[], number[]] = [[], []];
      let end = repetitions.indexOf(0);
      if (end < 0) end = repetitions.length;
      const continued = end;
      let total = continued;
      for (let start = end; start < repetitions.length; start = end) {
        end = repetitions.indexOf(0, start + 1);
        if (end < 0) end = repetitions.length;
        const level = definitions.length > 0 ? (definitions[start] as number) : isItem;
        const length = level >= isItem ? end - start : 0;
        lengths.push(length);
        valid.push(level >= isItem - 1 ? 1 : 0);
        total += length;
      }
      if (items.rows !== total || (continued > 0 && !waiting?.length))
        throw new Error("a page's values don't match its lists");
      if (waiting && continued > 0) {
        waiting.items.push(copyRows(items, 0, continued));
        waiting.length += continued;
      }
      const [length, isValid] = [lengths.pop(), valid.pop()];
      if (length === undefined || isValid === undefined) continue;
      if (waiting) yield this.#listColumn(waiting.items, [waiting.length], [waiting.isValid]);
      yield this.#listColumn([sliceColumn(items, continued, total - length) as TypedColumn], lengths, valid);
      waiting = { items: [copyRows(items, total - length, total)], length, isValid };
    }
    if (waiting) yield this.#listColumn(waiting.items, [waiting.length], [waiting.isValid]);
  }

  #listColumn(
    parts: readonly TypedColumn[],
    lengths: readonly number[],
    valid: readonly number[],
  ): HostColumn {
    const { name, type } = this.leaf;
    const values = joinValues(parts.map((part) => part.values));
    const items = { name, type, rows: values.length, values, valid: joinValid(parts) };
    return this.#lists.toColumn(items, new Int32Array(lengths), withNulls(new Uint8Array(valid)));
  }
}

function copyRows(column: TypedColumn, begin: number, end: number): TypedColumn {
  const { values, valid } = sliceColumn(column, begin, end);
  return { ...column, rows: end - begin, values: values.slice(), valid: valid?.slice() };
}

/** Leaves out the entries that stand for an empty list or a null one. */
function flagsOfItems(flags: Uint8Array, levels: Int32Array, isItem: number): Uint8Array {
  const kept = new Uint8Array(flags.length);
  let count = 0;
  for (let index = 0; index < levels.length; index++)
    if ((levels[index] as number) >= isItem) kept[count++] = flags[index] as number;
  return kept.subarray(0, count);
}
