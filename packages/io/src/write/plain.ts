// A table's columns as arrays of plain numbers, for the formats that hold nothing else. They get each column's `values`.
import { type Context, createContext, WarpdockError } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import { convertValues } from '@warpdock/kernels-decode';
import { inSteps } from '../bytes/pace.js';
import { ByteSource } from '../bytes/source.js';
import {
  describeType,
  isFloat,
  isText,
  numbersType,
  plainDtypeOf,
  rowBytesOf,
  shapeOf,
  tickOf,
} from '../columns/type.js';
import { Allocations } from '../device/allocations.js';
import { nullsOf, type TypedColumn } from '../device/column.js';
import { firstUnfit, startNumbers } from '../device/convert.js';
import { quote } from '../errors.js';
import type { Format } from '../format.js';
import { sizeAt, widthOf } from './retype.js';
import { slicesOf } from './slices.js';
import {
  type ArrayMaker,
  type Field,
  type SourceArray,
  type SourceColumn,
  type SourceTable,
  tableOf,
  withChunks,
} from './source.js';

const SLICE_BYTES = 2 ** 23;
const MILLISECOND = 1e6;
const OTHER_FORMATS = 'write Parquet, Arrow, CSV or JSON Lines';

export async function withPlainArrays(
  format: Format,
  table: SourceTable,
  use: (arrays: ReadonlyMap<string, SourceArray>) => Promise<void>,
): Promise<void> {
  const text = table.fields.find(({ type }) => isText(type));
  if (text) throw cannotHold(format, text.name, 'text');
  using context = createContext({ device: 'cpu' });
  const { fields, whole } = table;
  const useAll = (arrays: readonly SourceArray[]): Promise<void> =>
    use(new Map(fields.map(({ name }, index) => [name, arrays[index] as SourceArray])));
  await withChunks((arrayOf) => {
    if (!whole) return spool(fields, plainSlices(context, format, table), arrayOf, useAll);
    const converted = (column: SourceColumn): SourceArray =>
      arrayOf(dtypeOf(column), column.shape, flatten(plainSlices(context, format, tableOf([column]))));
    return useAll(whole.map((column) => (!column.valid && isPlain(column) ? column : converted(column))));
  });
}

/** Times that a user gives as floats are numbers already. */
const isPlain = ({ type }: Field): boolean => type.meaning.kind === 'number' || isFloat(type.dtype);
const dtypeOf = (field: Field) => (isPlain(field) ? field.type.dtype : plainDtypeOf(field.type));

function cannotHold(format: Format, name: string, what: string): WarpdockError {
  const problem = `The column ${quote(name)} has ${what}, which .${format} can't hold.`;
  return new WarpdockError('ERR_DTYPE', `${problem} Leave it out, or ${OTHER_FORMATS}.`);
}

interface PlainSlice {
  readonly rows: number;
  readonly columns: readonly Uint8Array[];
}

async function* plainSlices(
  context: Context,
  format: Format,
  table: SourceTable,
): AsyncGenerator<PlainSlice> {
  for await (const { rows, columns } of slicesOf(table, { bytes: SLICE_BYTES })) {
    const plain: Uint8Array[] = [];
    for (const field of columns) {
      const { name, values, valid } = field;
      const dtype = dtypeOf(field);
      if (!valid && isPlain(field)) {
        plain.push(values);
        continue;
      }
      using memory = new Allocations(context);
      const type = isPlain(field) ? { ...field.type, meaning: { kind: 'number' } as const } : field.type;
      const raw = memory.upload(values, type.dtype, shapeOf(type, rows));
      const column = { name, rows, type, raw, valid: valid && memory.upload(valid, 'bool', rows) };
      if (!isFloat(dtype) && (await nullsOf(memory, column)).count > 0)
        throw cannotHold(format, name, `nulls among its ${dtype} values`);
      if (!table.mayRound) await refuseRounding(memory, column, format);
      const numbers = isPlain(field)
        ? memory.holdEach(convertValues(raw, { to: dtype, valid: column.valid })).values
        : startNumbers(memory, column, dtype, false).values;
      plain.push(await numbers.readBytes());
    }
    yield { rows, columns: plain };
  }
}

