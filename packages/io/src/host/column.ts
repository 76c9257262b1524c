// Some rows of one column, from a reader that parses on the host.
import { lengthOf } from '@warpdock/core/extend';
import type { Unreadable } from '../columns/fault.js';
import { ARRAY_COLUMN, nullValue, type RawType } from '../columns/type.js';
import { isBigInt, type Values, valuesType } from './values.js';

export interface HostColumn {
  readonly name: string;
  readonly rows: number;
  /** Undefined if every row is null and nothing has shown the type yet. */
  readonly type: RawType | undefined;
  readonly values: Values;
  /** For text, whose values are indices into these. They may repeat. */
  readonly texts?: readonly string[] | undefined;
  /** 0 for each row that is null. It is absent if none is. */
  readonly valid?: Uint8Array | undefined;
}

export interface HostBatch {
  readonly rows: number;
  readonly columns: readonly (HostColumn | Unreadable)[];
}

export function batchOfArray(type: RawType, rows: number, values: Values, name = ARRAY_COLUMN): HostBatch {
  return { rows, columns: [{ name, rows, type, values }] };
}

export function nullColumn(name: string, rows: number): HostColumn {
  return { name, rows, type: undefined, values: new Uint8Array(0) };
}

/** Makes room for the null rows among `present`, which holds the other rows' values. */
export function spread(type: RawType, present: Values, valid: Uint8Array | undefined): Values {
  if (!valid) return present;
  const width = lengthOf(type.rowShape);
  const values = new (valuesType(type.dtype))(valid.length * width);
  if (!isBigInt(type.dtype)) values.fill(nullValue(type) as never);
  for (let row = 0, next = 0; row < valid.length; row++)
    if (valid[row])
      for (let at = row * width; at < (row + 1) * width; at++) values[at] = present[next++] as never;
  return values;
}
