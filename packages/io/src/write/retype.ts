// From a column's raw values to those that a format stores, with nothing rounded.
import { sizeOf } from '@warpdock/core/extend';
import { inSteps } from '../bytes/pace.js';
import { type ColumnType, type RawType, tickOf } from '../columns/type.js';
import { bytesOf, integerRange, viewAs } from '../host/values.js';

/** The type in which Arrow and Parquet store a time of this meaning. */
export function timeType({ rowShape }: RawType, meaning: ColumnType): RawType {
  const isNarrow =
    meaning.kind === 'date' ? !meaning.unit : meaning.kind === 'time' && (tickOf(meaning) as number) >= 1e6;
  return { dtype: isNarrow ? 'int32' : 'int64', rowShape, meaning };
}

export const widthOf = ({ dtype, words = 1 }: RawType): number => sizeOf(dtype) * words;

/** `isNull` takes the index of a value. Gives the index of the first that doesn't fit, if one doesn't. */
export async function retype(
  values: Uint8Array,
  from: RawType,
  to: RawType,
  isNull: (index: number) => boolean,
): Promise<Uint8Array | number> {
  if (to.meaning.kind === 'decimal') return resizeDecimals(values, from, to, to.meaning.precision, isNull);
  if (from.dtype === to.dtype && tickOf(from.meaning) === tickOf(to.meaning)) return values;
  return from.dtype === 'bfloat16' ? widenBfloats(values) : rescaleTimes(values, from, to, isNull);
}

async function widenBfloats(values: Uint8Array): Promise<Uint8Array> {
  const halves = viewAs('uint16', values) as Uint16Array;
  const floats = new Uint32Array(halves.length);
  await inSteps(halves.length, (begin, end) => {
    for (let index = begin; index < end; index++) floats[index] = (halves[index] as number) << 16;
  });
  return bytesOf(floats);
}

async function rescaleTimes(
  values: Uint8Array,
  from: RawType,
  to: RawType,
  isNull: (index: number) => boolean,
): Promise<Uint8Array | number> {
  const times = viewAs(from.dtype, values);
  const result = viewAs(to.dtype, new Uint8Array(times.length * sizeOf(to.dtype)));
  const [before, after] = [from, to].map(({ meaning }) => BigInt(tickOf(meaning) as number)) as [
    bigint,
    bigint,
  ];
  const [multiply, divide] = before > after ? [before / after, 1n] : [1n, after / before];
  const [least, most] = integerRange(to.dtype);
  let unfit: number | undefined;
  await inSteps(times.length, (begin, end) => {
    for (let index = begin; index < end && unfit === undefined; index++) {
      if (isNull(index)) continue;
      const time = times[index] as number | bigint;
      const whole = typeof time === 'bigint' || Number.isInteger(time) ? BigInt(time) : undefined;
      const scaled = whole !== undefined && whole % divide === 0n ? (whole / divide) * multiply : undefined;
      if (scaled === undefined || scaled < least || scaled > most) unfit = index;
      else result[index] = to.dtype === 'int64' ? scaled : Number(scaled);
    }
  });
  return unfit ?? bytesOf(result);
}

async function resizeDecimals(
  values: Uint8Array,
  from: RawType,
  to: RawType,
  precision: number,
  isNull: (index: number) => boolean,
): Promise<Uint8Array | number> {
  const parts = viewAs('int32', values) as Int32Array;
  const [before, after] = [widthOf(from) / 4, widthOf(to) / 4];
  const count = parts.length / before;
  const result = before === after ? parts : new Int32Array(count * after);
  // Only a value near the limit needs exact arithmetic.
  const [limit, nearLimit] = [10n ** BigInt(precision), 0.999 * 10 ** precision];
  let unfit: number | undefined;
  await inSteps(count, (begin, end) => {
    for (let index = begin; index < end && unfit === undefined; index++) {
      const first = index * before;
      let rough = parts[first + before - 1] as number;
      for (let part = before - 2; part >= 0; part--)
        rough = rough * 2 ** 32 + ((parts[first + part] as number) >>> 0);
      if (Math.abs(rough) >= nearLimit && !isNull(index) && sizeAt(values, index, 4 * before) >= limit)
        unfit = index;
      for (let part = 0; part < after && before !== after; part++)
        result[index * after + part] = part < before ? (parts[first + part] as number) : rough < 0 ? -1 : 0;
    }
  });
  return unfit ?? bytesOf(result);
}

/** The digits of a decimal of `width` bytes, without its sign. */
export function sizeAt(values: Uint8Array, index: number, width: number): bigint {
  const words = viewAs('uint64', values.subarray(index * width, (index + 1) * width)) as BigUint64Array;
  const digits = BigInt.asIntN(
    8 * width,
    words.reduceRight((high, word) => (high << 64n) | word),
  );
  return digits < 0n ? -digits : digits;
}
