// Runs the kernels on a stretch of text, and makes batches of what they give.
import type { BufferOf } from '@warpdock/core';
import { viewAs } from '@warpdock/core/extend';
import {
  CELL_KINDS,
  type CellColumn,
  cellColumnRow,
  checkRows,
  fillNulls,
  NO_ROW,
  parseCells,
  splitCells,
  unquoteTexts,
} from '@warpdock/kernels-decode';
import { NotText, type Unreadable, unreadable } from '../columns/fault.js';
import { ARRAY_COLUMN, isText, shapeOf } from '../columns/type.js';
import type { Request } from '../contents.js';
import type { Allocations } from '../device/allocations.js';
import type { Batch, DeviceColumn } from '../device/column.js';
import { Arena } from '../device/fields.js';
import { NUMBERING_BYTES } from '../device/numbering.js';
import type { Workspace } from '../device/workspace.js';
import { quote } from '../errors.js';
import { missingValue } from '../host/cell.js';
import { MAX_LINE_LENGTH } from '../limits.js';
import { notInEncoding } from '../text/decode.js';
import type { Cells } from './cells.js';
import type { Column } from './column.js';
import { commentRule } from './comments.js';
import type { Plan } from './plan.js';
import { SPACES } from './records.js';

/** A row's start, its flag, and its number if rows are mended. */
const ROW_BYTES = 20;

export interface Split {
  readonly text: BufferOf<'uint8'>;
  readonly ends: BufferOf<'uint32'>;
  readonly starts: BufferOf<'uint32'>;
  readonly totals: BufferOf<'int64'>;
}

export interface Parsed {
  readonly text: BufferOf<'uint8'>;
  readonly target: BufferOf<'uint64'>;
  readonly places: readonly { readonly valuesAt: number; readonly validAt: number }[];
  readonly isSure: BufferOf<'uint32'>;
  readonly areAllSure: boolean;
  /** As `parseCells` gives them. */
  readonly firsts: readonly number[];
}

export class Decoder {
  readonly #separator: number[];
  readonly #keepsLabels: boolean;
  readonly #memory: Allocations;
  /** An upload would wait for the bus, which the next pieces keep busy. So these stay on the device while they are right. */
  readonly #picks: BufferOf<'int32'>;
  #table: { readonly cells: Int32Array; readonly buffer: BufferOf<'int32'> } | undefined;

  constructor(
    private readonly work: Workspace,
    private readonly plan: Plan,
    private readonly cells: Cells,
    private readonly request: Request,
  ) {
    this.#separator = [...Buffer.from(plan.delimiter)];
    this.#memory = work.open();
    this.#picks = this.#memory.upload(plan.columns, 'int32', plan.columns.length);
    // Two columns of one name would share their labels. Such a table is refused later.
    this.#keepsLabels =
      (request.purpose === 'table' || request.purpose === 'chunks') &&
      new Set(cells.columns.map(({ name }) => name)).size === cells.columns.length;
  }

  /** The memory that decoding a row takes, beside its text and the ends of its cells. */
  get rowBytes(): number {
    let total = 0;
    for (const { format } of this.cells.columns)
      total +=
        format.bytes * Math.abs(format.items) + 1 + (format.kind === CELL_KINDS.text ? NUMBERING_BYTES : 0);
    return ROW_BYTES + total * this.#cellsPerColumn;
  }

  split(memory: Allocations, text: BufferOf<'uint8'>, rows: number, cells: number): Split {
    const [ends, starts] = [memory.empty('uint32', cells), memory.empty('uint32', [rows + 1, 3])];
    const out = memory.empty('int64', 6);
    // In a table of one column, an empty line may be a null.
    splitCells(text, ends, starts, {
      separator: this.#separator,
      skipsEmptyLines: this.plan.width > 1,
      out,
      ...memory.on,
    });
    return { text, ends, starts, totals: out };
  }

