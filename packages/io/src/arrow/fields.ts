// The columns of an Arrow table, and how each one's values are stored.
import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { ColumnFault, type Unreadable, unreadable } from '../columns/fault.js';
import { NUMBER, type RawType, TEXT_TYPE } from '../columns/type.js';
import { type ArrowField, type ArrowType, LISTS, Type, timeMeaningOf } from './schema.js';

/** How the values of an array that has no children are stored. */
export interface Storage {
  readonly kind: 'booleans' | 'copy' | 'widen' | 'signedIndices' | 'unsignedIndices' | 'offsets' | 'views';
  /** The bytes of an element of its second buffer. */
  readonly storedWidth: number;
  readonly type: RawType;
  /** For indices. */
  readonly dictionary?: { readonly id: number; readonly storage: Storage } | undefined;
}

export interface Leaf {
  readonly name: string;
  /** Its place among the table's columns, and then in each struct. */
  readonly path: readonly number[];
  /** Undefined for Arrow's type that has only nulls. */
  readonly storage: Storage | undefined;
  /** Of a single value, also in a list. */
  readonly type: RawType | undefined;
  /** For lists: the length of each if the type fixes it, and otherwise the bytes of an offset. */
  readonly list?: { readonly size: number } | { readonly offsetWidth: number } | undefined;
  /** For records, whose lists stay as they are, and so may hold text or differ in length. */
  readonly keepsLists?: boolean;
}

/** In the order of Arrow's enumeration. */
const FLOATS: readonly DType[] = ['float16', 'float32', 'float64'];

/** The members of a struct are columns with names such as "outer.inner". */
export function fieldsOf(
  fields: readonly ArrowField[],
  keepsLists = false,
  prefix = '',
  above: readonly number[] = [],
): (Leaf | Unreadable)[] {
  return fields.flatMap(({ name, type }, index) => {
    const path = [...above, index];
    if (type.typeId === Type.Struct_)
      return fieldsOf(type.children ?? [], keepsLists, `${prefix}${name}.`, path);
    try {
      return leafOf(prefix + name, path, type, keepsLists);
    } catch (error) {
      return unreadable(prefix + name, error);
    }
  });
}

function leafOf(name: string, path: readonly number[], type: ArrowType, keepsLists: boolean): Leaf {
  if (type.typeId === Type.Null) return { name, path, storage: undefined, type: undefined };
  if (!LISTS.includes(type.typeId)) {
    const storage = storageOf(type);
    return { name, path, storage, type: storage.type };
  }
  const item = type.children?.[0]?.type ?? damaged('a list has no type');
  if (LISTS.includes(item.typeId) || item.typeId === Type.Struct_)
    throw new ColumnFault(`holds lists of ${item.typeId === Type.Struct_ ? 'records' : 'lists'}`);
  const storage = storageOf(item);
  if (storage.type === TEXT_TYPE && !keepsLists) throw new ColumnFault('holds lists of text');
  const { listSize: size = 0 } = type;
  if (size < 0) damaged('a list has a negative size');
  const list =
    type.typeId === Type.FixedSizeList ? { size } : { offsetWidth: type.typeId === Type.List ? 4 : 8 };
  return { name, path, storage, type: storage.type, list, keepsLists };
}

function storageOf(type: ArrowType): Storage {
  const { typeId, bitWidth = 64, precision = -1, scale = 0, id, indices, dictionary } = type;
  const plain = (dtype: DType, meaning = NUMBER): Storage => ({
    kind: 'copy',
    storedWidth: sizeOf(dtype),
    type: { dtype, rowShape: [], meaning },
  });
  if (dictionary && indices) {
    const storage = storageOf(dictionary);
    const kind = indices.isSigned ? 'signedIndices' : 'unsignedIndices';
    return {
      kind,
      storedWidth: sizeOf(integerOf(indices)),
      type: storage.type,
      dictionary: { id: id as number, storage },
    };
  }
  const time = timeMeaningOf(type);
  if (time) return plain((time.kind === 'date' ? !time.unit : bitWidth === 32) ? 'int32' : 'int64', time);
  switch (typeId) {
    case Type.Bool:
      return { ...plain('bool'), kind: 'booleans' };
    case Type.Int:
      return plain(integerOf(type));
    case Type.FloatingPoint:
      return plain(FLOATS[precision] ?? damaged('a float has an odd width'));
    case Type.Decimal: {
      if (![32, 64, 128, 256].includes(bitWidth)) damaged('a decimal has an odd width');
      if (Math.abs(scale) > 76) throw new ColumnFault(`holds decimals with the scale ${scale}`);
      const { type: narrow } = plain('int64', { kind: 'decimal', precision, scale });
      return {
        kind: bitWidth === 32 ? 'widen' : 'copy',
        storedWidth: bitWidth / 8,
        type: { ...narrow, words: bitWidth > 64 ? bitWidth / 64 : undefined },
      };
    }
    case Type.Utf8:
    case Type.Binary:
      return { kind: 'offsets', storedWidth: 4, type: TEXT_TYPE };
    case Type.LargeUtf8:
    case Type.LargeBinary:
      return { kind: 'offsets', storedWidth: 8, type: TEXT_TYPE };
    case Type.Utf8View:
    case Type.BinaryView:
      return { kind: 'views', storedWidth: 16, type: TEXT_TYPE };
    default:
      throw new ColumnFault(typeId === Type.Map ? 'holds maps' : `has the type ${Type[typeId]}`);
  }
}

function integerOf({ bitWidth = 0, isSigned }: ArrowType): DType {
  if (![8, 16, 32, 64].includes(bitWidth)) throw new ColumnFault(`holds integers of ${bitWidth} bits`);
  return `${isSigned ? '' : 'u'}int${bitWidth}` as DType;
}

export function damaged(problem: string): never {
  throw new Error(problem);
}
