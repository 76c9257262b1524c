import { type BufferOf, type Context, type DType, WarpdockError } from '@warpdock/core';
import { describeShape, lengthOf } from '@warpdock/core/extend';
import { fillNulls } from '@warpdock/kernels-decode';
import { commonType } from '../columns/common-type.js';
import {
  describeType,
  isStoredAlike,
  nullValue,
  type RawType,
  rowBytesOf,
  shapeOf,
  tickOf,
} from '../columns/type.js';
import { Allocations } from '../device/allocations.js';
import { type DeviceColumn, nullsOf, sliceColumn, type TypedColumn } from '../device/column.js';
import { asType } from '../device/convert.js';
import { badFile, quote } from '../errors.js';

/** Rows of one type, in buffers that may have room for more. Rows that are all null need none. */
interface Part {
  rows: number;
  readonly type?: RawType;
  readonly raw?: BufferOf<DType>;
  valid?: BufferOf<'bool'>;
}

/** A guess of the rows gets this much more room, so that it is seldom too small. */
const MARGIN = 1.01;
/** A column of this size keeps a little spare room, where a copy without it would briefly double its memory. */
const LARGE = { bytes: 4 * 1024 * 1024, mostSpare: 1 / 16 };

export interface CollectorOptions {
  readonly file: string;
  /** The number of rows, if it is known. */
  readonly rows?: number | undefined;
  /** A buffer to fill, of the column's dtype. */
  readonly into?: BufferOf<DType> | undefined;
}

/** Copies one column to the caller's context as its rows arrive. Dispose of it afterwards, whether it finished or not. */
export class Collector implements Disposable {
  rows = 0;
  /** One that holds all the rows so far. */
  type: RawType | undefined;
  readonly memory: Allocations;
  readonly #parts: Part[] = [];

  constructor(
    context: Context,
    readonly name: string,
    private readonly options: CollectorOptions,
  ) {
    this.memory = new Allocations(context);
  }

  /** `expectedRows` is a guess of how many there will be in all. */
  add(column: DeviceColumn, expectedRows = 0): void {
    if (column.type) this.#widen(column.type);
    const type = column.type ?? this.#parts.at(-1)?.type;
    if (!type) {
      this.#parts.push({ rows: column.rows });
      this.rows += column.rows;
      return;
    }
    for (let done = 0; done < column.rows; ) {
      const part = this.#partWithRoom(type, column.rows - done, expectedRows);
      const end = Math.min(column.rows, done + (part.raw?.shape[0] as number) - part.rows);
      this.#append(part, sliceColumn(column, done, end));
      this.rows += end - done;
      done = end;
    }
  }

  /** The whole column, in buffers that `memory` holds and that may have spare rows. `type` must hold the rows. */
  async finish(type: RawType): Promise<TypedColumn> {
    const [first] = this.#parts;
    const isInPlace =
      this.#parts.length === 1 && first?.type && isStoredAlike(first.type, type) && !this.#isWasteful(first);
    const whole = isInPlace ? { ...first, type } : await this.#joinInFinest(type);
    const column = { ...whole, name: this.name } as TypedColumn;
    if ((await nullsOf(this.memory, usedRowsOf(column))).count > 0) return column;
    this.memory.free(column.valid);
    return { ...column, valid: undefined };
  }

  [Symbol.dispose](): void {
    this.memory[Symbol.dispose]();
  }