async function* flatten(slices: AsyncIterable<PlainSlice>): AsyncGenerator<Uint8Array> {
  for await (const { columns } of slices) yield* columns;
}

/** These formats have one whole column after another, so rows that come some at a time wait in a temporary file. */
async function spool(
  fields: readonly Field[],
  slices: AsyncIterable<PlainSlice>,
  arrayOf: ArrayMaker,
  use: (arrays: readonly SourceArray[]) => Promise<void>,
): Promise<void> {
  const counts: number[] = [];
  async function* joined(): AsyncGenerator<Uint8Array> {
    for await (const { rows, columns } of slices) {
      counts.push(rows);
      yield* columns;
    }
  }
  const source = ByteSource.ofStream('a temporary file', joined());
  try {
    const file = await source.rest();
    const widths = fields.map((field) => rowBytesOf(numbersType(dtypeOf(field), field.type.rowShape)));
    const [rows, rowBytes] = [sumOf(counts), sumOf(widths)];
    async function* chunksOf(before: number, width: number): AsyncGenerator<Uint8Array> {
      let position = 0;
      for (const count of counts) {
        yield await file.read(position + count * before, count * width);
        position += count * rowBytes;
      }
    }
    let before = 0;
    const arrays = fields.map((field, index) => {
      const width = widths[index] as number;
      before += width;
      return arrayOf(dtypeOf(field), [rows, ...field.type.rowShape], chunksOf(before - width, width));
    });
    await use(arrays);
  } finally {
    await source.close();
  }
}

const sumOf = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);

/** A float64 keeps any decimal of so many digits. */
const SAFE_DIGITS = 15;

/** Refuses times that aren't whole milliseconds, and decimals with more digits than float64 keeps. */
export async function refuseRounding(
  memory: Allocations,
  column: TypedColumn,
  format: Format,
): Promise<void> {
  const { name, type, raw, valid } = column;
  const { meaning } = type;
  const tick = type.keepsUnit ? undefined : tickOf(meaning);
  let isRounded = false;
  if (tick && tick !== MILLISECOND) {
    const [multiply, divide] = [Math.max(1, tick / MILLISECOND), Math.max(1, MILLISECOND / tick)];
    const result = memory.holdEach(convertValues(raw, { to: 'int64', valid, multiply, divide, exact: true }));
    isRounded = (await firstUnfit(memory, { values: result.values, checks: [result.firstUnfit] })) >= 0;
  } else if (meaning.kind === 'decimal' && meaning.precision > SAFE_DIGITS) {
    const [values, flags, items] = [await raw.readBytes(), await valid?.read(), lengthOf(type.rowShape)];
    const check = (begin: number, end: number): void => {
      for (let index = begin; index < end && !isRounded; index++) {
        const digits = flags?.[Math.floor(index / items)] === 0 ? 0n : sizeAt(values, index, widthOf(type));
        const isExactInteger = meaning.scale === 0 && BigInt(Number(digits)) === digits;
        isRounded = !isExactInteger && String(digits).replace(/0+$/, '').length > SAFE_DIGITS;
      }
    };
    await inSteps(values.length / widthOf(type), check, 1024);
  }
  if (!isRounded) return;
  const [kept, dtype] = tick ? ['whole milliseconds', 'int64'] : ['float64', 'float64'];
  const problem = `The column ${quote(name)} is ${describeType(type)}, and .${format} would round its values to ${kept}.`;
  throw new WarpdockError(
    'ERR_DTYPE',
    `${problem} To accept that, give it the dtype ${dtype} with the option dtypes or with --dtype. Or ${OTHER_FORMATS}.`,
  );
}
