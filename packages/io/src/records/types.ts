// Rows as JavaScript values, for programs that keep them on the host.

/** Integers beyond 2^53 are bigints. Times are ISO strings. A decimal that has too many digits for a number is a string. */
export type RecordValue =
  | string
  | number
  | bigint
  | boolean
  | null
  | ArrayLike<RecordValue>
  | { readonly [key: string]: RecordValue };

export interface RecordField {
  readonly name: string;
  /** The keys that lead to it in a JSON record. In a table it is only the name. */
  readonly path: readonly string[];
  /** Whether its numbers were float32, whose further digits mean nothing. */
  readonly isFloat32?: boolean;
}

/** Neighbouring records that have the same fields share one array of them. */
export interface FileRecord {
  readonly fields: readonly RecordField[];
  readonly values: readonly RecordValue[];
}

export interface RecordColumn {
  readonly name: string;
  /** 'vectors' are lists of numbers that have one length, and 'lists' are less regular ones. */
  readonly holds: 'text' | 'integers' | 'numbers' | 'vectors' | 'lists' | 'other' | 'nulls';
  /** Why no record has its values, if so. */
  readonly unreadable?: string;
}

export interface RecordBatch {
  readonly rows: number;
  /** What these rows hold. A later batch may have other columns, or other values in them. */
  readonly columns: readonly RecordColumn[];
  recordAt(row: number): FileRecord;
}

/** For a column of delimited text that is read as text: what its first cells hold, and what a cell stands for. */
export interface CellReading {
  readonly holds: RecordColumn['holds'];
  parse(cell: string): RecordValue;
}

/** Names the columns of delimited text that must stay text, and those that must be numbers. */
export type CellRoles = (columns: readonly RecordColumn[]) => {
  readonly text: readonly string[];
  readonly numbers: readonly string[];
};