  /** It parses the rows of `order`, or else checks and parses every row. */
  async parse(memory: Allocations, split: Split, order?: Int32Array): Promise<Parsed> {
    const { text, ends, starts, totals } = split;
    const isSure = order
      ? fillNulls(memory.empty('uint32', order.length), 1, memory.on)
      : this.check(memory, split);
    const count = isSure.length * this.#cellsPerColumn;
    const arena = new Arena();
    const places = this.cells.columns.map(({ format }) => ({
      valuesAt: arena.take(count * format.bytes * Math.abs(format.items)),
      validAt: arena.take(count),
      ...format,
    }));
    const [target, out] = [
      memory.empty('uint64', arena.size / 8),
      memory.empty('uint32', 1 + 2 * places.length),
    ];
    parseCells(text, ends, starts, totals, this.#picks, this.#tableOf(places), target, isSure, {
      separator: this.#separator,
      decimalMark: this.plan.style.markCode,
      order: order && memory.upload(order, 'int32', order.length),
      out,
      ...memory.on,
    });
    const [firstOdd, ...firsts] = await memory.numbers(out);
    return { text, target, places, isSure, areAllSure: firstOdd === NO_ROW, firsts };
  }

  /** The first `rows` of the parsed rows. It changes the text of those rows. */
  async batchOf(memory: Allocations, parsed: Parsed, rows: number): Promise<Batch> {
    if (this.cells.isMatrix) return { rows, columns: [this.#matrixOf(memory, parsed, rows)] };
    const columns = this.cells.columns.map((column, index) =>
      this.#columnOf(memory, parsed, rows, column, index),
    );
    // None may still be using memory when another fails.
    await Promise.allSettled(columns);
    return { rows, columns: await Promise.all(columns) };
  }

  close(): void {
    this.work.close(this.#memory);
  }

  #tableOf(columns: readonly CellColumn[]): BufferOf<'int32'> {
    const rows = columns.map(cellColumnRow);
    const width = rows[0]?.length ?? 0;
    const cells = new Int32Array(rows.length * width);
    for (const [index, row] of rows.entries()) cells.set(row, index * width);
    if (!this.#table?.cells.every((cell, index) => cell === cells[index])) {
      this.#memory.free(this.#table?.buffer);
      this.#table = { cells, buffer: this.#memory.upload(cells, 'int32', [rows.length, width]) };
    }
    return this.#table.buffer;
  }

  get #cellsPerColumn(): number {
    return this.cells.isMatrix ? this.plan.columns.length : 1;
  }

  /** Flags the rows that are plainly rows of the table. */
  check(memory: Allocations, { text, ends, starts, totals }: Split): BufferOf<'uint32'> {
    const { plan, cells } = this;
    // A remark in place of a number is no number, and so is found without a search.
    const areAllNumbers =
      plan.columns.length === plan.width && cells.columns.every(({ kind }) => kind !== 'text');
    return memory.hold(
      checkRows(text, ends, starts, totals, {
        separator: this.#separator,
        decimalMark: plan.style.markCode,
        width: plan.width,
        firstUsed: plan.emptyColumns.length,
        longest: MAX_LINE_LENGTH + 1,
        findsRemarks: plan.delimiter === SPACES && !areAllNumbers,
        ...commentRule(plan, this.request),
        ...memory.on,
      }),
    );
  }

  #matrixOf(memory: Allocations, { target, places, firsts }: Parsed, rows: number): DeviceColumn {
    const [{ dtype }] = this.cells.columns as [Column];
    const [{ valuesAt, validAt }] = places as [Parsed['places'][number]];
    const width = this.plan.columns.length;
    const { missing } = this.request.options;
    const filler = missing === undefined ? undefined : missingValue(dtype, missing);
    const values = viewAs(target, dtype, rows * width, valuesAt);
    if (filler !== undefined && (firsts[0] as number) < rows)
      fillNulls(values, filler, { valid: viewAs(target, 'bool', rows * width, validAt), ...memory.on });
    const type = { dtype, rowShape: width === 1 ? [] : [width], meaning: { kind: 'number' } } as const;
    return { name: ARRAY_COLUMN, rows, type, raw: values.reshape(shapeOf(type, rows)) };
  }

  async #columnOf(
    memory: Allocations,
    { text, target, places, firsts }: Parsed,
    rows: number,
    column: Column,
    index: number,
  ): Promise<DeviceColumn | Unreadable> {
    const { name, type, fault } = column;
    if (fault || !type) return fault ?? { name, rows };
    const { valuesAt, validAt } = places[index] as Parsed['places'][number];
    const valid = (firsts[2 * index] as number) < rows ? viewAs(target, 'bool', rows, validAt) : undefined;
    // Where no labels are kept, nothing looks at a text's values.
    if (!isText(type) || !this.#keepsLabels)
      return { name, rows, type, raw: viewAs(target, type.dtype, shapeOf(type, rows), valuesAt), valid };

    const spans = viewAs(target, 'uint32', [rows, 2], valuesAt);
    if ((firsts[2 * index + 1] as number) < rows) unquoteTexts(text, spans, { out: spans, ...memory.on });
    const numbering = this.work.numberingOf(name);
    try {
      return {
        name,
        rows,
        type: numbering.type,
        raw: await numbering.codesOf(memory, text, spans),
        valid,
        cells: column.cells,
      };
    } catch (error) {
      if (error instanceof NotText)
        throw notInEncoding(this.request.name, `the text in the column ${quote(name)}`);
      column.fault = unreadable(name, error);
      return column.fault;
    }
  }
}
