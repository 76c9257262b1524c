// Decodes some rows of several record batches, for all the picked columns at once.
import type { BufferOf, DType } from '@warpdock/core';
import { sizeOf, viewAs } from '@warpdock/core/extend';
import { type ArrayTask, decodeArrays, FILLERS, OPERATIONS, taskRow } from '@warpdock/kernels-decode';
import { shapeOf } from '../columns/type.js';
import type { Allocations } from '../device/allocations.js';
import { Arena, fillerOf, SPAN_BYTES } from '../device/fields.js';
import type { Workspace } from '../device/workspace.js';
import type { ArrowArray, ArrowBatch, Stored } from './arrays.js';
import { damaged, type Leaf, type Storage } from './fields.js';
import { isCompressed, Loader, offsetAt } from './loader.js';

export interface Slice {
  readonly batch: ArrowBatch;
  readonly begin: number;
  readonly end: number;
}

/** Elements that have been decoded, but not yet looked up in a dictionary or numbered. */
export interface Elements {
  readonly storage: Storage;
  readonly count: number;
  /** Values, int32 indices, or the spans of texts. */
  readonly values: BufferOf<DType>;
  readonly valid: BufferOf<'bool'> | undefined;
  /** What the spans of texts point into. */
  readonly bytes: BufferOf<'uint8'>;
}

export interface DecodedColumn {
  readonly elements: Elements;
  /** For lists, a span of the elements for each row. */
  readonly lists: BufferOf<'uint32'> | undefined;
}

/** Some elements of an array, and the structs that it is a member of. */
interface Run {
  readonly array: ArrowArray;
  readonly parents: readonly ArrowArray[];
  readonly begin: number;
  readonly end: number;
}

/** The elements that one team of threads takes. */
const TASK_ELEMENTS = 32_768;

const countOf = (runs: readonly Run[]): number =>
  runs.reduce((total, { begin, end }) => total + end - begin, 0);

export function arrayAt(
  { arrays }: ArrowBatch,
  path: readonly number[],
): { array: ArrowArray; parents: ArrowArray[] } {
  const parents: ArrowArray[] = [];
  let array = arrays[path[0] as number] as ArrowArray;
  for (const index of path.slice(1)) {
    parents.push(array);
    array = array.children[index] as ArrowArray;
  }
  return { array, parents };
}

/** `dictionaryLengths` has the entries of each dictionary so far, by id. Every leaf must have a storage. */
export async function decodeSlices(
  work: Workspace,
  memory: Allocations,
  leaves: readonly Leaf[],
  slices: readonly Slice[],
  dictionaryLengths: ReadonlyMap<number, number>,
): Promise<DecodedColumn[]> {
  const plan = new Plan(dictionaryLengths);
  const columns = leaves.map((leaf) => plan.addColumn(leaf, slices));
  const source = await plan.loader.load(work, memory);
  const target = memory.empty('uint64', plan.arena.size / 8);
  const ranges = plan.ranges.length > 0 ? memory.table(plan.ranges, 2) : undefined;
  const calls = [...plan.flagSteps, plan.valueStep].filter(({ rows }) => rows.length > 0);
  const flags = calls.map(({ rows }) =>
    memory
      .hold(decodeArrays(source, memory.table(rows, 11), target, { ranges, ...memory.on }))
      .read(memory.on),
  );
  for (const [call, damage] of (await Promise.all(flags)).entries()) {
    const name = calls[call]?.names[damage.indexOf(1)];
    if (name !== undefined) damaged(`the column ${name} has an index or an offset outside its buffer`);
  }
  return columns.map((view) => view(source, target));
}

/** The tasks of one call of the kernel, and the column of each. */
interface Step {
  readonly rows: number[][];
  readonly names: string[];
}

type View<T> = (source: BufferOf<'uint8'>, target: BufferOf<'uint64'>) => T;

