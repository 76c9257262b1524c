// From a reader's batches, whose types may change, to parts that all have the same columns and types.
import { fillNulls } from '@warpdock/kernels-decode';
import { usedRowsOf } from '../collect/collector.js';
import { fillMissing } from '../collect/missing.js';
import { TableBuilder } from '../collect/table.js';
import { commonType } from '../columns/common-type.js';
import { isReadable } from '../columns/fault.js';
import { checkColumnCount } from '../columns/pick.js';
import {
  DEFAULT_TYPE,
  describeType,
  isFloat,
  numbersType,
  type RawType,
  rowBytesOf,
  tickOf,
} from '../columns/type.js';
import { Allocations } from '../device/allocations.js';
import { type Batch, type DeviceColumn, nullsOf, type TypedColumn } from '../device/column.js';
import { asNumbers, asType, type Place, typedNulls } from '../device/convert.js';
import { badFile, quote } from '../errors.js';
import type { Field } from '../write/source.js';
import type { Pass } from './reading.js';

export interface PlannedColumn extends Field {
  /** Whether it has nulls that `missing` replaces. */
  readonly isFilled: boolean;
  /** Whether it has only nulls, which show no type. */
  readonly isUnknown: boolean;
}

export interface Plan {
  readonly columns: readonly PlannedColumn[];
  readonly rows: number;
  /** Whether it was made from all the rows. */
  readonly isSure: boolean;
}

/** The rows don't fit the plan, which was made from too few of them. */
export class PlanOutgrown extends Error {}

const PART = { rows: 2 ** 20, bytes: 2 ** 24 };

const columnsOf = ({ columns }: Batch): DeviceColumn[] => columns.filter(isReadable);

/** Finds the columns, and types that hold them: from all the batches, or as a guess from the first. */
export async function planOf(
  { work, request }: Pass,
  batches: AsyncIterable<Batch> | [Batch],
): Promise<Plan> {
  const { name: file, options } = request;
  const found = new Map<string, { type?: RawType; present: number }>();
  const isSure = !Array.isArray(batches);
  let rows = 0;
  for await (const batch of batches) {
    using memory = new Allocations(work.context);
    for (const column of columnsOf(batch)) {
      const entry = found.get(column.name) ?? { present: 0 };
      found.set(column.name, entry);
      if (column.type)
        entry.type = await widened(memory, entry.type ?? column.type, column, { file, rowsBefore: rows });
      if (options.missing !== undefined) entry.present += column.rows - (await nullsOf(memory, column)).count;
    }
    checkColumnCount(file, found.size);
    rows += batch.rows;
    if (isSure) work.forgetLabels();
  }
  const unknown = numbersType(options.dtype ?? DEFAULT_TYPE.dtype);
  const columns = [...found].map(([name, { type, present }]) => ({
    name,
    type: { ...(type ?? unknown), labels: undefined },
    isUnknown: !type,
    isFilled: options.missing !== undefined && present < rows,
  }));
  return { columns, rows, isSure };
}

async function widened(
  memory: Allocations,
  type: RawType,
  column: TypedColumn,
  place: Place,
): Promise<RawType> {
  const common = commonType(type, column.type);
  if (!common) {
    const change = `${describeType(type)} in the first ${place.rowsBefore} rows, and ${describeType(column.type)} later`;
    const subject = column.name ? `the column ${quote(column.name)} is` : 'its rows are';
    throw badFile(place.file, `${subject} ${change}. Give it a dtype, as --dtype NAME=DTYPE does.`);
  }
  if ((tickOf(column.type.meaning) ?? 0) <= (tickOf(common.meaning) ?? 0)) return common;
  // A time may lie beyond the range of the finer unit, as the year 9999 does for nanoseconds. The coarser one may hold all.
  return asType(memory, column, common, place).then(
    () => common,
    (error) => (error.code === 'ERR_FILE' ? column.type : Promise.reject(error)),
  );
}

/** The types that the parts will have. */
export async function fieldsOf({ work, request }: Pass, { columns }: Plan): Promise<Field[]> {
  using memory = new Allocations(work.context);
  const fields: Field[] = [];
  for (const { name, type, isFilled } of columns)
    fields.push({
      name,
      type: isFilled
        ? (await fillMissing(memory, typedNulls(memory, { name, rows: 1 }, type), request)).type
        : type,
    });
  return fields;
}

/** Small batches are joined. Each part has labels of its own, so that they take no more memory as the rows go on. */
export async function* partsOf(
  pass: Pass,
  batches: AsyncIterable<Batch>,
  plan: Plan,
): AsyncGenerator<TypedColumn[]> {
  const { work, request } = pass;
  const planned = new Map(plan.columns.map((column) => [column.name, column]));
  const rowBytes = plan.columns.reduce((total, { type }) => total + rowBytesOf(type), 0);
  let builder = new TableBuilder(work.context, request, undefined);
  let rowsBefore = 0;
  async function* flush(): AsyncGenerator<TypedColumn[]> {
    const columns: TypedColumn[] = [];
    for (const column of plan.columns) columns.push(await finished(builder, column, pass, rowsBefore));
    yield columns;
    rowsBefore += builder.rows;
    builder[Symbol.dispose]();
    builder = new TableBuilder(work.context, request, undefined);
  }
  try {
    for await (const batch of batches) {
      using memory = new Allocations(work.context);
      const columns: DeviceColumn[] = [];
      const place = { file: request.name, rowsBefore: rowsBefore + builder.rows };
      for (const column of columnsOf(batch))
        columns.push(await fitted(memory, column, plan, planned.get(column.name), place));
      const labelsOf = ({ name }: DeviceColumn) => builder.collectors.get(name)?.type?.labels;
      if (
        columns.some(
          (column) => column.type && (labelsOf(column) ?? column.type.labels) !== column.type.labels,
        )
      )
        yield* flush();
      await builder.add({ rows: batch.rows, columns });
      const texts = columns.flatMap((column) => labelsOf(column)?.parts ?? []);
      const bytes = texts.reduce((total, part) => total + part.bytes.length, builder.rows * rowBytes);
      if (builder.rows < PART.rows && bytes < PART.bytes) continue;
      yield* flush();
      work.forgetLabels();
    }
    if (builder.rows > 0 || rowsBefore === 0) yield* flush();
  } finally {
    builder[Symbol.dispose]();
  }
}

async function fitted(
  memory: Allocations,
  column: DeviceColumn,
  plan: Plan,
  planned: PlannedColumn | undefined,
  place: Place,
): Promise<DeviceColumn> {
  if (!planned) throw new PlanOutgrown();
  const { type, isUnknown } = planned;
  if (!plan.isSure && column.type && (isUnknown || commonType(type, column.type) !== type))
    throw new PlanOutgrown();
  if (!column.type || column.type.labels) return column;
  // Integers among fractions must stay what they are.
  if (isFloat(type.dtype) && !isFloat(column.type.dtype))
    return asNumbers(memory, column, type.dtype, place, true);
  return asType(memory, column, type, place);
}

async function finished(
  builder: TableBuilder,
  { name, type, isFilled }: PlannedColumn,
  { request }: Pass,
  rowsBefore: number,
): Promise<TypedColumn> {
  const collector = builder.collectorOf(name);
  const column = usedRowsOf(await collector.finish(collector.type ?? type));
  if (!isFilled) return column;
  // Filling may change the type, so it is done even where these rows have no null.
  const valid = column.valid ?? fillNulls(collector.memory.empty('bool', column.rows), true);
  return fillMissing(collector.memory, { ...column, valid }, request, rowsBefore);
}
