// The columns of a Parquet file, and how each one's values are stored.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { type PageType, STORED } from '@warpdock/kernels-decode';
import type { SchemaElement, SchemaTree } from 'hyparquet';
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js';
import { ColumnFault, type Unreadable, unreadable } from '../columns/fault.js';
import type { PackedTexts } from '../columns/labels.js';
import { type ColumnType, NUMBER, type RawType, TEXT_TYPE, type TimeUnit } from '../columns/type.js';
import { fillerOf } from '../device/fields.js';

export interface Leaf {
  readonly name: string;
  /** Its place among each row group's column chunks. */
  readonly index: number;
  /** Parquet's number for its physical type. */
  readonly physical: number;
  /** Whether that type is an integer or a float. */
  readonly isNumber: boolean;
  /** Of a single value, also in a list. */
  readonly type: RawType;
  readonly page: PageType;
  readonly isList: boolean;
  /** For records, whose lists stay as they are, and so may hold text or differ in length. */
  readonly keepsLists: boolean;
  /** For bytes that stand for text without being text. */
  readonly spell?: ((stored: PackedTexts) => PackedTexts) | undefined;
}

/** What Arrow's schema says of a column, by its name, where the writer has kept that beside Parquet's own. */
export type ArrowTypes = ReadonlyMap<string, ColumnType>;

/** In the order of Parquet's numbers, each with its dtype and its bytes. */
const PHYSICAL: readonly (readonly [string, DType?, number?])[] = [
  ['BOOLEAN', 'bool', 1],
  ['INT32', 'int32', 4],
  ['INT64', 'int64', 8],
  ['INT96', undefined, 12],
  ['FLOAT', 'float32', 4],
  ['DOUBLE', 'float64', 8],
  ['BYTE_ARRAY'],
  ['FIXED_LEN_BYTE_ARRAY'],
];
const UNITS: Partial<Record<string, TimeUnit>> = { MILLIS: 'ms', MICROS: 'us', NANOS: 'ns' };
const TEXT_ANNOTATIONS = ['', 'STRING', 'UTF8', 'ENUM', 'JSON'];
const UUID_BYTES = 16;

/** The members of a struct are columns with names such as "outer.inner". */
export function fieldsOf(
  root: SchemaTree,
  arrowTypes: ArrowTypes,
  keepsLists = false,
): (Leaf | Unreadable)[] {
  let leaves = 0;
  const visit = (path: SchemaTree[]): (Leaf | Unreadable)[] => {
    const node = path.at(-1) as SchemaTree;
    const name = node.path.join('.');
    const isRepeated = node.element.repetition_type === 'REPEATED';
    if (node.children.length > 0 && !isRepeated && !annotationOf(node.element))
      return node.children.flatMap((child) => visit([...path, child]));
    const index = leaves;
    leaves += countLeaves(node);
    try {
      return [leafOf(name, index, path, arrowTypes.get(name), keepsLists)];
    } catch (error) {
      return [unreadable(name, error)];
    }
  };
  return root.children.flatMap((child) => visit([root, child]));
}

function countLeaves({ children }: SchemaTree): number {
  return children.reduce((count, child) => count + countLeaves(child), 0) || 1;
}

function annotationOf({ logical_type: logical, converted_type: converted }: SchemaElement): string {
  return logical?.type ?? converted ?? '';
}

function leafOf(
  name: string,
  index: number,
  start: SchemaTree[],
  arrowType: ColumnType | undefined,
  keepsLists: boolean,
): Leaf {
  const path = [...start];
  let node = path.at(-1) as SchemaTree;
  const annotation = annotationOf(node.element);
  if (node.children.length > 0 && annotation && annotation !== 'LIST')
    throw new ColumnFault(annotation.startsWith('MAP') ? 'holds maps' : `has the type ${annotation}`);
  while (node.children.length === 1) {
    node = node.children[0] as SchemaTree;
    path.push(node);
  }
  const repeated = path.flatMap(({ element }, depth) =>
    depth > 0 && element.repetition_type === 'REPEATED' ? [depth] : [],
  );
  if (node.children.length > 0 || repeated.length > 1)
    throw new ColumnFault(`holds lists of ${repeated.length > 1 ? 'lists' : 'records'}`);
  const { element } = node;
  const physical = PHYSICAL.findIndex(([type]) => type === (element.type ?? 'BYTE_ARRAY'));
  const [, dtype, storedWidth = element.type === 'FIXED_LEN_BYTE_ARRAY' ? (element.type_length ?? 0) : 0] =
    PHYSICAL[physical] ?? [];
  const { type, stored, spell } = storageOf(element, dtype, storedWidth, arrowType);
  const [list] = repeated;
  if (list && stored === STORED.text && !keepsLists) throw new ColumnFault('holds lists of text');
  const page = {
    stored,
    storedWidth,
    width: sizeOf(type.dtype) * (type.words ?? 1),
    filler: fillerOf(type),
    maxDefinition: getMaxDefinitionLevel(path),
    itemDefinition: list ? getMaxDefinitionLevel(path.slice(0, list + 1)) : 0,
  };
  return {
    name,
    index,
    physical,
    isNumber: dtype !== undefined,
    type,
    page,
    isList: list !== undefined,
    keepsLists,
    spell,
  };
}

