import { fillNulls } from '@warpdock/kernels-decode';
import { isText, isTime, MILLISECONDS_TYPE, plainDtypeOf } from '../columns/type.js';
import type { Request } from '../contents.js';
import type { Allocations } from '../device/allocations.js';
import type { TypedColumn } from '../device/column.js';
import { asNumbers } from '../device/convert.js';
import { cellParser, missingValue, Refusal } from '../host/cell.js';
import { requestedKind } from '../options.js';

/**
 * Gives null numbers the value of `missing`, in place where it can. Integers that can't hold it become float64, unless their dtype
 * was asked for.
 */
export async function fillMissing(
  memory: Allocations,
  column: TypedColumn,
  { name: file, options }: Request,
  rowsBefore = 0,
): Promise<TypedColumn> {
  const { missing } = options;
  const { name, type, valid } = column;
  if (missing === undefined || !valid || isText(type)) return column;
  const own = plainDtypeOf(type);
  const value = cellParser(own)(String(missing));
  const fits = !(value instanceof Refusal);
  if (isTime(type.meaning) && !fits) return column;
  // Zero is zero in any unit, and it is what such rows hold already.
  if (type.meaning.kind !== 'number' && Number(value) === 0) return { ...column, valid: undefined };

  const isFixed = (requestedKind(options, name) ?? options.dtype) !== undefined;
  const dtype = fits || isFixed ? own : 'float64';
  const numbers = await asNumbers(memory, column, dtype, { file, rowsBefore }, true);
  fillNulls(numbers.raw, missingValue(dtype, missing), { valid, ...memory.on });
  return {
    ...numbers,
    type: isTime(type.meaning) ? { ...MILLISECONDS_TYPE, rowShape: type.rowShape } : numbers.type,
    valid: undefined,
  };
}
