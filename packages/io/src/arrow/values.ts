// The values of Arrow's flat types. A damaged file may promise more of them than its buffers hold, so each length is checked.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { type Data, type DataType, Type } from 'apache-arrow';
import type { ColumnType } from '../host/column.js';
import { ColumnFault } from '../host/fault.js';
import { type TimeUnit, textOf, toMilliseconds } from '../host/fields.js';
import type { Labels } from '../host/labels.js';
import { bufferOf, bytesOf, numbersOf, type Values, viewAs } from '../host/values.js';

interface Conversion {
  readonly type: ColumnType;
  /** The values of null rows may be anything. */
  toValues(data: Data, valid: Uint8Array | undefined): Values;
}

/** In the order of Arrow's enumerations. */
const FLOATS: readonly DType[] = ['float16', 'float32', 'float64'];
const TIME_UNITS: readonly TimeUnit[] = ['seconds', 'milliseconds', 'microseconds', 'nanoseconds'];
const DATE_UNITS: readonly TimeUnit[] = ['days', 'milliseconds'];

const VIEW_BYTES = 16;
const LONGEST_INLINE_TEXT = 12;

export function conversionOf(arrowType: DataType, createLabels: () => Labels): Conversion {
  const { bitWidth = 64, isSigned, precision, scale, unit } = arrowType as unknown as Record<string, number>;
  const plain = (dtype: DType, toValues = (data: Data) => numbersOf(dtype, storedAs(dtype, data))) => ({
    type: { dtype, rowShape: [] },
    toValues,
  });
  const times = (stored: DType, timeUnit: TimeUnit | undefined, isTime: boolean): Conversion => ({
    type: { dtype: 'int64', rowShape: [], isTime },
    toValues: (data) =>
      toMilliseconds(storedAs(stored, data), timeUnit ?? damaged('a unit of time is unknown')),
  });
  const text = (textsOf: (data: Data) => (row: number) => string): Conversion => {
    const labels = createLabels();
    return {
      type: { dtype: 'int32', rowShape: [], labels },
      toValues(data, valid) {
        const textAt = textsOf(data);
        return new Int32Array(data.length).map((_, row) =>
          valid?.[row] === 0 ? 0 : labels.codeOf(textAt(row)),
        );
      },
    };
  };
  switch (arrowType.typeId) {
    case Type.Bool:
      return plain('bool', (data) => bitsOf(data.values, data.offset, data.length));
    case Type.Int:
      return plain(
        [8, 16, 32, 64].includes(bitWidth)
          ? (`${isSigned ? '' : 'u'}int${bitWidth}` as DType)
          : damaged('an integer has an odd width'),
      );
    case Type.Float:
      return plain(FLOATS[precision as number] ?? damaged('a float has an odd width'));
    case Type.Decimal:
      return plain('float64', (data) => decimalsOf(data, bitWidth / 32, scale as number));
    case Type.Date:
      return times(unit === 0 ? 'int32' : 'int64', DATE_UNITS[unit as number], true);
    case Type.Timestamp:
    case Type.Time:
    case Type.Duration:
      return times(
        bitWidth === 32 ? 'int32' : 'int64',
        TIME_UNITS[unit as number],
        arrowType.typeId === Type.Timestamp,
      );
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Binary:
    case Type.LargeBinary:
      return text(textsByOffsets);
    case Type.Utf8View:
    case Type.BinaryView:
      return text(textsByViews);
    default:
      throw new ColumnFault(
        arrowType.typeId === Type.Map ? 'holds maps' : `has the type ${Type[arrowType.typeId]}`,
      );
  }
}

function damaged(problem: string): never {
  throw new Error(problem);
}

function firstBytes(array: ArrayBufferView, count: number): Uint8Array {
  return array.byteLength >= count
    ? bytesOf(array).subarray(0, count)
    : damaged('a buffer is shorter than its column');
}

function storedAs(dtype: DType, { values, length }: Data, perRow = 1): Values {
  return viewAs(dtype, firstBytes(values, length * perRow * sizeOf(dtype)));
}

export function bitsOf(bitmap: Uint8Array, offset: number, length: number): Uint8Array {
  const bytes = firstBytes(bitmap, Math.ceil((offset + length) / 8));
  const bits = new Uint8Array(length);
  for (let row = 0; row < length; row++)
    bits[row] = ((bytes[(offset + row) >>> 3] as number) >> ((offset + row) & 7)) & 1;
  return bits;
}

/** Where each row's items start, and the last one's end. */
export function offsetsOf({ type, valueOffsets, length }: Data, items: number): Float64Array {
  const size: number | undefined = Reflect.get(type, 'listSize');
  if (size === undefined ? length > 0 && valueOffsets.length <= length : length * size > items)
    damaged('a buffer is shorter than its column');
  const offsets = new Float64Array(length + 1);
  for (let row = 0; length > 0 && row <= length; row++) {
    const offset = size === undefined ? Number(valueOffsets[row]) : row * size;
    offsets[row] =
      offset >= (row > 0 ? (offsets[row - 1] as number) : 0) && offset <= items
        ? offset
        : damaged('an offset is out of order');
  }
  return offsets;
}

function decimalsOf(data: Data, words: number, scale: number): Float64Array {
  if (![1, 2, 4, 8].includes(words)) damaged('a decimal has an odd width');
  const stored = storedAs('uint32', data, words);
  return new Float64Array(data.length).map((_, row) => {
    let digits = 0n;
    for (let word = words - 1; word >= 0; word--)
      digits = (digits << 32n) | BigInt(stored[row * words + word] as number);
    // By way of text, the result is rounded only once.
    return Number(`${BigInt.asIntN(32 * words, digits)}e${-scale}`);
  });
}

function textsByOffsets(data: Data): (row: number) => string {
  const bytes = bufferOf(data.values);
  const offsets = offsetsOf(data, bytes.length);
  return (row) => textOf(bytes, offsets[row], offsets[row + 1]);
}

/** A view is a length, and then either a short text or the buffer and the offset of a longer one. */
function textsByViews({ values, length, variadicBuffers }: Data): (row: number) => string {
  const views = bufferOf(firstBytes(values, length * VIEW_BYTES));
  const buffers = variadicBuffers.map(bufferOf);
  return (row) => {
    const view = row * VIEW_BYTES;
    const count = views.readUInt32LE(view);
    if (count <= LONGEST_INLINE_TEXT) return textOf(views, view + 4, view + 4 + count);
    const [bytes, start] = [buffers[views.readUInt32LE(view + 8)], views.readUInt32LE(view + 12)];
    return bytes && start + count <= bytes.length
      ? textOf(bytes, start, start + count)
      : damaged('a text lies outside its buffer');
  };
}
