import { type DType, type Shape, WarpdockError } from '@warpdock/core';
import { DTYPES } from '@warpdock/core/extend';
import { asArray } from '../collect/as-array.js';
import { isReadable } from '../columns/fault.js';
import { finalShape } from '../columns/shape.js';
import { DEFAULT_TYPE, isFloat } from '../columns/type.js';
import type { Contents } from '../contents.js';
import { Allocations } from '../device/allocations.js';
import type { Batch, TypedColumn } from '../device/column.js';
import { firstUnfit, startNumbers } from '../device/convert.js';
import { quote } from '../errors.js';
import { DELIMITERS, type Format } from '../format.js';
import { type ReadOptions, requestedKind } from '../options.js';
import type { Output } from '../output.js';
import { writeArchive, writeValues } from '../write/formats.js';
import { refuseRounding } from '../write/plain.js';
import { type ArrayMaker, type Field, type SourceArray, withChunks } from '../write/source.js';
import { fieldsOf, type Plan, partsOf, planOf } from './parts.js';
import type { Pass, Reading } from './reading.js';
import { checkHeld, tableBatches } from './table.js';

/** An array's header comes before its values, so a source that doesn't state its shape is read once to find it. */
export async function convertArray(reading: Reading, output: Output): Promise<void> {
  const { format } = output;
  let options: ReadOptions = { cast: true };
  let found = await reading.pass('array', options, async (pass) => {
    const { stored } = pass.contents;
    if (!stored) return survey(pass, format);
    await withChunks((arrayOf) =>
      write(
        pass,
        output,
        storedArrayOf(pass, stored, async () => pass.contents, arrayOf),
      ),
    );
    return undefined;
  });
  if (!found) return;
  const rounded = found.mayBeRounded ? await roundedColumn(reading) : undefined;
  if (rounded !== undefined) {
    const exact = await surveyAsIntegers(reading, format);
    if (!exact && rounded !== null) {
      const problem = `float64 would round the integers of ${quote(rounded)}, and no other dtype holds all of the array.`;
      throw new WarpdockError(
        'ERR_RANGE',
        `${reading.name}: ${problem} Pick fewer columns, write a table such as Parquet, or accept it with --dtype float64.`,
      );
    }
    if (exact) [found, options] = [exact, { ...options, dtype: exact.dtype }];
  }
  const { plan, shape } = found;
  await reading.pass('array', options, (pass) => writeAsArray(pass, arrayBatches(pass), plan, shape, output));
}

const write = ({ request }: Pass, output: Output, array: SourceArray): Promise<void> =>
  output.write((sink) => writeValues(output.format, array, sink, { onWarning: request.options.onWarning }));

/** The batches have one column. */
export async function writeAsArray(
  pass: Pass,
  batches: AsyncIterable<Batch>,
  plan: Plan,
  shape: Shape,
  output: Output,
): Promise<void> {
  const [{ type }] = (await fieldsOf(pass, plan)) as [Field];
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const [column] of partsOf(pass, batches, plan))
      yield await (column as TypedColumn).raw.readBytes();
  }
  await withChunks((arrayOf) => write(pass, output, arrayOf(type.dtype, shape, chunks())));
}

/** The arrays may have any shapes. Each is opened only when its turn comes. */
export async function convertArchive(pass: Pass, output: Output): Promise<void> {
  const { contents, request } = pass;
  const { name: file, options } = request;
  const members = (contents.members ?? []).map((member) => checkHeld(request, member));
  const names = new Set(members.map(({ name }) => name));
  const unfit = Object.entries(options.dtypes ?? {}).find(
    ([name, dtype]) => !names.has(name) || !DTYPES.includes(dtype as DType),
  );
  if (unfit) throw new WarpdockError('ERR_ARGUMENT', `--dtype ${unfit.join('=')} fits no array of ${file}.`);
  await withChunks((arrayOf) => {
    const arrays = members.map((member): [string, SourceArray] => {
      const dtype = (requestedKind(options, member.name) as DType | undefined) ?? options.dtype;
      const own = { ...pass, request: { ...request, options: { ...options, dtype, cast: true } } };
      return [member.name, storedArrayOf(own, member, member.contents, arrayOf)];
    });
    return output.write((sink) => writeArchive(output.format, new Map(arrays), sink, undefined));
  });
}

