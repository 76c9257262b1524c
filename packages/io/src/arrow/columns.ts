// From Arrow's arrays to our columns. They are known by their members, so they may come from any version of apache-arrow.
import { type Data, type DataType, type Field, makeData, type Schema, Type, type Vector } from 'apache-arrow';
import {
  type Batch,
  type ColumnType,
  type HostColumn,
  joinValid,
  nullColumn,
  nullValue,
  sliceColumn,
  type TypedColumn,
  withNulls,
} from '../host/column.js';
import { labelsFor, type Request } from '../host/contents.js';
import { fillNulls } from '../host/convert.js';
import { ColumnFault, type Unreadable, unreadable } from '../host/fault.js';
import { ListRows } from '../host/lists.js';
import { lookUp } from '../host/move.js';
import { joinValues, valuesType } from '../host/values.js';
import { bitsOf, conversionOf, offsetsOf } from './values.js';

export interface ArrowField {
  readonly name: string;
  /** Its place among the table's columns, and then in each struct. */
  readonly path: readonly number[];
  /** Of a single value, also in a list. */
  readonly type?: ColumnType;
  /** The values in a row, if the schema says. */
  readonly width?: number | undefined;
  /** `top` is the table's column that it is part of. Once that has had a fault, it only repeats the fault. */
  read(top: Data): HostColumn | Unreadable;
}

interface Reader {
  readonly type: ColumnType;
  read(data: Data, valid: Uint8Array | undefined): TypedColumn;
}

const LISTS: readonly Type[] = [Type.List, Type.LargeList, Type.FixedSizeList];

/** The members of a struct are columns with names such as "outer.inner". */
export function fieldsOf(
  fields: readonly Field[],
  request: Request,
  prefix = '',
  above: readonly number[] = [],
): ArrowField[] {
  return fields.flatMap(({ name, type }, index) => {
    const path = [...above, index];
    return type.typeId === Type.Struct
      ? fieldsOf(type.children, request, `${prefix}${name}.`, path)
      : fieldOf(prefix + name, path, type, request);
  });
}

/** `columns` are all of a table's columns, of which those that `fields` name have to be loaded. */
export function batchOf(fields: readonly ArrowField[], columns: readonly Data[], rows: number): Batch {
  return { rows, columns: fields.map((field) => columnOf(field, columns, rows)) };
}

export function columnOf(
  field: ArrowField,
  columns: readonly (Data | undefined)[],
  rows: number,
): HostColumn | Unreadable {
  const top = columns[field.path[0] as number];
  if (top?.length !== rows) throw new Error(`the column ${field.name} doesn't have its batch's rows`);
  return field.read(top);
}

/** It shows the columns' types where there are no rows. */
export function emptyBatch(fields: readonly ArrowField[], schema: Schema): Batch {
  const empty = (type: DataType): Data => {
    const children = (type.children ?? []).map((child) => empty(child.type));
    return makeData({ type, length: 0, children, child: children[0] } as never);
  };
  return batchOf(
    fields,
    schema.fields.map(({ type }) => empty(type)),
    0,
  );
}

function fieldOf(name: string, path: readonly number[], arrowType: DataType, request: Request): ArrowField {
  if (arrowType.typeId === Type.Null) return { name, path, read: (top) => nullColumn(name, top.length) };
  const isList = LISTS.includes(arrowType.typeId);
  let fault: Unreadable | undefined;
  let reader: Reader | undefined;
  try {
    const itemType = isList ? arrowType.children[0]?.type : arrowType;
    if (isList && (LISTS.includes(itemType.typeId) || itemType.typeId === Type.Struct))
      throw new ColumnFault(`holds lists of ${itemType.typeId === Type.Struct ? 'records' : 'lists'}`);
    reader = readerOf(name, itemType, request);
    if (isList && reader.type.labels) throw new ColumnFault('holds lists of text');
  } catch (error) {
    fault = unreadable(name, error);
  }
  const listSize: number | undefined = Reflect.get(arrowType, 'listSize');
  const lists = new ListRows(listSize);
  return {
    name,
    path,
    type: reader?.type,
    width: isList ? listSize : 1,
    read(top) {
      if (fault || !reader) return fault as Unreadable;
      let [data, valid] = [top, validOf(top)];
      for (const index of path.slice(1)) {
        data = data.children[index] as Data;
        if (data.length < top.length) throw new Error(`the column ${name} is shorter than its struct`);
        data = data.slice(0, top.length);
        valid = both(valid, validOf(data));
      }
      try {
        return isList ? readLists(data, valid, reader, lists) : reader.read(data, valid);
      } catch (error) {
        fault = unreadable(name, error);
        return fault;
      }
    },
  };
}

