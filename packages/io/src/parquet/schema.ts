// The columns of a Parquet file, and how each one's decoded values become ours.
import type { DType } from '@warpdock/core';
import type { DecodedArray, SchemaElement, SchemaTree } from 'hyparquet';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import type { ColumnType } from '../host/column.js';
import { labelsFor, type Request } from '../host/contents.js';
import { ColumnFault, type Unreadable, unreadable } from '../host/fault.js';
import { type TimeUnit, textOf, toMilliseconds } from '../host/fields.js';
import { type Values, valuesType } from '../host/values.js';

export interface Leaf {
  readonly name: string;
  /** Its place among each row group's column chunks. */
  readonly index: number;
  readonly path: SchemaTree[];
  /** Of a single value, also in a list. */
  readonly type: ColumnType;
  readonly isList: boolean;
  toValues(decoded: DecodedArray): Values;
}

const PHYSICAL: Partial<Record<string, DType>> = {
  BOOLEAN: 'bool',
  INT32: 'int32',
  INT64: 'int64',
  FLOAT: 'float32',
  DOUBLE: 'float64',
};
const UNITS: Partial<Record<string, TimeUnit>> = {
  MILLIS: 'milliseconds',
  MICROS: 'microseconds',
  NANOS: 'nanoseconds',
  DATE: 'days',
};

/** The members of a struct are columns with names such as "outer.inner". */
export function fieldsOf(root: SchemaTree, request: Request): (Leaf | Unreadable)[] {
  let leaves = 0;
  const visit = (path: SchemaTree[]): (Leaf | Unreadable)[] => {
    const node = path.at(-1) as SchemaTree;
    const name = node.path.join('.');
    const isRepeated = node.element.repetition_type === 'REPEATED';
    const annotation = annotationOf(node.element);
    if (node.children.length > 0 && !isRepeated && !annotation)
      return node.children.flatMap((child) => visit([...path, child]));
    const index = leaves;
    leaves += countLeaves(node);
    try {
      return [leafOf(name, index, path, request)];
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

function leafOf(name: string, index: number, start: SchemaTree[], request: Request): Leaf {
  const path = [...start];
  let node = path.at(-1) as SchemaTree;
  const annotation = annotationOf(node.element);
  if (node.children.length > 0 && annotation && annotation !== 'LIST')
    throw new ColumnFault(annotation.startsWith('MAP') ? 'holds maps' : `has the type ${annotation}`);
  while (node.children.length === 1) {
    node = node.children[0] as SchemaTree;
    path.push(node);
  }
  const depth = path.slice(1).filter(({ element }) => element.repetition_type === 'REPEATED').length;
  if (node.children.length > 0 || depth > 1)
    throw new ColumnFault(`holds lists of ${depth > 1 ? 'lists' : 'records'}`);
  const { type, toValues } = conversionOf(node.element, request);
  if (depth > 0 && type.labels) throw new ColumnFault('holds lists of text');
  return { name, index, path, type, isList: depth > 0, toValues };
}

function conversionOf(element: SchemaElement, request: Request): Pick<Leaf, 'type' | 'toValues'> {
  const { type: physical = 'BYTE_ARRAY', logical_type: logical, converted_type: converted = '' } = element;
  const annotation = annotationOf(element);
  const byLibrary = (decoded: DecodedArray, changes: Partial<SchemaElement> = {}) =>
    convert(decoded, {
      element: { ...element, ...changes },
      parsers: { ...DEFAULT_PARSERS, timestampFromNanoseconds: (time: bigint) => time },
    } as never);
  const numbers = (dtype: DType, decode = (decoded: DecodedArray) => decoded) => ({
    type: { dtype, rowShape: [] },
    toValues(decoded: DecodedArray): Values {
      const [Type, values] = [valuesType(dtype), decode(decoded)];
      return values instanceof Type ? values : new Type(values as number[]);
    },
  });

  if (annotation === 'DECIMAL') {
    const scale = logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0);
    return numbers('float64', (decoded) => byLibrary(decoded, { converted_type: 'DECIMAL', scale }));
  }
  if (annotation === 'FLOAT16') return numbers('float16', byLibrary);
  if (physical === 'INT96')
    return {
      type: { dtype: 'int64', rowShape: [], isTime: true },
      toValues: (decoded) => toMilliseconds(byLibrary(decoded) as bigint[], 'nanoseconds'),
    };
  const unit =
    /^(TIME|DATE)/.test(annotation) &&
    UNITS[logical && 'unit' in logical ? logical.unit : annotation.replace(/.*_/, '')];
  if (unit) {
    const isTime = /^(TIMESTAMP|DATE)/.test(annotation);
    return {
      type: { dtype: 'int64', rowShape: [], isTime },
      toValues: (decoded) => toMilliseconds(decoded as bigint[], unit),
    };
  }
  if (logical?.type === 'INTEGER' || /^U?INT_/.test(converted)) {
    const name =
      logical?.type === 'INTEGER'
        ? `${logical.isSigned ? '' : 'u'}int${logical.bitWidth}`
        : converted.toLowerCase().replace('_', '');
    if (/^u?int(8|16|32|64)$/.test(name)) return numbers(name as DType);
  }
  if (PHYSICAL[physical]) return numbers(PHYSICAL[physical]);
  if (
    annotation !== 'UUID' &&
    (physical !== 'BYTE_ARRAY' || !['', 'STRING', 'UTF8', 'ENUM', 'JSON'].includes(annotation))
  )
    throw new ColumnFault(annotation ? `has the type ${annotation}` : 'holds bytes that are not text');
  const labels = labelsFor(request);
  const text = annotation === 'UUID' ? DEFAULT_PARSERS.uuidFromBytes : textOf;
  return {
    type: { dtype: 'int32', rowShape: [], labels },
    toValues: (decoded) => Int32Array.from(decoded as Uint8Array[], (bytes) => labels.codeOf(text(bytes))),
  };
}
