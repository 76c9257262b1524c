// A column's type may change from batch to batch, and from file to file.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { isFloat, isStoredAlike, isTime, numbersType, type RawType, tickOf } from './type.js';

/** A type that holds the values of both, if there is one. It is `a` itself wherever that will do. */
export function commonType(a: RawType, b: RawType): RawType | undefined {
  const [first, second] = [a.meaning, b.meaning];
  if (a.rowShape.join() !== b.rowShape.join()) return undefined;
  if (first.kind === 'decimal' && second.kind === 'decimal')
    return isStoredAlike(a, b) ? (second.precision > first.precision ? b : a) : undefined;
  // In text, a zone may first show in a later row.
  if (first.kind === 'timestamp' && second.kind === 'timestamp' && !first.zone && second.zone)
    return commonType({ ...a, meaning: { ...first, zone: second.zone } }, b);
  if (isStoredAlike(a, b)) return a;
  if (first.kind === 'number' && second.kind === 'number') {
    const dtype = commonDtype(a.dtype, b.dtype);
    return dtype === a.dtype ? a : numbersType(dtype, a.rowShape);
  }
  if (first.kind === second.kind) return (tickOf(second) as number) < (tickOf(first) as number) ? b : a;
  if (isTime(first) && isTime(second)) return first.kind === 'timestamp' ? a : b;
  return undefined;
}

/** Nothing holds both uint64 and a signed integer. They get uint64, in which a negative value is an error. */
function commonDtype(a: DType, b: DType): DType {
  if (isFloat(a) || isFloat(b))
    return isFloat(a) && isFloat(b) && Math.max(sizeOf(a), sizeOf(b)) < 8 ? 'float32' : 'float64';
  if (a === 'bool' || b === 'bool') return a === 'bool' ? b : a;
  if (a.startsWith('u') === b.startsWith('u')) return sizeOf(b) > sizeOf(a) ? b : a;
  const [unsigned, signed] = a.startsWith('u') ? [a, b] : [b, a];
  return unsigned === 'uint64'
    ? unsigned
    : (`int${8 * Math.max(2 * sizeOf(unsigned), sizeOf(signed))}` as DType);
}