function storedArrayOf(
  pass: Pass,
  stored: { dtype: DType; shape: Shape },
  open: () => Promise<Contents>,
  arrayOf: ArrayMaker,
): SourceArray {
  const { name, options } = pass.request;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const { columns } of arrayBatches({ ...pass, contents: await open() }))
      yield await (columns[0] as TypedColumn).raw.readBytes();
  }
  return arrayOf(options.dtype ?? stored.dtype, finalShape(name, stored.shape, options.shape), chunks());
}

/** `inspect` sees each column as the file has it. */
function arrayBatches(
  pass: Pass,
  inspect?: (memory: Allocations, column: TypedColumn) => Promise<void>,
): AsyncGenerator<Batch> {
  const { work, contents, request } = pass;
  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of contents.batches(work)) {
      using memory = new Allocations(work.context);
      for (const column of batch.columns)
        if (isReadable(column) && column.type) await inspect?.(memory, column);
      yield batch;
    }
  }
  async function* unnamed(): AsyncGenerator<Batch> {
    for await (const batch of asArray(work, { ...contents, batches }, request))
      yield { ...batch, columns: batch.columns.map((column) => ({ ...column, name: '' })) };
  }
  return pass.reported(unnamed());
}

interface Survey {
  readonly plan: Plan;
  readonly shape: Shape;
  /** Whether it is text that was read as float64, and has values so large that not every integer near them is one. */
  readonly mayBeRounded: boolean;
}

async function survey(pass: Pass, target: Format): Promise<Survey> {
  const { contents, request } = pass;
  const { name, options } = request;
  const isText = contents.format.startsWith('json') || contents.format in DELIMITERS;
  let mayBeRounded = false;
  const batches = arrayBatches(pass, async (memory, column) => {
    if (options.dtype !== undefined) return;
    if (options.columns === undefined) await refuseRounding(memory, column, target);
    if (isText && column.type.dtype === 'float64')
      mayBeRounded ||= hasLargeValue((await column.raw.read()) as Float64Array);
  });
  const plan = await planOf(pass, batches);
  const own = contents.shape?.() ?? [plan.rows, ...(plan.columns[0]?.type.rowShape ?? [])];
  return { plan, shape: finalShape(name, own, options.shape), mayBeRounded };
}

function hasLargeValue(values: Float64Array): boolean {
  for (let index = 0; index < values.length; index++)
    if (Math.abs(values[index] as number) >= 2 ** 53) return true;
  return false;
}

const unlessUnreadable = (error: WarpdockError): null => {
  if (!['ERR_FILE', 'ERR_SHAPE', 'ERR_ARGUMENT'].includes(error.code)) throw error;
  return null;
};

/** A column of whole numbers that float64 would round, if there is one. Null if the text is no table, and so doesn't tell. */
function roundedColumn(reading: Reading): Promise<string | undefined | null> {
  const find = async (pass: Pass): Promise<string | undefined> => {
    for await (const { columns } of tableBatches(pass)) {
      using memory = new Allocations(pass.work.context);
      for (const column of columns)
        if (isReadable(column) && column.type && (await isRounded(memory, column))) return column.name;
      pass.work.forgetLabels();
    }
    return undefined;
  };
  return reading.pass('table', { onWarning() {} }, find).catch(unlessUnreadable);
}

async function isRounded(memory: Allocations, column: TypedColumn): Promise<boolean> {
  const { dtype, labels } = column.type;
  // A table has text where the digits fit no dtype, or start with a zero.
  if (labels)
    return labels.texts.some(
      (text) => /^[+-]?\d{16,300}$/.test(text) && BigInt(text) !== BigInt(Number(text)),
    );
  return (
    !isFloat(dtype) && (await firstUnfit(memory, startNumbers(memory, column, DEFAULT_TYPE.dtype, true))) >= 0
  );
}

async function surveyAsIntegers(
  reading: Reading,
  target: Format,
): Promise<(Survey & { dtype: DType }) | undefined> {
  for (const dtype of ['int64', 'uint64'] as const) {
    const found = await reading
      .pass('array', { dtype, cast: true }, (pass) => survey(pass, target))
      .catch(unlessUnreadable);
    if (found) return { ...found, dtype };
  }
  return undefined;
}
