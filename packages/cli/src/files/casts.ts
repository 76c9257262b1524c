// The flag --dtype, where it may name a column.
import type { DType } from '@warpdock/core';
import { DTYPES } from '@warpdock/core/extend';
import type { ColumnDType } from '@warpdock/io';
import { InvalidArgumentError } from 'commander';

export interface Casts {
  readonly dtype?: DType;
  readonly dtypes?: Readonly<Record<string, ColumnDType>>;
}

export function parseCast(text: string, earlier: Casts = {}): Casts {
  const split = text.lastIndexOf('=');
  const dtype = text.slice(split + 1) as DType;
  const allowed = split < 0 ? DTYPES : [...DTYPES, 'text', 'time'];
  if (!allowed.includes(dtype)) throw new InvalidArgumentError(`Expected one of ${allowed.join(', ')}.`);
  return split < 0
    ? { ...earlier, dtype }
    : { ...earlier, dtypes: { ...earlier.dtypes, [text.slice(0, split)]: dtype } };
}