function validOf({ nullBitmap, offset, length, nullCount }: Data): Uint8Array | undefined {
  return nullCount > 0 ? withNulls(bitsOf(nullBitmap, offset, length)) : undefined;
}

function both(a: Uint8Array | undefined, b: Uint8Array | undefined): Uint8Array | undefined {
  return a && b ? a.map((isValid, row) => isValid & (b[row] as number)) : (a ?? b);
}

function readerOf(name: string, arrowType: DataType, request: Request): Reader {
  if (arrowType.typeId === Type.Dictionary)
    return dictionaryReader(readerOf(name, Reflect.get(arrowType, 'dictionary'), request), name);
  const { type, toValues } = conversionOf(arrowType, () => labelsFor(request));
  return {
    type,
    read(data, valid) {
      const values = toValues(data, valid);
      // The values may still be the caller's memory.
      return fillNulls(
        { name, rows: data.length, type, values: valid ? values.slice() : values, valid },
        nullValue(type),
      );
    },
  };
}

/** A dictionary may grow or be replaced from batch to batch. Its texts go into the column's one set of labels. */
function dictionaryReader(entries: Reader, name: string): Reader {
  const { type } = entries;
  const converted = new WeakMap<Data, TypedColumn>();
  let last: { of: Vector; values: TypedColumn['values']; valid: Uint8Array | undefined } | undefined;
  const convert = (dictionary: Vector) => {
    const parts = dictionary.data.map((data) => {
      if (!converted.has(data)) converted.set(data, entries.read(data, validOf(data)));
      return converted.get(data) as TypedColumn;
    });
    const values =
      parts.length > 0 ? joinValues(parts.map((part) => part.values)) : new (valuesType(type.dtype))(0);
    return { of: dictionary, values, valid: joinValid(parts) };
  };
  return {
    type,
    read(data, ownValid) {
      if (!data.dictionary || data.values.length < data.length)
        throw new Error(`the column ${name} lacks its dictionary or its indices`);
      if (last?.of !== data.dictionary) last = convert(data.dictionary);
      const indices = data.values.subarray(0, data.length);
      const valid = withNulls(
        both(ownValid, last.valid && (lookUp(last.valid, indices, ownValid) as Uint8Array)),
      );
      return fillNulls(
        { name, rows: data.length, type, values: lookUp(last.values, indices, valid), valid },
        nullValue(type),
      );
    },
  };
}

function readLists(data: Data, valid: Uint8Array | undefined, reader: Reader, lists: ListRows): HostColumn {
  const child = data.children[0] as Data;
  const offsets = offsetsOf(data, child.length);
  const first = offsets[0] as number;
  const used = child.slice(first, (offsets[data.length] as number) - first);
  const items = reader.read(used, validOf(used));
  const lengths = new Int32Array(data.length);
  for (let row = 0; row < lengths.length; row++)
    lengths[row] = (offsets[row + 1] as number) - (offsets[row] as number);
  if (!valid) return lists.toColumn(items, lengths, valid);
  // A null list may have items all the same, which mean nothing.
  const kept = [sliceColumn(items, 0, 0)];
  for (let row = 0; row < data.length; row++)
    if (valid[row])
      kept.push(sliceColumn(items, (offsets[row] as number) - first, (offsets[row + 1] as number) - first));
  const present = {
    ...items,
    values: joinValues(kept.map(({ values }) => values)),
    valid: kept.find((part) => part.valid)?.valid,
  };
  return lists.toColumn(present, lengths, valid);
}
