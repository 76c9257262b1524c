import {
  type BufferOf,
  type Context,
  type DeviceBuffer,
  type DType,
  type Shape,
  WarpdockError,
} from '@warpdock/core';
import { describeShape, lengthOf } from '@warpdock/core/extend';
import type { ColumnType, HostColumn, TypedColumn } from '../host/column.js';
import type { Request } from '../host/contents.js';
import { describeType, widerType } from '../host/convert.js';
import { fillMissing } from '../host/missing.js';
import { finalShape } from '../host/shape.js';
import { Allocations } from './allocations.js';
import { joinedType, joinParts, type Part } from './join-parts.js';
import { upload } from './upload.js';

type Buffer = BufferOf<DType>;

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
  readonly #allocations: Allocations;

  constructor(
    context: Context,
    private readonly request: Request,
    private readonly name: string,
    private readonly expectedRows: number | undefined,
  ) {
    this.#allocations = new Allocations(context);
    this.#whole = request.options.into;
  }

  add(column: HostColumn): void {
    const { rows } = column;
    this.#parts.push(
      column.type
        ? this.#uploadPart(fillMissing({ ...column, type: column.type }, this.request.options))
        : { rows },
    );
    this.rows += rows;
  }

  /** `ownShape` replaces the shape that the rows make. */
  async finish(ownShape?: Shape): Promise<Collected> {
    const { name: file, options } = this.request;
    const parts = { name: this.name, list: this.#parts, options };
    const type = joinedType(parts, this.#type);
    const shape = finalShape(file, ownShape ?? [this.rows, ...type.rowShape], options.shape);
    const whole = this.#whole?.dtype === type.dtype ? this.#whole : undefined;
    const values = whole ?? this.#allocations.empty(type.dtype, shape);
    const valid = await joinParts(parts, {
      type,
      values,
      hasParts: whole !== undefined,
      allocateValid: () => this.#allocations.empty('bool', [this.rows]),
    });
    for (const buffer of [values, valid]) if (buffer) this.#allocations.handOut(buffer);
    return { type, values: values as DeviceBuffer, valid: valid as BufferOf<'bool'> | undefined };
  }

  dispose(): void {
    this.#allocations.dispose();
  }

  #uploadPart({ rows, type, values, valid }: TypedColumn): Part {
    const { name: file, options } = this.request;
    if (this.#type && this.#type.rowShape.join() !== type.rowShape.join()) {
      const change = `${describeType(this.#type)} to ${describeType(type)}`;
      throw new WarpdockError('ERR_FILE', `${file}: after row ${this.rows}, its rows change from ${change}.`);
    }
    if (!this.#type && this.expectedRows !== undefined) {
      this.#whole ??= this.#allocations.empty(
        type.dtype,
        finalShape(file, [this.expectedRows, ...type.rowShape], options.shape),
      );
    }
    this.#type = widerType(this.#type, type);
    const target =
      this.#placeInWhole(type, values.length) ?? this.#allocations.empty(type.dtype, [values.length]);
    upload(target, values);
    const flags = valid && this.#allocations.empty('bool', [rows]);
    if (flags) upload(flags, valid);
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
}
