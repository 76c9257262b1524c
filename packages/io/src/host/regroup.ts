import { lengthOf } from '@warpdock/core/extend';
import { Scratch } from '../bytes/scratch.js';
import { type ColumnType, type HostColumn, nullColumn, nullValue, withNulls } from './column.js';
import { type Values, valuesIn, valuesType } from './values.js';

/** A batch starts with room for no more values than this, since a long first list says nothing about the lists after it. */
const FIRST_ROOM = 2 ** 23;

/**
 * Copies the parts of a column into batches of `step` rows. A part needn't outlive its turn, and has 16-bit floats as numbers.
 * If `isReused`, each batch is overwritten by the next.
 */
export async function* regroup(
  parts: AsyncIterable<HostColumn>,
  step: number,
  isReused: boolean,
): AsyncGenerator<HostColumn> {
  const batch = new BatchBuilder(step, isReused);
  for await (const part of parts) {
    for (let done = 0; done < part.rows; ) {
      const end = Math.min(part.rows, done + step - batch.rows);
      batch.add(part, done, end);
      done = end;
      if (batch.rows === step) yield batch.take();
    }
  }
  if (batch.rows > 0) yield batch.take();
}

class BatchBuilder {
  rows = 0;
  #name = '';
  #type: ColumnType | undefined;
  #values: Values | undefined;
  #valid: Uint8Array | undefined;
  readonly #forValues: Scratch;
  readonly #forValid: Scratch;

  constructor(
    private readonly step: number,
    isReused: boolean,
  ) {
    this.#forValues = new Scratch(isReused);
    this.#forValid = new Scratch(isReused);
  }

  add({ name, type, values, valid }: HostColumn, begin: number, end: number): void {
    this.#name = name;
    if (type) {
      const width = lengthOf(type.rowShape);
      const room = this.#roomFor(type, this.rows + end - begin);
      room.set(values.subarray(begin * width, end * width) as never, this.rows * width);
    }
    if (valid) {
      this.#valid ??= this.#forValid.bytes(this.step).fill(1);
      this.#valid.set(valid.subarray(begin, end), this.rows);
    }
    this.rows += end - begin;
  }

  take(): HostColumn {
    const [name, rows, type, values, valid] = [this.#name, this.rows, this.#type, this.#values, this.#valid];
    [this.rows, this.#values, this.#valid] = [0, undefined, undefined];
    if (!type || !values) return nullColumn(name, rows);
    const length = rows * lengthOf(type.rowShape);
    return {
      name,
      rows,
      type,
      values: values.subarray(0, length),
      valid: withNulls(valid?.subarray(0, rows)),
    };
  }

  #roomFor(type: ColumnType, rows: number): Values {
    const [old, width] = [this.#values, lengthOf(type.rowShape)];
    if (old && old.length >= rows * width) return old;
    const length = Math.min(this.step * width, Math.max(FIRST_ROOM, 2 * rows * width));
    const values = valuesIn(this.#forValues, valuesType(type.dtype), length);
    if (old) values.set(old as never);
    // Any rows so far have shown no type, so they are null.
    else values.fill(nullValue(type) as never, 0, this.rows * width);
    [this.#type, this.#values] = [type, values];
    return values;
  }
}
