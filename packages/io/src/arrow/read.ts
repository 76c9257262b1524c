import { readAhead } from '../bytes/read-ahead.js';
import type { ByteSource } from '../bytes/source.js';
import type { Unreadable } from '../columns/fault.js';
import { rowBytesOf } from '../columns/type.js';
import { type Contents, type Request, trustedRows } from '../contents.js';
import type { Allocations } from '../device/allocations.js';
import type { Batch, DeviceColumn } from '../device/column.js';
import {
  mayHaveRangeIndex,
  pickFields,
  type RangeIndex,
  rangeColumn,
  rangeIndexOf,
} from '../device/fields.js';
import { NUMBERING_BYTES } from '../device/numbering.js';
import type { Workspace } from '../device/workspace.js';
import { asDamage } from '../errors.js';
import type { ArrowArray, ArrowBatch } from './arrays.js';
import { ColumnMaker } from './columns.js';
import { arrayAt, type DecodedColumn, decodeSlices, type Slice } from './decode.js';
import { fieldsOf, type Leaf, type Storage } from './fields.js';
import { isCompressed } from './loader.js';
import { type Messages, openMessages } from './messages.js';

type Field = Leaf | RangeIndex | Unreadable;

/** Rows of the table, or entries of a dictionary. */
interface Part {
  readonly memory: Allocations;
  readonly rows: number;
  readonly columns: readonly DecodedColumn[];
  readonly dictionary: ArrowBatch['dictionary'];
}

const IN_FLIGHT = { cuda: 3, cpu: 2 };
/** This limits the time for which planning a batch holds the event loop. */
const MOST_ARRAYS = 1024;
/** A compressed buffer's length is known only once it is read. */
const ASSUMED_RATIO = 3;

export async function openArrow(source: ByteSource, request: Request): Promise<Contents> {
  const file = await source.rest();
  try {
    return await contentsOf(await openMessages(file), request, file.size);
  } catch (error) {
    throw asDamage(file.name, 'Arrow', error);
  }
}

/** `size` is the bytes of all the batches. */
export async function contentsOf(messages: Messages, request: Request, size: number): Promise<Contents> {
  const { format, schema } = messages;
  const all = fieldsOf(schema.fields, request.options.asRecords);
  const fieldsFor = (rows: number): Field[] =>
    pickFields<Field>([...all, ...rangeIndexOf(schema.notes, rows, all)], request);
  const leaves = leavesOf(mayHaveRangeIndex(schema.notes) ? all : fieldsFor(0));
  let [rows, bytes, batchBytes, isWhole] = [0, 0, 0, true];
  try {
    for await (const batch of messages.batches()) {
      if (batch.dictionary) continue;
      rows += batch.rows;
      for (const leaf of leaves) bytes += resultBytesOf(leaf, batch);
      if (!canCut(leaves, batch)) batchBytes = Math.max(batchBytes, costOf(leaves, batch));
    }
  } catch (error) {
    // The chunks before the damage are given all the same.
    if (request.purpose !== 'chunks') throw error;
    isWhole = false;
  }
  const fields = fieldsFor(rows);
  return {
    format,
    isArray: false,
    rows: isWhole ? trustedRows(rows, bytes, size) : undefined,
    bytes,
    batchBytes,
    batches: (work) => readBatches(work, messages, fields, request),
  };
}

const leavesOf = (fields: readonly Field[]): Leaf[] =>
  [...new Set(fields)].filter((field): field is Leaf => 'storage' in field && field.storage !== undefined);

function resultBytesOf({ path, list, storage }: Leaf, batch: ArrowBatch): number {
  const elements = list ? (arrayAt(batch, path).array.children[0] as ArrowArray).length : batch.rows;
  return (
    Math.max(elements, list && 'size' in list ? batch.rows * list.size : 0) *
    rowBytesOf((storage as Storage).type)
  );
}

/** About how much memory it takes to decode a batch. */
function costOf(leaves: readonly Leaf[], batch: ArrowBatch): number {
  const storedIn = ({ buffers, children }: ArrowArray): number =>
    buffers.reduce(
      (total, buffer) => total + buffer.length * (isCompressed(buffer) ? 1 + ASSUMED_RATIO : 1),
      0,
    ) + children.reduce((total, child) => total + storedIn(child), 0);
  return leaves.reduce((total, leaf) => {
    const kind = leaf.storage?.kind;
    const texts = kind === 'offsets' || kind === 'views' ? batch.rows * NUMBERING_BYTES : 0;
    return total + storedIn(arrayAt(batch, leaf.path).array) + resultBytesOf(leaf, batch) + texts;
  }, batch.rows);
}