class Plan {
  readonly loader = new Loader();
  readonly arena = new Arena();
  readonly ranges: number[][] = [];
  /** Each level of structs narrows the flags of the level before it. */
  readonly flagSteps: Step[] = [];
  readonly valueStep: Step = { rows: [], names: [] };
  #name = '';

  constructor(private readonly dictionaryLengths: ReadonlyMap<number, number>) {}

  addColumn({ name, path, storage, list }: Leaf, slices: readonly Slice[]): View<DecodedColumn> {
    this.#name = name;
    const runs = slices.map(({ batch, begin, end }) => {
      const { array, parents } = arrayAt(batch, path);
      if ([array, ...parents].some(({ length }) => length < batch.rows))
        damaged(`the column ${name} doesn't have its batch's rows`);
      return { array, parents, begin, end };
    });
    if (!list) {
      const elements = this.#addElements(storage as Storage, runs);
      return (source, target) => ({ elements: elements(source, target), lists: undefined });
    }
    const [rows, validAt] = [countOf(runs), this.#addFlags(runs)];
    const listsAt = this.arena.take(rows * SPAN_BYTES);
    let [row, base] = [0, 0];
    const items = runs.map((run): Run => {
      const { array, begin, end } = run;
      const child = array.children[0] as ArrowArray;
      const common = {
        count: end - begin,
        to: listsAt + row * SPAN_BYTES,
        width: SPAN_BYTES,
        validAt: validAt < 0 ? -1 : validAt + row,
        base,
      };
      const [first, last] =
        'size' in list ? [begin * list.size, end * list.size] : boundsOf(run, list.offsetWidth, child.length);
      if (last > child.length) damaged('a buffer is shorter than its column');
      if ('size' in list)
        this.#addTasks(this.valueStep, { ...common, operation: OPERATIONS.fixedSpans, limit: list.size });
      else this.#addOffsets(run, list.offsetWidth, { ...common, origin: first, limit: last });
      row += end - begin;
      base += last - first;
      return { array: child, parents: [], begin: first, end: last };
    });
    const elements = this.#addElements(storage as Storage, items);
    return (source, target) => ({
      elements: elements(source, target),
      lists: viewAs(target, 'uint32', [rows, 2], listsAt),
    });
  }

  #addElements(storage: Storage, runs: readonly Run[]): View<Elements> {
    const { kind, storedWidth, type, dictionary } = storage;
    const isSpans = kind === 'offsets' || kind === 'views';
    const width = dictionary ? 4 : isSpans ? SPAN_BYTES : sizeOf(type.dtype) * (type.words ?? 1);
    const [count, origin] = [countOf(runs), this.loader.size];
    const validAt = this.#addFlags(runs);
    const valuesAt = this.arena.take(count * width);
    let done = 0;
    for (const run of runs) {
      const { array, begin, end } = run;
      if (begin === end) continue;
      const [, second, ...others] = array.buffers;
      const filler = dictionary ? FILLERS.minusOne : fillerOf(type);
      const task = {
        operation: OPERATIONS[kind],
        count: end - begin,
        to: valuesAt + done * width,
        width,
        filler,
        validAt: validAt < 0 ? -1 : validAt + done,
      };
      done += end - begin;
      if (kind === 'booleans')
        this.#addTasks(this.valueStep, { ...task, ...this.#loadBits(second, run, array) });
      else if (kind === 'offsets') {
        const [first, last] = boundsOf(run, storedWidth, undefined);
        const { from, bytes } = this.loader.add(others[0], first, last);
        this.#addOffsets(run, storedWidth, {
          ...task,
          origin: first,
          limit: first + bytes,
          base: from - origin,
        });
      } else {
        const { from } = this.loader.add(second, begin * storedWidth, end * storedWidth);
        const base = this.ranges.length;
        if (kind === 'views')
          for (const buffer of others) this.ranges.push(Object.values(this.loader.add(buffer)));
        const more =
          kind === 'views'
            ? { origin, base, limit: others.length }
            : { limit: this.dictionaryLengths.get(dictionary?.id ?? -1) ?? 0 };
        this.#addTasks(this.valueStep, { ...task, ...more, from, storedWidth });
      }
    }
    return (source, target) => ({
      storage,
      count,
      values: dictionary
        ? viewAs(target, 'int32', count, valuesAt)
        : isSpans
          ? viewAs(target, 'uint32', [count, 2], valuesAt)
          : viewAs(target, type.dtype, shapeOf(type, count), valuesAt),
      valid: validAt < 0 ? undefined : viewAs(target, 'bool', count, validAt),
      bytes: source.subarray(origin),
    });
  }

  #addOffsets({ array, begin, end }: Run, storedWidth: number, task: Partial<ArrayTask>): void {
    if (begin === end) return;
    const { from } = this.loader.add(array.buffers[1], begin * storedWidth, (end + 1) * storedWidth);
    this.#addTasks(this.valueStep, { ...task, operation: OPERATIONS.offsets, from, storedWidth });
  }

  /** Gives the place of the flags, or -1 if no element is null. */
  #addFlags(runs: readonly Run[]): number {
    const withNulls = runs.map(({ array, parents }) =>
      [...parents, array].filter(({ hasNulls }) => hasNulls),
    );
    if (withNulls.every(({ length }) => length === 0)) return -1;
    const at = this.arena.take(countOf(runs));
    let to = at;
    for (const [index, run] of runs.entries()) {
      const arrays = withNulls[index] as ArrowArray[];
      for (let level = 0; level < Math.max(1, arrays.length); level++) {
        const array = arrays[level];
        const bits = array ? this.#loadBits(array.buffers[0], run, array) : { from: -1 };
        this.flagSteps[level] ??= { rows: [], names: [] };
        this.#addTasks(this.flagSteps[level] as Step, {
          ...bits,
          operation: level > 0 ? OPERATIONS.andValid : OPERATIONS.setValid,
          count: run.end - run.begin,
          to,
          width: 1,
        });
      }
      to += run.end - run.begin;
    }
    return at;
  }

  #loadBits(
    bitmap: Stored | undefined,
    { begin, end }: Run,
    { firstBit }: ArrowArray,
  ): { from: number; origin: number } {
    const { from } = this.loader.add(
      bitmap,
      Math.floor((firstBit + begin) / 8),
      Math.ceil((firstBit + end) / 8),
    );
    return { from, origin: (firstBit + begin) % 8 };
  }

  #addTasks({ rows, names }: Step, task: Partial<ArrayTask>): void {
    const {
      operation = 0,
      count = 0,
      from = 0,
      origin = 0,
      storedWidth = 0,
      to = 0,
      width = 0,
      filler = 0,
      validAt = -1,
      base = 0,
      limit = 0,
    } = task;
    for (let done = 0; done < count; done += TASK_ELEMENTS) {
      names.push(this.#name);
      rows.push(
        taskRow({
          operation,
          count: Math.min(TASK_ELEMENTS, count - done),
          // Bits have no width in bytes.
          from: from < 0 ? from : from + done * (storedWidth || 1 / 8),
          origin,
          storedWidth,
          to: to + done * width,
          width,
          filler,
          validAt: validAt < 0 ? validAt : validAt + done,
          base: operation === OPERATIONS.fixedSpans ? base + done * limit : base,
          limit,
        }),
      );
    }
  }
}

/** The first and the last offset of a run. For a whole array of a file, it saves two reads to take all that they could reach. */
function boundsOf<End extends number | undefined>(
  { array, begin, end }: Run,
  width: number,
  all: End,
): [number, number | End] {
  const offsets = array.buffers[1] as Stored;
  if (begin === end) return [0, 0];
  if (isCompressed(offsets) || (begin === 0 && end === array.length && !(offsets instanceof Uint8Array)))
    return [0, all];
  const [first, last] = [offsetAt(offsets, begin, width), offsetAt(offsets, end, width)];
  return first >= 0 && first <= last ? [first, last] : damaged('an offset is out of order');
}
