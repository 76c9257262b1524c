// The last step of a batch, which depends on the batches before it.
import type { BufferOf, DType } from '@warpdock/core';
import { viewBytes } from '@warpdock/core/extend';
import { fillNulls, takeRows } from '@warpdock/kernels-decode';
import { ColumnFault, type Unreadable, unreadable } from '../columns/fault.js';
import { isText, nullValue, shapeOf } from '../columns/type.js';
import type { Allocations } from '../device/allocations.js';
import type { DeviceColumn, TypedColumn } from '../device/column.js';
import { firstUnfit, unscale } from '../device/convert.js';
import { ListRows } from '../device/lists.js';
import type { Workspace } from '../device/workspace.js';
import type { DecodedColumn, Elements } from './decode.js';
import type { Leaf, Storage } from './fields.js';

/** The parts of one dictionary, which stay in memory until another replaces it. */
type Dictionary = { readonly memory: Allocations; readonly elements: Elements }[];

/** A column's view of a dictionary, as far as `parts` of its parts go. Its buffers have room for more. */
interface Entries {
  readonly of: Dictionary;
  readonly memory: Allocations;
  parts: number;
  column?: TypedColumn;
}

/** int64 holds every number of this many digits. */
const NARROW_DIGITS = 18;

export class ColumnMaker {
  readonly #dictionaries = new Map<number, Dictionary>();
  readonly #entries = new Map<string, Entries>();
  readonly #lists = new Map<string, ListRows>();
  readonly #faults = new Map<string, Unreadable>();

  constructor(private readonly work: Workspace) {}

  /** A dictionary may grow or be replaced from batch to batch. */
  addDictionary(id: number, isDelta: boolean, memory: Allocations, elements: Elements): void {
    const earlier = this.#dictionaries.get(id) ?? [];
    if (!isDelta) for (const part of earlier) this.work.close(part.memory);
    const dictionary = isDelta ? earlier : [];
    dictionary.push({ memory, elements });
    this.#dictionaries.set(id, dictionary);
  }

  async columnOf(
    memory: Allocations,
    { name, list, keepsLists }: Leaf,
    { elements, lists }: DecodedColumn,
  ): Promise<DeviceColumn | Unreadable> {
    const fault = this.#faults.get(name);
    if (fault) return fault;
    try {
      const column = await this.#finish(memory, name, elements);
      if (!lists || !list) return column;
      const flags = column.valid && viewBytes(column.valid);
      if (keepsLists) return { ...column, lists: { spans: lists, flags } };
      if (!this.#lists.has(name)) this.#lists.set(name, new ListRows('size' in list ? list.size : undefined));
      return await (this.#lists.get(name) as ListRows).toColumn(memory, column, lists, flags);
    } catch (error) {
      return this.#faults.set(name, unreadable(name, error)).get(name) as Unreadable;
    }
  }

  async #finish(
    memory: Allocations,
    name: string,
    { storage, count, values, valid, bytes }: Elements,
  ): Promise<TypedColumn> {
    const column = { name, rows: count, type: storage.type, raw: values, valid };
    if (storage.dictionary) {
      const entries = await this.#entriesOf(name, storage.dictionary.id, storage.dictionary.storage);
      const lookUp = <D extends DType>(table: BufferOf<D>, fill: number): BufferOf<D> =>
        memory.hold(
          takeRows(table as BufferOf<DType>, values as BufferOf<'int32'>, { fill, ...memory.on }),
        ) as BufferOf<D>;
      return {
        ...column,
        type: entries.type,
        raw: lookUp(entries.raw, nullValue(entries.type)),
        valid: entries.valid ? lookUp(entries.valid, 0) : valid,
      };
    }
    if (isText(storage.type)) {
      const numbering = this.work.numberingOf(name);
      return {
        ...column,
        type: numbering.type,
        raw: await numbering.codesOf(memory, bytes, values as BufferOf<'uint32'>),
      };
    }
    const { meaning, words } = storage.type;
    if (!words || meaning.kind !== 'decimal' || meaning.precision > NARROW_DIGITS) return column;
    const narrow = unscale(memory, column, 0, 'int64');
    if ((await firstUnfit(memory, narrow)) >= 0)
      throw new ColumnFault(`has a value of more than its ${meaning.precision} digits`);
    return { ...column, type: { ...storage.type, words: undefined }, raw: narrow.values };
  }

  async #entriesOf(name: string, id: number, storage: Storage): Promise<TypedColumn> {
    const { work } = this;
    if (!this.#dictionaries.has(id)) this.#addEmptyDictionary(id, storage);
    const dictionary = this.#dictionaries.get(id) as Dictionary;
    let entries = this.#entries.get(name);
    const labels = entries?.column?.type.labels;
    if (entries?.of !== dictionary || (labels && labels !== work.numberingOf(name).labels)) {
      if (entries) work.close(entries.memory);
      entries = { of: dictionary, memory: work.open(), parts: 0 };
      this.#entries.set(name, entries);
    }
    for (const { elements } of dictionary.slice(entries.parts)) {
      const scratch = work.open();
      entries.column = appended(entries.memory, entries.column, await this.#finish(scratch, name, elements));
      entries.parts++;
      work.close(scratch);
    }
    return entries.column as TypedColumn;
  }

  /** A column that has only nulls so far needs no dictionary. */
  #addEmptyDictionary(id: number, storage: Storage): void {
    const memory = this.work.open();
    const values = isText(storage.type)
      ? memory.empty('uint32', [0, 2])
      : memory.empty(storage.type.dtype, shapeOf(storage.type, 0));
    this.addDictionary(id, false, memory, {
      storage,
      count: 0,
      values,
      valid: undefined,
      bytes: memory.empty('uint8', 0),
    });
  }
}

/** The buffers of the result may be longer than its rows. They double as they grow, so that many deltas take linear time. */
function appended(memory: Allocations, earlier: TypedColumn | undefined, more: TypedColumn): TypedColumn {
  const [begin, end] = [earlier?.rows ?? 0, (earlier?.rows ?? 0) + more.rows];
  const room =
    earlier && end <= (earlier.raw.shape[0] as number)
      ? (earlier.raw.shape[0] as number)
      : Math.max(end, 2 * begin);
  const grown = <D extends DType>(old: BufferOf<D> | undefined, make: () => BufferOf<D>): BufferOf<D> => {
    if (old?.shape[0] === room) return old;
    const buffer = make();
    if (old) buffer.subarray(0, begin).copyFrom(old.subarray(0, begin));
    memory.free(old);
    return buffer;
  };
  const raw = grown(earlier?.raw, () => memory.empty(more.type.dtype, shapeOf(more.type, room)));
  raw.subarray(begin, end).copyFrom(more.raw);
  const valid =
    (earlier?.valid ?? more.valid) &&
    grown(earlier?.valid, () => fillNulls(memory.empty('bool', room), true));
  if (more.valid) valid?.subarray(begin, end).copyFrom(more.valid);
  return { ...more, rows: end, raw, valid };
}
