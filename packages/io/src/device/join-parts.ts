// Makes one column of the parts in which it reached the device.
import type { BufferOf, DType } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import { type ColumnType, DEFAULT_TYPE, type HostColumn, nullColumn } from '../host/column.js';
import type { Request } from '../host/contents.js';
import { widen } from '../host/convert.js';
import { fillMissing } from '../host/missing.js';
import { upload } from './upload.js';

type Buffer = BufferOf<DType>;

export interface Part {
  readonly rows: number;
  /** Undefined, like the values, for rows that are all null. */
  readonly type?: ColumnType;
  readonly values?: Buffer;
  readonly valid?: Buffer | undefined;
}

export interface Parts {
  readonly name: string;
  readonly list: readonly Part[];
  readonly options: Request['options'];
}

interface Target {
  readonly type: ColumnType;
  readonly values: Buffer;
  /** Whether the parts of its dtype were uploaded straight into it. */
  readonly hasParts: boolean;
  /** Called only if a row is null. */
  allocateValid(): Buffer;
}

/** `widest` is that of the parts with values. Filling in rows that are all null may widen it further. */
export function joinedType({ name, list, options }: Parts, widest: ColumnType | undefined): ColumnType {
  const type = widest ?? {
    ...DEFAULT_TYPE,
    dtype: options.dtype ?? options.defaultDtype ?? DEFAULT_TYPE.dtype,
  };
  if (list.every((part) => part.values || part.rows === 0)) return type;
  return fillMissing(widen(nullColumn(name, 1), type), options).type;
}

/** Fills the target, and gives the flags of the valid rows if any row is null. */
export async function joinParts({ name, list, options }: Parts, target: Target): Promise<Buffer | undefined> {
  const { type, values } = target;
  const flat = values.reshape(values.length);
  const width = lengthOf(type.rowShape);
  let valid: Buffer | undefined;
  let row = 0;
  for (const part of list) {
    const place = flat.subarray(row * width, (row + part.rows) * width);
    let hostValid: Uint8Array | undefined;
    if (!part.values || part.values.dtype !== type.dtype) {
      const widened = fillMissing(widen(await download(name, part), type), options);
      upload(place, widened.values);
      hostValid = widened.valid;
    } else if (!target.hasParts) place.copyFrom(part.values);
    if (part.valid || hostValid) {
      valid ??= setAllTrue(target.allocateValid());
      const flags = valid.subarray(row, row + part.rows);
      if (part.valid) flags.copyFrom(part.valid);
      else upload(flags, hostValid as Uint8Array);
    }
    row += part.rows;
  }
  return valid;
}

async function download(name: string, { rows, type, values, valid }: Part): Promise<HostColumn> {
  if (!values) return nullColumn(name, rows);
  return { name, rows, type, values: await values.read(), valid: await valid?.readBytes() };
}

function setAllTrue(flags: Buffer): Buffer {
  const ones = new Uint8Array(Math.min(flags.length, 1 << 22)).fill(1);
  for (let row = 0; row < flags.length; row += ones.length)
    upload(flags.subarray(row, row + ones.length), ones.subarray(0, flags.length - row));
  return flags;
}
