/** Why one column can't be held, while the others may be. The message follows the column's name: "holds maps". */
export class ColumnFault extends Error {}

export class NotText extends ColumnFault {
  constructor() {
    super('holds bytes that are not text');
  }
}

/** A column that can't be held. It is an error if it was asked for, and is otherwise left out. */
export interface Unreadable {
  readonly name: string;
  readonly reason: string;
}

export const isReadable = <Column extends object>(column: Column | Unreadable): column is Column =>
  !('reason' in column);

export function unreadable(name: string, error: unknown): Unreadable {
  if (error instanceof ColumnFault) return { name, reason: error.message };
  throw error;
}

export function raggedRow(row: number, length: number, width: number): ColumnFault {
  return new ColumnFault(
    `has lists of different lengths: row ${row} has ${length} items, and those before it have ${width}`,
  );
}
