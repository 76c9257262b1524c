import { type HostColumn, nullColumn, spread, type TypedColumn } from './column.js';
import { ColumnFault, raggedRow } from './fault.js';
import { isFloat } from './values.js';

/** Makes rows of one width from a column of lists, part after part. */
export class ListRows {
  #rowsBefore = 0;

  /** By default the width is that of the first list. */
  constructor(private width?: number) {}

  /** `items` has the items of the rows that aren't null, and `lengths` says how many belong to each row. */
  toColumn(items: TypedColumn, lengths: Int32Array, valid: Uint8Array | undefined): HostColumn {
    const { name, type: itemType } = items;
    const rows = lengths.length;
    for (let row = 0; row < rows; row++) {
      if (valid?.[row] === 0) continue;
      this.width ??= lengths[row] as number;
      if (lengths[row] !== this.width)
        throw raggedRow(this.#rowsBefore + row + 1, lengths[row] as number, this.width);
    }
    this.#rowsBefore += rows;
    if (items.valid && !isFloat(itemType.dtype))
      throw new ColumnFault(`has a null inside a list of ${itemType.dtype}`);
    if (this.width === undefined) return nullColumn(name, rows);
    const type = { dtype: itemType.dtype, rowShape: [this.width] };
    return { name, rows, type, values: spread(type, items.values, valid), valid };
  }
}
