import {
  type BufferOf,
  type Context,
  type DeviceBuffer,
  type DType,
  type Shape,
  WarpdockError,
} from '@warpdock/core';
import { describeShape, lengthOf, viewBytes } from '@warpdock/core/extend';
import {
  type ColumnType,
  DEFAULT_TYPE,
  type HostColumn,
  nullColumn,
  type TypedColumn,
} from '../host/column.js';
import type { Request } from '../host/contents.js';
import { describeType, widen, widerType } from '../host/convert.js';
import { fillMissing } from '../host/missing.js';
import { finalShape } from '../host/shape.js';
import { bytesOf, isHalf, type Values } from '../host/values.js';

type Buffer = BufferOf<DType>;

interface Part {
  readonly rows: number;
  /** Undefined, like the values, for rows that are all null. */
  readonly type?: ColumnType;
  readonly values?: Buffer;
  readonly valid?: Buffer | undefined;
}

export interface Collected {
  readonly type: ColumnType;
  readonly values: DeviceBuffer;
  readonly valid: BufferOf<'bool'> | undefined;
}

/** Moves one column to the device as its rows arrive. Dispose of it afterwards, whether it finished or not. */
export class Collector {
  rows = 0;
  #type: ColumnType | undefined;
  /** Where the values go, if their number is known. Otherwise each part has a buffer, and they are joined at the end. */
  #whole: Buffer | undefined;
  readonly #parts: Part[] = [];
  readonly #owned = new Set<Buffer>();

  constructor(
    private readonly context: Context,
    private readonly request: Request,
    private readonly name: string,
    private readonly expectedRows: number | undefined,
  ) {
    this.#whole = request.options.into;
  }

  add(column: HostColumn): void {
    const { rows } = column;
    this.#parts.push(
      column.type
        ? this.#upload(fillMissing({ ...column, type: column.type }, this.request.options))
        : { rows },
    );
    this.rows += rows;
  }

  /** `ownShape` replaces the shape that the rows make. */
  async finish(ownShape?: Shape): Promise<Collected> {
    const { name: file, options } = this.request;
    const type = this.#finalType();
    const shape = finalShape(file, ownShape ?? [this.rows, ...type.rowShape], options.shape);
    const whole = this.#whole?.dtype === type.dtype ? this.#whole : undefined;
    const values = whole ?? this.#allocate(type.dtype, shape);
    const flat = values.reshape(values.length);
    const width = lengthOf(type.rowShape);
    let valid: Buffer | undefined;
    let row = 0;
    for (const part of this.#parts) {
      const target = flat.subarray(row * width, (row + part.rows) * width);
      let hostValid: Uint8Array | undefined;
      if (!part.values || part.values.dtype !== type.dtype) {
        const widened = fillMissing(widen(await this.#download(part), type), options);
        write(target, widened.values);
        hostValid = widened.valid;
      } else if (!whole) target.copyFrom(part.values);
      if (part.valid || hostValid) {
        valid ??= this.#allTrue();
        const flags = valid.subarray(row, row + part.rows);
        if (part.valid) flags.copyFrom(part.valid);
        else write(flags, hostValid as Uint8Array);
      }
      row += part.rows;
    }
    for (const buffer of [values, valid]) if (buffer) this.#owned.delete(buffer);
    return { type, values: values as DeviceBuffer, valid: valid as BufferOf<'bool'> | undefined };
  }

  dispose(): void {
    for (const buffer of this.#owned) buffer.dispose();
    this.#owned.clear();
  }

  #upload({ rows, type, values, valid }: TypedColumn): Part {
    const { name: file, options } = this.request;
    if (this.#type && this.#type.rowShape.join() !== type.rowShape.join()) {
      const change = `${describeType(this.#type)} to ${describeType(type)}`;
      throw new WarpdockError('ERR_FILE', `${file}: after row ${this.rows}, its rows change from ${change}.`);
    }
    if (!this.#type && this.expectedRows !== undefined) {
      this.#whole ??= this.#allocate(
        type.dtype,
        finalShape(file, [this.expectedRows, ...type.rowShape], options.shape),
      );
    }
    this.#type = widerType(this.#type, type);
    const target = this.#placeInWhole(type, values.length) ?? this.#allocate(type.dtype, [values.length]);
    write(target, values);
    const flags = valid && this.#allocate('bool', [rows]);
    if (flags) write(flags, valid);
    return { rows, type, values: target, valid: flags };
  }

  #placeInWhole(type: ColumnType, length: number): Buffer | undefined {
    const whole = this.#whole;
    if (whole?.dtype !== type.dtype) return undefined;
    const start = this.rows * lengthOf(type.rowShape);
    if (start + length <= whole.length) return whole.reshape(whole.length).subarray(start, start + length);
    const problem = `the shape ${describeShape(whole.shape)} needs ${whole.length} values, and the file holds more.`;
    throw new WarpdockError('ERR_SHAPE', `${this.request.name}: ${problem}`);
  }

  /** Filling in rows that are all null may widen the type too. */
  #finalType(): ColumnType {
    const { options } = this.request;
    const type = this.#type ?? {
      ...DEFAULT_TYPE,
      dtype: options.dtype ?? options.defaultDtype ?? DEFAULT_TYPE.dtype,
    };
    if (this.#parts.every((part) => part.values || part.rows === 0)) return type;
    return fillMissing(widen(nullColumn(this.name, 1), type), options).type;
  }

  async #download({ rows, type, values, valid }: Part): Promise<HostColumn> {
    if (!values) return nullColumn(this.name, rows);
    return { name: this.name, rows, type, values: await values.read(), valid: await valid?.readBytes() };
  }

  #allTrue(): Buffer {
    const valid = this.#allocate('bool', [this.rows]);
    const ones = new Uint8Array(Math.min(this.rows, 1 << 22)).fill(1);
    for (let row = 0; row < this.rows; row += ones.length)
      write(valid.subarray(row, row + ones.length), ones.subarray(0, this.rows - row));
    return valid;
  }

  #allocate(dtype: DType, shape: Shape): Buffer {
    const buffer = this.context.empty(dtype, shape);
    this.#owned.add(buffer);
    return buffer;
  }
}

function write(target: Buffer, values: Values): void {
  if (isHalf(target.dtype) && !(values instanceof Uint16Array)) {
    const rounded = target.context.from(values, { dtype: target.dtype });
    target.copyFrom(rounded);
    rounded.dispose();
  } else viewBytes(target).write(bytesOf(values));
}