function storageOf(
  element: SchemaElement,
  dtype: DType | undefined,
  storedWidth: number,
  arrowType: ColumnType | undefined,
): Pick<Leaf, 'type' | 'spell'> & { stored: number } {
  const { type: physical, logical_type: logical, converted_type: converted = '' } = element;
  const annotation = annotationOf(element);
  const isInteger = dtype === 'int32' || dtype === 'int64';
  const plain = (own: DType, meaning = NUMBER, more: Partial<RawType> = {}) => ({
    type: { dtype: own, rowShape: [], meaning, ...more },
    stored: own === 'bool' ? STORED.bits : STORED.littleEndian,
  });

  if (annotation === 'DECIMAL' && (isInteger || physical?.endsWith('BYTE_ARRAY'))) {
    const { precision = 0, scale = 0 } = logical?.type === 'DECIMAL' ? logical : element;
    if (!(precision >= 1 && precision <= 76 && Math.abs(scale) <= 76))
      throw new ColumnFault(`holds decimals of ${precision} digits, with the scale ${scale}`);
    const words = precision > 38 ? 4 : precision > 18 ? 2 : undefined;
    return {
      ...plain('int64', { kind: 'decimal', precision, scale }, { words }),
      stored: isInteger ? STORED.narrowInteger : STORED.bigEndian,
    };
  }
  if (annotation === 'FLOAT16' && storedWidth === 2) return plain('float16');
  if (physical === 'INT96')
    return {
      ...plain('int64', { kind: 'timestamp', unit: 'ns', zone: zoneOf(arrowType) }, { words: 2 }),
      stored: STORED.int96,
    };
  if (annotation === 'DATE' && dtype === 'int32') return plain(dtype, { kind: 'date' });
  const unit =
    annotation.startsWith('TIME') &&
    UNITS[logical && 'unit' in logical ? logical.unit : annotation.replace(/.*_/, '')];
  if (unit && isInteger && !annotation.startsWith('TIMESTAMP')) return plain(dtype, { kind: 'time', unit });
  if (unit && dtype === 'int64') {
    const isUtc = logical?.type !== 'TIMESTAMP' || logical.isAdjustedToUTC;
    return plain(
      dtype,
      isUtc ? { kind: 'timestamp', unit, zone: zoneOf(arrowType) ?? 'UTC' } : { kind: 'timestamp', unit },
    );
  }
  if (dtype === 'int64' && arrowType?.kind === 'duration')
    return plain(dtype, arrowType, { keepsUnit: true });
  const integer =
    logical?.type === 'INTEGER'
      ? `${logical.isSigned ? '' : 'u'}int${logical.bitWidth}`
      : converted.toLowerCase().replace('_', '');
  if (isInteger && /^u?int(8|16|32|64)$/.test(integer) && sizeOf(integer as DType) <= storedWidth)
    return plain(integer as DType);
  if (dtype) return plain(dtype);
  if (annotation === 'UUID' && storedWidth === UUID_BYTES)
    return { type: TEXT_TYPE, stored: STORED.text, spell: spellUuids };
  if (physical === 'BYTE_ARRAY' && TEXT_ANNOTATIONS.includes(annotation))
    return { type: TEXT_TYPE, stored: STORED.text };
  throw new ColumnFault(annotation ? `has the type ${annotation}` : 'holds bytes that are not text');
}

const zoneOf = (type: ColumnType | undefined): string | undefined =>
  type?.kind === 'timestamp' ? type.zone : undefined;

/** Where each of the 32 digits stands among the 36 characters. */
const UUID_PLACES = Array.from(
  { length: 2 * UUID_BYTES },
  (_, digit) => digit + [8, 12, 16, 20].filter((dash) => dash <= digit).length,
);
const UUID_LENGTH = 36;

function spellUuids({ bytes, ends }: PackedTexts): PackedTexts {
  const digits = Buffer.from(bytes.toString('hex'), 'latin1');
  const spelt = Buffer.alloc(ends.length * UUID_LENGTH, '-');
  for (let index = 0, digit = 0; index < ends.length; index++)
    for (const place of UUID_PLACES) spelt[index * UUID_LENGTH + place] = digits[digit++] as number;
  return { bytes: spelt, ends: ends.map((_, index) => (index + 1) * UUID_LENGTH) };
}