/** A compressed buffer has to be unpacked whole, and a view may point anywhere in its buffers. */
function canCut(leaves: readonly Leaf[], batch: ArrowBatch): boolean {
  return leaves.every(({ path, storage }) => {
    const { buffers } = arrayAt(batch, path).array;
    return !buffers.some(isCompressed) && (storage?.kind !== 'views' || buffers.length <= 2);
  });
}

async function* readBatches(
  work: Workspace,
  messages: Messages,
  fields: readonly Field[],
  { name }: Request,
): AsyncGenerator<Batch> {
  const leaves = leavesOf(fields);
  const depth = IN_FLIGHT[work.context.device.kind];
  const maker = new ColumnMaker(work);
  let first = 0;
  try {
    for await (const { memory, rows, columns: decoded, dictionary } of readAhead<Part>(
      tasksOf(work, messages, leaves, work.bytes / depth),
      depth,
    )) {
      if (dictionary) {
        maker.addDictionary(
          dictionary.id,
          dictionary.isDelta,
          memory,
          (decoded[0] as DecodedColumn).elements,
        );
        continue;
      }
      const made = new Map<Field, DeviceColumn | Unreadable>();
      for (const [index, leaf] of leaves.entries())
        made.set(leaf, await maker.columnOf(memory, leaf, decoded[index] as DecodedColumn));
      const other = (field: Field): DeviceColumn | Unreadable =>
        'step' in field
          ? rangeColumn(memory, field, [{ first, rows }])
          : 'reason' in field
            ? field
            : { name: field.name, rows };
      yield { rows, columns: fields.map((field) => made.get(field) ?? other(field)) };
      first += rows;
      work.close(memory);
    }
  } catch (error) {
    throw asDamage(name, 'Arrow', error);
  }
}

async function* tasksOf(
  work: Workspace,
  messages: Messages,
  leaves: readonly Leaf[],
  batchBytes: number,
): AsyncGenerator<() => Promise<Part>> {
  const storages = new Map(
    leaves.flatMap(({ storage }) =>
      storage?.dictionary ? [[storage.dictionary.id, storage.dictionary.storage]] : [],
    ),
  );
  let lengths = new Map<number, number>();
  const taskOf =
    (
      some: readonly Leaf[],
      slices: readonly Slice[],
      dictionary?: ArrowBatch['dictionary'],
      known = lengths,
    ) =>
    async (): Promise<Part> => {
      const memory = work.open();
      const rows = slices.reduce((total, { begin, end }) => total + end - begin, 0);
      return { memory, rows, dictionary, columns: await decodeSlices(work, memory, some, slices, known) };
    };
  let [pending, cost, isEmpty]: [Slice[], number, boolean] = [[], 0, true];
  function* flush(): Generator<() => Promise<Part>> {
    if (pending.length > 0) yield taskOf(leaves, pending);
    isEmpty &&= pending.length === 0;
    [pending, cost] = [[], 0];
  }
  const isPacked = (batch: ArrowBatch): boolean =>
    leaves.some(({ path }) => arrayAt(batch, path).array.buffers.some(isCompressed));

  try {
    for await (const batch of messages.batches()) {
      const { rows, dictionary } = batch;
      if (dictionary) {
        const storage = storages.get(dictionary.id);
        if (!storage) continue;
        yield* flush();
        yield taskOf(
          [{ name: 'of a dictionary', path: [0], storage, type: storage.type }],
          [{ batch, begin: 0, end: rows }],
          dictionary,
        );
        lengths = new Map(lengths).set(
          dictionary.id,
          rows + (dictionary.isDelta ? (lengths.get(dictionary.id) ?? 0) : 0),
        );
        continue;
      }
      const own = costOf(leaves, batch);
      const isFull = cost + own > batchBytes || pending.length * leaves.length >= MOST_ARRAYS;
      if (isFull || (pending[0] && isPacked(pending[0].batch) !== isPacked(batch))) yield* flush();
      const step = canCut(leaves, batch) ? Math.ceil(rows / Math.ceil(own / batchBytes)) : rows;
      for (let begin = 0; begin < rows; begin += step) {
        if (begin > 0) yield* flush();
        pending.push({ batch, begin, end: Math.min(rows, begin + step) });
        cost += Math.min(own, batchBytes);
      }
    }
  } catch (error) {
    yield* flush();
    throw error;
  }
  yield* flush();
  // It shows the columns' types where there are no rows.
  if (isEmpty) yield taskOf(leaves, []);
}
