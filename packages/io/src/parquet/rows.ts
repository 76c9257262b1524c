// From pages of values and levels to whole rows.
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js';
import { type HostColumn, spread, withNulls } from '../host/column.js';
import type { ListRows } from '../host/lists.js';
import { joinValues } from '../host/values.js';
import type { Page } from './pages.js';
import type { Leaf } from './schema.js';

/** `lists` belongs to the column, and goes from one row group to the next. */
export async function* rowsOf(
  pages: AsyncIterable<Page>,
  leaf: Leaf,
  lists: ListRows,
): AsyncGenerator<HostColumn> {
  if (!leaf.isList) {
    for await (const page of pages) yield flatColumn(leaf, page.values, page.definitions);
    return;
  }
  // A page may end in the middle of a row, so its last row waits for the next page.
  const isValue = getMaxDefinitionLevel(leaf.path);
  let waiting: Page[] = [];
  for await (const page of pages) {
    const cut = page.repetitions.lastIndexOf(0);
    if (cut < 0) {
      waiting.push(page);
      continue;
    }
    const { definitions, repetitions, values } = page;
    const valueCut = values.length - definitions.subarray(cut).filter((level) => level === isValue).length;
    const head = {
      definitions: definitions.subarray(0, cut),
      repetitions: repetitions.subarray(0, cut),
      values: values.subarray(0, valueCut),
    };
    yield listColumn(leaf, [...waiting, head], lists);
    waiting = [
      {
        definitions: definitions.subarray(cut),
        repetitions: repetitions.subarray(cut),
        values: values.subarray(valueCut),
      },
    ];
  }
  if (waiting.length > 0) yield listColumn(leaf, waiting, lists);
}

function flatColumn({ name, type, path }: Leaf, present: Page['values'], definitions: Uint8Array) {
  if (definitions.length === 0 || definitions.length === present.length)
    return { name, rows: present.length, type, values: present };
  const isValue = getMaxDefinitionLevel(path);
  const valid = new Uint8Array(definitions.length);
  let count = 0;
  for (let row = 0; row < valid.length; row++) {
    valid[row] = definitions[row] === isValue ? 1 : 0;
    count += valid[row] as number;
  }
  if (count !== present.length) throw new Error("a page's values don't match its nulls");
  return { name, rows: valid.length, type, values: spread(type, present, valid), valid };
}

function listColumn(leaf: Leaf, pages: readonly Page[], lists: ListRows): HostColumn {
  const definitions = joinValues(pages.map((page) => page.definitions)) as Uint8Array;
  const repetitions = joinValues(pages.map((page) => page.repetitions)) as Uint8Array;
  // An entry of this level or more is an item. One level less is an empty list, and anything below that a null one.
  const isItem = getMaxDefinitionLevel(
    leaf.path.slice(0, leaf.path.findLastIndex(({ element }) => element.repetition_type === 'REPEATED') + 1),
  );
  const [lengths, valid]: [number[], number[]] = [[], []];
  let items = 0;
  for (let start = 0, end = 0; start < repetitions.length; start = end) {
    end = repetitions.indexOf(0, start + 1);
    if (end < 0) end = repetitions.length;
    const level = definitions[start] as number;
    const length = level >= isItem ? end - start : 0;
    lengths.push(length);
    valid.push(level >= isItem - 1 ? 1 : 0);
    items += length;
  }
  const present = joinValues(pages.map((page) => page.values));
  const levels =
    items === present.length ? new Uint8Array(0) : definitions.filter((level) => level >= isItem);
  const column = flatColumn(leaf, present, levels);
  if (column.rows !== items) throw new Error("a page's values don't match its lists");
  return lists.toColumn(column, Int32Array.from(lengths), withNulls(Uint8Array.from(valid)));
}
