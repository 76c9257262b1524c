import type { BufferOf } from '@warpdock/core';
import { measureLists, packLists } from '@warpdock/kernels-decode';
import { ColumnFault, raggedRow } from '../columns/fault.js';
import { isFloat, nullValue, shapeOf } from '../columns/type.js';
import type { Allocations } from './allocations.js';
import type { DeviceColumn, TypedColumn } from './column.js';

/** Makes rows of one width from a column of lists, batch after batch. */
export class ListRows {
  #rowsBefore = 0;

  /** By default the width is that of the first list. */
  constructor(private width?: number) {}

  /** `spans` says which items each row has. An item is null if the lowest bit of its flag is clear. */
  async toColumn(
    memory: Allocations,
    items: TypedColumn,
    spans: BufferOf<'uint32'>,
    flags: BufferOf<'uint8'> | undefined,
  ): Promise<DeviceColumn> {
    const { name } = items;
    const rows = spans.shape[0] as number;
    const lengthAt = async (row: number): Promise<number> =>
      (await spans.subarray(row, row + 1).read(memory.on))[1] as number;
    const [firstList = -1, firstOdd = -1, firstNull = -1, firstGap = -1] = await memory.numbers(
      measureLists(spans, { width: this.width, ...memory.on }),
    );
    if (firstList >= 0) this.width ??= await lengthAt(firstList);
    if (firstOdd >= 0)
      throw raggedRow(this.#rowsBefore + firstOdd + 1, await lengthAt(firstOdd), this.width as number);
    this.#rowsBefore += rows;
    const width = this.width ?? (this.#rowsBefore === 0 ? 0 : undefined);
    if (width === undefined) return { name, rows };

    const type = { ...items.type, rowShape: [width] };
    // A null float is NaN already.
    const itemValid = isFloat(type.dtype) ? undefined : flags;
    if (firstNull < 0 && firstGap < 0 && !itemValid)
      return { name, rows, type, raw: items.raw.subarray(0, rows * width).reshape(shapeOf(type, rows)) };
    const packed = memory.holdEach(
      packLists(items.raw, spans, { width, fill: nullValue(type), itemValid, ...memory.on }),
    );
    if (itemValid && (await memory.numbers(packed.firstNullItem))[0] !== -1)
      throw new ColumnFault(`has a null inside a list of ${type.dtype}`);
    return { name, rows, type, raw: packed.values, valid: firstNull < 0 ? undefined : packed.valid };
  }
}
