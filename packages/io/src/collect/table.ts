import type { InspectOptions } from 'node:util';
import type { BufferOf, Context, DType } from '@warpdock/core';
import { registerOwner } from '@warpdock/core/extend';
import { pace } from '../bytes/pace.js';
import { isReadable } from '../columns/fault.js';
import { DEFAULT_TYPE, numbersType, type RawType } from '../columns/type.js';
import type { Contents, Request } from '../contents.js';
import { Allocations } from '../device/allocations.js';
import type { Batch, TypedColumn } from '../device/column.js';
import { Workspace } from '../device/workspace.js';
import { asTable } from './as-table.js';
import { Collector, usedRowsOf } from './collector.js';
import { ColumnHandle, type TableColumn } from './column.js';
import { fillMissing } from './missing.js';
import { INSPECT, printTable } from './print.js';

/** Columns of one length on a device. Scopes treat it as they treat a buffer. */
export interface Table extends Disposable {
  readonly rows: number;
  readonly columns: Readonly<Record<string, TableColumn>>;
  /** In the table's order. An object puts the names that are whole numbers first. */
  readonly names?: readonly string[];
  dispose(): void;
}

export async function collectTable(
  context: Context,
  contents: Pick<Contents, 'rows' | 'bytes' | 'batchBytes' | 'batches'>,
  request: Request,
): Promise<Table> {
  using builder = new TableBuilder(context, request, contents.rows);
  {
    using work = new Workspace(context, (contents.bytes ?? 0) + (contents.batchBytes ?? 0));
    for await (const batch of asTable(work, contents.batches(work), request)) await builder.add(batch);
  }
  return await builder.finish();
}

function inspectTable(this: Table, depth: number | null, options: InspectOptions): unknown {
  const { rows, columns } = this;
  const shown = Object.entries(columns).flatMap(([name, column]) =>
    column instanceof ColumnHandle ? { ...ColumnHandle.shownOf(column), name } : [],
  );
  // A program may have put columns of its own among them.
  return shown.length === Object.keys(columns).length
    ? printTable(rows, shown, depth, options)
    : { rows, columns };
}

/** It takes over the columns. */
export function tableOf(
  context: Context,
  rows: number,
  columns: readonly (readonly [string, ColumnHandle])[],
): Table {
  const dispose = (): void => parts.dispose();
  const table = { rows, columns: Object.fromEntries(columns), dispose, [Symbol.dispose]: dispose };
  Object.defineProperty(table, 'names', { value: Object.freeze(columns.map(([name]) => name)) });
  Object.defineProperty(table, INSPECT, { value: inspectTable });
  const parts = registerOwner(context, table);
  for (const [, column] of columns) parts.add(column);
  return table;
}

/** The whole column, with `missing` applied. Its buffers are the collector's, and may have spare rows. */
export async function finishColumn(
  collector: Collector,
  type: RawType,
  request: Request,
): Promise<TypedColumn> {
  const whole = await collector.finish(type);
  const used = usedRowsOf(whole);
  const filled = await fillMissing(collector.memory, used, request);
  return {
    ...filled,
    raw: filled.raw === used.raw ? whole.raw : filled.raw,
    valid: filled.valid && whole.valid,
  };
}

/** Dispose of it afterwards, whether it finished or not. */
export class TableBuilder implements Disposable {
  rows = 0;
  readonly collectors = new Map<string, Collector>();
  readonly #leftOut = new Set<string>();

  /** `knownRows` is the number of rows that there will be, at most. */
  constructor(
    private readonly context: Context,
    private readonly request: Request,
    private readonly knownRows: number | undefined,
  ) {}

  async add({ rows, columns, expectedRows }: Batch): Promise<void> {
    for (const column of columns) {
      if (pace.isDue) await pace.pause();
      const { name } = column;
      if (isReadable(column) && !this.#leftOut.has(name)) {
        this.collectorOf(name).add(column, expectedRows);
      } else {
        this.#leftOut.add(name);
        this.collectors.get(name)?.[Symbol.dispose]();
        this.collectors.delete(name);
      }
    }
    this.rows += rows;
  }

  /** It is null in the rows so far that lacked it. */
  collectorOf(name: string): Collector {
    const collector =
      this.collectors.get(name) ??
      new Collector(this.context, name, { file: this.request.name, rows: this.knownRows });
    this.collectors.set(name, collector);
    if (collector.rows < this.rows) collector.add({ name, rows: this.rows - collector.rows });
    return collector;
  }

  /** The type of a column by its rows alone. */
  typeOf(name: string): RawType {
    return this.collectors.get(name)?.type ?? numbersType(this.request.options.dtype ?? DEFAULT_TYPE.dtype);
  }

  /** `types` says which columns the table has, and in which order. They are copied if `context` isn't the builder's. */
  async finish(
    types = new Map([...this.collectors.keys()].map((name) => [name, this.typeOf(name)])),
    context = this.context,
  ): Promise<Table> {
    const finished: [Allocations, TypedColumn][] = [];
    using copies = new Allocations(context);
    const copyOf = <D extends DType>(buffer: BufferOf<D>): BufferOf<D> => {
      const copy = copies.empty(buffer.dtype, buffer.shape);
      copy.copyFrom(buffer);
      return copy;
    };
    // One column at a time, so that only one is ever on the device twice.
    for (const [name, type] of types) {
      if (pace.isDue) await pace.pause();
      const collector = this.collectorOf(name);
      const column = await finishColumn(collector, type, this.request);
      const { raw, valid } = usedRowsOf(column);
      finished.push(
        context === this.context
          ? [collector.memory, column]
          : [copies, { ...column, raw: copyOf(raw), valid: valid && copyOf(valid) }],
      );
    }
    const columns = finished.map(([memory, column]) => {
      const { raw, valid } = usedRowsOf(column);
      const own = {
        raw: memory.handOut(column.raw, raw),
        valid: column.valid && valid && memory.handOut(column.valid, valid),
      };
      return [column.name, new ColumnHandle({ ...column, ...own })] as const;
    });
    return tableOf(context, this.rows, columns);
  }

  [Symbol.dispose](): void {
    for (const collector of this.collectors.values()) collector[Symbol.dispose]();
  }
}