  #widen(type: RawType): void {
    const common = this.type ? commonType(this.type, type) : type;
    if (!common) {
      const change = `${describeType(this.type as RawType)} in the first ${this.rows} rows, and ${describeType(type)} later`;
      const subject = this.name ? `the column ${quote(this.name)} is` : 'its rows are';
      throw badFile(this.options.file, `${subject} ${change}. Give it a dtype with the option dtypes.`);
    }
    this.type = common;
  }

  #partWithRoom(type: RawType, rows: number, expectedRows: number): Part {
    const last = this.#parts.at(-1);
    if (last?.type && isStoredAlike(last.type, type) && last.rows < (last.raw?.shape[0] as number))
      return last;
    // Rows that are all null can go in front of the first values.
    const nulls = this.#parts.every((part) => !part.type)
      ? this.#parts.splice(0).reduce((sum, part) => sum + part.rows, 0)
      : 0;
    const guess = expectedRows > this.rows + rows ? Math.ceil(expectedRows * MARGIN) : 0;
    const part = this.#allocate(type, nulls + Math.max(rows, (this.options.rows ?? guess) - this.rows));
    this.#append(part, { name: this.name, rows: nulls });
    this.#parts.push(part);
    return part;
  }

  #allocate(type: RawType, rows: number): Part {
    const { into, file } = this.options;
    if (!into) return { rows: 0, type, raw: this.memory.empty(type.dtype, shapeOf(type, rows)) };
    const width = lengthOf(type.rowShape);
    const room = width > 0 ? Math.floor(into.length / width) : rows;
    if (this.#parts.length > 0 || room < Math.min(rows, this.rows + 1)) {
      const problem = `the shape ${describeShape(into.shape)} needs ${into.length} values, and the file holds more.`;
      throw new WarpdockError('ERR_SHAPE', `${file}: ${problem}`);
    }
    return {
      rows: 0,
      type,
      raw: into
        .reshape(into.length)
        .subarray(0, room * width)
        .reshape(shapeOf(type, room)),
    };
  }

  #append(part: Part, column: DeviceColumn): void {
    if (column.rows === 0) return;
    const [whole, begin, end] = [part.raw as BufferOf<DType>, part.rows, part.rows + column.rows];
    if (column.type) whole.subarray(begin, end).copyFrom(column.raw);
    else fillNulls(whole.subarray(begin, end), nullValue(part.type as RawType));
    part.rows = end;
    if (column.type && !column.valid) return;
    part.valid ??= fillNulls(this.memory.empty('bool', whole.shape[0] as number), true);
    if (column.type) part.valid.subarray(begin, end).copyFrom(column.valid as BufferOf<'bool'>);
    else fillNulls(part.valid.subarray(begin, end), false);
  }

  #isWasteful({ rows, type, raw }: Part): boolean {
    const spare = (raw?.shape[0] as number) - rows;
    const isLarge = rows * rowBytesOf(type as RawType) >= LARGE.bytes;
    return !this.options.into && spare > (isLarge ? rows * LARGE.mostSpare : 0);
  }

  /** A time may lie beyond the range of the finest unit, as the year 9999 does for nanoseconds. A coarser one may hold all. */
  async #joinInFinest(type: RawType): Promise<Part> {
    const tick = tickOf(type.meaning) ?? Infinity;
    const coarser = this.#parts.find(
      (part) => part.type?.meaning.kind === type.meaning.kind && (tickOf(part.type.meaning) ?? 0) > tick,
    );
    const whole = await this.#join(type).catch((error) =>
      coarser?.type && error.code === 'ERR_FILE' ? this.#join(coarser.type) : Promise.reject(error),
    );
    for (const { raw, valid } of this.#parts) for (const buffer of [raw, valid]) this.memory.free(buffer);
    return whole;
  }

  async #join(type: RawType): Promise<Part> {
    const parts = this.#parts.splice(0);
    try {
      const whole = this.#allocate(type, this.rows);
      for (const part of parts) {
        using memory = new Allocations(this.memory.context);
        const column = usedRowsOf({ ...part, name: this.name } as DeviceColumn);
        this.#append(
          whole,
          column.type
            ? await asType(memory, column, type, { file: this.options.file, rowsBefore: whole.rows })
            : column,
        );
      }
      return whole;
    } finally {
      this.#parts.push(...parts);
    }
  }
}

export function usedRowsOf<Column extends DeviceColumn>(column: Column): Column {
  const { rows } = column;
  return column.type
    ? { ...column, raw: column.raw.subarray(0, rows), valid: column.valid?.subarray(0, rows) }
    : column;
}
