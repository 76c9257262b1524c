import { asTable } from '../collect/as-table.js';
import type { Unreadable } from '../columns/fault.js';
import { Labels } from '../columns/labels.js';
import { isText } from '../columns/type.js';
import type { Request } from '../contents.js';
import type { Batch, TypedColumn } from '../device/column.js';
import { badFile, quote } from '../errors.js';
import type { WriteTableOptions } from '../options.js';
import type { Output } from '../output.js';
import { writeColumns } from '../write/formats.js';
import { readerOf, type SourceColumn } from '../write/source.js';
import { ReadTexts } from '../write/texts.js';
import { fieldsOf, type Plan, PlanOutgrown, partsOf, planOf } from './parts.js';
import type { Pass } from './reading.js';

/** As a table's, but a column that can't be held is an error even if it wasn't picked. */
export function tableBatches({ work, contents, request, reported }: Pass): AsyncGenerator<Batch> {
  async function* whole(): AsyncGenerator<Batch> {
    for await (const batch of contents.batches(work)) {
      const columns = batch.columns.map((column) => checkHeld(request, column));
      yield { ...batch, columns };
    }
  }
  return reported(asTable(work, whole(), request));
}

export function checkHeld<Column extends object>(
  { name: file, options }: Request,
  column: Column | Unreadable,
): Column {
  if (!('reason' in column)) return column;
  const remedy =
    options.columns === undefined ? ' To leave it out, pick the other columns with --columns.' : '';
  throw badFile(
    file,
    `the column ${quote(column.name)} ${column.reason}, so it can't be converted.${remedy}`,
  );
}

/** Without a plan, it trusts the types of the first rows, and throws PlanOutgrown if later ones differ. */
export async function writeAsTable(
  pass: Pass,
  known: Plan | undefined,
  output: Output,
  options: WriteTableOptions,
): Promise<void> {
  const batches = tableBatches(pass);
  try {
    const first = (await batches.next()).value as Batch;
    const plan = known ?? (await planOf(pass, [first]));
    if (plan.columns.length === 0)
      throw known ? badFile(pass.request.name, 'it has no columns to convert.') : new PlanOutgrown();
    async function* all(): AsyncGenerator<Batch> {
      yield first;
      yield* batches;
    }
    async function* parts(): AsyncGenerator<SourceColumn[]> {
      for await (const columns of partsOf(pass, all(), plan)) yield columns.map(sourceColumnOf);
    }
    const table = {
      fields: await fieldsOf(pass, plan),
      parts,
      mayRound: pass.request.options.columns !== undefined,
    };
    await output.write((write) => writeColumns(output.format, table, write, options));
  } finally {
    await batches.return(undefined);
  }
}

function sourceColumnOf({ name, rows, type, raw, valid }: TypedColumn): SourceColumn {
  return {
    name,
    type,
    dtype: type.dtype,
    shape: [rows, ...type.rowShape],
    raw: readerOf(raw),
    valid: valid && readerOf(valid),
    texts: isText(type) ? new ReadTexts(type.labels ?? new Labels()) : undefined,
  };
}
