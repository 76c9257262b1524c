// How each type of column is stored in a Parquet file that we write.
import { type DType, WarpdockError } from '@warpdock/core';
import { ConvertedTypes, ParquetTypes } from 'hyparquet/src/constants.js';
import { logicalType } from 'hyparquet-writer/src/metadata.js';
import { describeType, type RawType } from '../columns/type.js';
import { quote } from '../errors.js';
import { timeType, widthOf } from '../write/retype.js';
import type { Field } from '../write/source.js';

/** A struct of Thrift, by the ids that parquet.thrift gives its fields. */
export type Struct = Readonly<Record<`field_${number}`, unknown>>;

export interface StoredField extends Field {
  readonly path: readonly string[];
  /** The schema's element for its values. */
  readonly element: Struct;
}

interface Storage {
  readonly physical: (typeof ParquetTypes)[number];
  /** The older kind of annotation, which some readers still need. */
  readonly converted?: string | undefined;
  readonly logical?: Parameters<typeof logicalType>[0];
}

const [OPTIONAL, REPEATED] = [1, 2];
const UNITS = { s: 'MILLIS', ms: 'MILLIS', us: 'MICROS', ns: 'NANOS' } as const;

export function storedField({ name, type: own }: Field): StoredField {
  const type = storedType(name, own);
  const { physical, converted, logical } = storageOf(type);
  const path = type.rowShape.length > 0 ? [name, 'list', 'element'] : [name];
  const decimal = type.meaning.kind === 'decimal' ? type.meaning : undefined;
  const element = {
    field_1: ParquetTypes.indexOf(physical),
    field_2: physical === 'FIXED_LEN_BYTE_ARRAY' ? widthOf(type) : undefined,
    field_3: OPTIONAL,
    field_4: path.at(-1),
    field_6: converted && ConvertedTypes.indexOf(converted as 'UTF8'),
    field_7: decimal?.scale,
    field_8: decimal?.precision,
    field_10: logicalType(logical),
  };
  return { name, type, path, element };
}

export function elementsOf({ name, path, element }: StoredField): Struct[] {
  if (path.length === 1) return [element];
  const [field_6, field_10] = [ConvertedTypes.indexOf('LIST'), logicalType({ type: 'LIST' })];
  return [
    { field_3: OPTIONAL, field_4: name, field_5: 1, field_6, field_10 },
    { field_3: REPEATED, field_4: 'list', field_5: 1 },
    element,
  ];
}

/** Parquet has no seconds, and no dates but days. */
function storedType(name: string, type: RawType): RawType {
  const { meaning } = type;
  switch (meaning.kind) {
    case 'decimal': {
      const { precision, scale } = meaning;
      if (scale >= 0 && scale <= precision)
        return { ...type, words: precision > 38 ? 4 : precision > 18 ? 2 : 1 };
      const problem = `The column ${quote(name)} is ${describeType(type)}, and a decimal of Parquet has a scale from 0 to its precision.`;
      throw new WarpdockError(
        'ERR_DTYPE',
        `${problem} Write Arrow or text, or give it a dtype such as float64.`,
      );
    }
    case 'date':
      return timeType(type, { kind: 'date' });
    case 'duration':
      return timeType(type, meaning);
    case 'time':
    case 'timestamp':
      return timeType(type, meaning.unit === 's' ? { ...meaning, unit: 'ms' } : meaning);
    default:
      return type;
  }
}

function storageOf(type: RawType): Storage {
  const { dtype, meaning } = type;
  const physical = widthOf(type) > 8 ? 'FIXED_LEN_BYTE_ARRAY' : widthOf(type) === 8 ? 'INT64' : 'INT32';
  switch (meaning.kind) {
    case 'text':
      return { physical: 'BYTE_ARRAY', converted: 'UTF8', logical: { type: 'STRING' } };
    case 'decimal':
      return { physical, converted: 'DECIMAL', logical: { ...meaning, type: 'DECIMAL' } };
    case 'date':
      return { physical, converted: 'DATE', logical: { type: 'DATE' } };
    case 'time':
    case 'timestamp': {
      const [kind, unit] = [meaning.kind === 'time' ? 'TIME' : 'TIMESTAMP', UNITS[meaning.unit]] as const;
      const isAdjustedToUTC = 'zone' in meaning && Boolean(meaning.zone);
      const converted = isAdjustedToUTC && unit !== 'NANOS' ? `${kind}_${unit}` : undefined;
      return { physical, converted, logical: { type: kind, unit, isAdjustedToUTC } };
    }
    default:
      return NUMBERS[dtype] ?? { physical, converted: dtype.toUpperCase().replace('T', 'T_') };
  }
}

/** The other integers have an annotation. Parquet has no bfloat16, and a float32 holds one exactly. */
const NUMBERS: Partial<Record<DType, Storage>> = {
  bool: { physical: 'BOOLEAN' },
  int32: { physical: 'INT32' },
  int64: { physical: 'INT64' },
  float16: { physical: 'FIXED_LEN_BYTE_ARRAY', logical: { type: 'FLOAT16' } },
  bfloat16: { physical: 'FLOAT' },
  float32: { physical: 'FLOAT' },
  float64: { physical: 'DOUBLE' },
};

/** Parquet's own schema has no zones and no durations. Arrow's readers look for those in this note. */
export async function arrowNoteOf(fields: readonly Field[]): Promise<string | undefined> {
  const isNeeded = fields.some(
    ({ type: { meaning } }) =>
      meaning.kind === 'duration' || ('zone' in meaning && (meaning.zone ?? 'UTC') !== 'UTC'),
  );
  return isNeeded
    ? (await import('../arrow/write.js')).schemaForParquet(fields).toString('base64')
    : undefined;
}
