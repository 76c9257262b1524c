// The last step of a batch, which depends on the batches before it.
import type { BufferOf } from '@warpdock/core';
import { viewAs } from '@warpdock/core/extend';
import { STORED, takeRows } from '@warpdock/kernels-decode';
import { ColumnFault, type Unreadable, unreadable } from '../columns/fault.js';
import { type RawType, shapeOf } from '../columns/type.js';
import type { Allocations } from '../device/allocations.js';
import { type Batch, type DeviceColumn, sliceColumn, type TypedColumn } from '../device/column.js';
import { firstUnfit, unscale } from '../device/convert.js';
import { rangeColumn } from '../device/fields.js';
import { ListRows } from '../device/lists.js';
import type { Workspace } from '../device/workspace.js';
import type { Field } from './file.js';
import type { Part, PartColumn } from './parts.js';
import type { Leaf } from './schema.js';

export class ColumnMaker {
  readonly #lists = new Map<string, ListRows>();
  readonly #faults = new Map<string, Unreadable>();
  /** The columns of INT96 that have had a time which nanoseconds can't hold. */
  readonly #inMicroseconds = new Set<string>();

  constructor(private readonly work: Workspace) {}

  async batchOf({ memory, selection, rows, origins, columns }: Part): Promise<Batch> {
    let leaves = 0;
    const made = new Map<Field, Promise<DeviceColumn | Unreadable> | DeviceColumn | Unreadable>();
    for (const field of selection.fields) {
      const column = 'page' in field ? columns[leaves++] : undefined;
      // A column may be picked twice, and its texts can't be numbered twice at once.
      if (made.has(field)) continue;
      if (column) made.set(field, this.#faults.get(field.name) ?? this.#columnOf(memory, column, rows));
      else made.set(field, 'step' in field ? rangeColumn(memory, field, origins) : (field as Unreadable));
    }
    await Promise.allSettled(made.values());
    return {
      rows,
      columns: await Promise.all(selection.fields.map((field) => made.get(field) as Promise<DeviceColumn>)),
      origins: origins.map(({ group, rows }) => ({ file: group.file.name, rows })),
    };
  }

  /** It shows the columns' types where there are no rows. */
  emptyBatch(memory: Allocations, fields: readonly Field[]): Batch {
    const columns = fields.map((field): DeviceColumn | Unreadable => {
      if ('reason' in field) return field;
      const type = 'page' in field ? this.#typeOfEmpty(field) : field.type;
      return { name: field.name, rows: 0, type, raw: memory.empty(type.dtype, shapeOf(type, 0)) };
    });
    return { rows: 0, columns, origins: [] };
  }

  #typeOfEmpty({ name, type, page, isList }: Leaf): RawType {
    if (page.stored === STORED.text) return this.work.numberingOf(name).type;
    return {
      ...type,
      rowShape: isList ? [0] : [],
      words: page.stored === STORED.int96 ? undefined : type.words,
    };
  }

  async #columnOf(
    memory: Allocations,
    { entries, skipped, lists }: PartColumn,
    rows: number,
  ): Promise<DeviceColumn | Unreadable> {
    const { leaf, count, values, flags, texts, hasNulls } = entries;
    const { name, type } = leaf;
    try {
      const valid = flags && !lists ? viewAs(flags, 'bool', count) : undefined;
      let column = sliceColumn<TypedColumn>(
        { name, rows: count, type, raw: values, valid },
        skipped,
        lists ? count : skipped + rows,
      );
      if (leaf.page.stored === STORED.int96) column = await this.#narrowTimes(memory, column);
      if (texts) {
        const [numbering, raw] = [this.work.numberingOf(name), column.raw as BufferOf<'int32'>];
        takeRows(await numbering.codesOf(memory, texts.bytes, texts.spans, leaf.spell), raw, {
          fill: -1,
          out: raw,
          ...memory.on,
        });
        column = { ...column, type: numbering.type };
      }
      if (!lists) return column;
      const [spans, itemFlags] = [lists.subarray(0, rows), hasNulls ? flags?.subarray(skipped) : undefined];
      if (leaf.keepsLists) return { ...column, lists: { spans, flags: itemFlags } };
      if (!this.#lists.has(name)) this.#lists.set(name, new ListRows());
      return await (this.#lists.get(name) as ListRows).toColumn(memory, column, spans, itemFlags);
    } catch (error) {
      return this.#faults.set(name, unreadable(name, error)).get(name) as Unreadable;
    }
  }

  /** Spark writes microseconds in this type, with years such as 9999 that are beyond an int64 of nanoseconds. */
  async #narrowTimes(memory: Allocations, column: TypedColumn): Promise<TypedColumn> {
    const { name, type } = column;
    const unit = this.#inMicroseconds.has(name) ? 'us' : 'ns';
    const conversion = unscale(memory, column, unit === 'us' ? 3 : 0, 'int64');
    if ((await firstUnfit(memory, conversion)) < 0)
      return {
        ...column,
        raw: conversion.values,
        type: { ...type, words: undefined, meaning: { ...type.meaning, kind: 'timestamp', unit } },
      };
    if (unit === 'us') throw new ColumnFault('has times that no one unit can hold in 64 bits');
    this.#inMicroseconds.add(name);
    return this.#narrowTimes(memory, column);
  }
}
