// Some rows of one column, from a reader that parses on the host.
import type { Unreadable } from '../columns/fault.js';
import { ARRAY_COLUMN, type RawType } from '../columns/type.js';
import type { Values } from './values.js';

export interface HostColumn {
  readonly name: string;
  readonly rows: number;
  /** Undefined if every row is null and nothing has shown the type yet. */
  readonly type: RawType | undefined;
  readonly values: Values;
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
