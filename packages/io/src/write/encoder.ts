// Runs the kernels that encode slices. They work in host memory, on all cores.
import { type BufferOf, createContext, WarpdockError } from '@warpdock/core';
import {
  WRITE_FAILURES,
  WRITTEN_CELLS,
  WRITTEN_KINDS,
  type WrittenColumn,
  writtenRow,
} from '@warpdock/kernels-decode';
import { inSteps } from '../bytes/pace.js';
import type { PackedTexts } from '../columns/labels.js';
import { isFloat, type RawType, tickOf } from '../columns/type.js';
import { Allocations } from '../device/allocations.js';
import { Arena } from '../device/fields.js';
import { bytesOf, viewAs } from '../host/values.js';
import { widthOf } from './retype.js';
import type { Slice } from './slices.js';
import { renumber } from './texts.js';

/** A slice, as the kernels take it. */
export interface Staged {
  readonly memory: Allocations;
  readonly rows: number;
  readonly source: BufferOf<'uint8'>;
  readonly columns: BufferOf<'float64'>;
}

export interface Encoding<Result> {
  /** For text formats: what comes before each column's value. */
  readonly prefixes?: readonly Uint8Array[];
  changeTexts?(name: string, texts: PackedTexts): Promise<PackedTexts>;
  /** It is called for the slices in order. */
  encode(staged: Staged): Promise<Result>;
  use(result: Result): Promise<void>;
}

/** While one slice is encoded and written, the next is fetched. */
export async function encodeSlices<Result>(
  slices: AsyncIterable<Slice>,
  encoding: Encoding<Result>,
): Promise<void> {
  const context = createContext({ device: 'cpu' });
  let [earlier, last] = [Promise.resolve(), Promise.resolve()];
  const finish = async (staged: Staged, before: Promise<void>): Promise<void> => {
    using _ = staged.memory;
    const both = [encoding.encode(staged), before] as const;
    await Promise.allSettled(both);
    await before;
    await encoding.use(await both[0]);
  };
  try {
    for await (const slice of slices) {
      await earlier;
      const staged = await stage(new Allocations(context, true), slice, encoding);
      [earlier, last] = [last, finish(staged, last)];
      // It is awaited only after the next slice, and may fail before that.
      last.catch(() => {});
    }
    await last;
  } finally {
    await Promise.allSettled([last]);
    context.dispose();
  }
}

/** Copying this much takes about a millisecond. */
const PIECE_BYTES = 2 ** 20;

async function stage(memory: Allocations, slice: Slice, encoding: Encoding<unknown>): Promise<Staged> {
  const arena = new Arena();
  const pieces: [number, Uint8Array][] = [];
  const place = (bytes: Uint8Array): number => {
    const at = arena.take(bytes.length);
    for (let done = 0; done < bytes.length; done += PIECE_BYTES)
      pieces.push([at + done, bytes.subarray(done, done + PIECE_BYTES)]);
    return at;
  };
  const rows: number[][] = [];
  for (const [index, { name, type, values, valid, texts }] of slice.columns.entries()) {
    const used = texts && (await renumber(texts, viewAs('int32', values) as Int32Array));
    const labels = used && ((await encoding.changeTexts?.(name, used)) ?? used);
    const prefix = encoding.prefixes?.[index];
    rows.push(
      writtenRow({
        ...kindOf(type),
        width: widthOf(type),
        items: type.rowShape[0] ?? -1,
        values: place(values),
        valid: valid && !labels ? place(valid) : -1,
        ...(labels && {
          labels: labels.ends.length,
          ends: place(bytesOf(labels.ends)),
          texts: place(labels.bytes),
        }),
        ...(prefix && { prefix: place(prefix), prefixBytes: prefix.length }),
      }),
    );
  }
  const source = memory.empty('uint8', arena.size);
  const copy = (index: number): void => {
    const [at, bytes] = pieces[index] as [number, Uint8Array];
    source.subarray(at, at + bytes.length).write(bytes, memory.on);
  };
  await inSteps(pieces.length, copy, 1);
  return { memory, rows: slice.rows, source, columns: memory.table(rows, WRITTEN_CELLS) };
}

function kindOf({
  dtype,
  meaning,
  keepsUnit,
}: RawType): Pick<WrittenColumn, 'kind'> & Partial<WrittenColumn> {
  const scaled = (scale: number) => ({
    kind: WRITTEN_KINDS.decimal,
    scale: Math.max(scale, 0),
    zeros: Math.max(-scale, 0),
  });
  const digits = 9 - Math.round(Math.log10(tickOf(meaning) ?? 1));
  switch (meaning.kind) {
    case 'decimal':
      return scaled(meaning.scale);
    // As in `values`, it counts milliseconds.
    case 'duration':
      return scaled(keepsUnit ? 0 : digits - 3);
    case 'timestamp':
      return { kind: meaning.zone ? WRITTEN_KINDS.utc : WRITTEN_KINDS.timestamp, scale: digits };
    case 'time':
      return { kind: WRITTEN_KINDS.time, scale: digits };
    case 'number': {
      const other = isFloat(dtype) ? 'float' : dtype.startsWith('u') ? 'unsigned' : 'signed';
      return { kind: WRITTEN_KINDS[dtype === 'bool' ? 'bool' : dtype === 'bfloat16' ? 'bfloat' : other] };
    }
    default:
      return { kind: WRITTEN_KINDS[meaning.kind] };
  }
}

/** Calls a kernel with a target of `guess` bytes, and once more if it needs more. Gives the bytes that it wrote. */
export async function intoTarget<Outputs extends { size: BufferOf<'int64'> }>(
  memory: Allocations,
  guess: number,
  run: (target: BufferOf<'uint8'>) => Outputs,
): Promise<Outputs & { bytes: BufferOf<'uint8'> }> {
  const target = memory.empty('uint8', Math.ceil(guess));
  const outputs = memory.holdEach(run(target));
  const [size = 0] = await memory.numbers(outputs.size);
  if (size === WRITE_FAILURES.noMemory)
    throw new WarpdockError('ERR_OUT_OF_MEMORY', 'The host has too little memory to encode the rows.');
  if (size < 0) throw new WarpdockError('ERR_KERNEL', 'A row is too long to be written.');
  if (size <= target.length) return { ...outputs, bytes: target.subarray(0, size) };
  memory.free(target);
  return intoTarget(memory, size, run);
}
