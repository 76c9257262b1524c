// Arrow's types, as plain objects. They have the members that apache-arrow's classes have, so that one reader serves files and
// tables in memory. apache-arrow's own decoding of a schema refuses it whole if it has one type that the library lacks.
import { Date as StoredDate } from 'apache-arrow/fb/date';
import { Decimal } from 'apache-arrow/fb/decimal';
import { Duration } from 'apache-arrow/fb/duration';
import type { Field as StoredField } from 'apache-arrow/fb/field';
import { FixedSizeList } from 'apache-arrow/fb/fixed-size-list';
import { FloatingPoint } from 'apache-arrow/fb/floating-point';
import { Int } from 'apache-arrow/fb/int';
import { Message } from 'apache-arrow/fb/message';
import { Schema as StoredSchema } from 'apache-arrow/fb/schema';
import { Time } from 'apache-arrow/fb/time';
import { Timestamp } from 'apache-arrow/fb/timestamp';
import { Type } from 'apache-arrow/fb/type';
import { Union } from 'apache-arrow/fb/union';
import { ByteBuffer } from 'flatbuffers';
import type { ColumnType, TimeUnit } from '../columns/type.js';
import { MAX_RANK } from '../limits.js';

export { Type };

/** apache-arrow's number for a type that is stored as indices. */
export const DICTIONARY = -1;

export interface ArrowField {
  readonly name: string;
  readonly type: ArrowType;
}

export interface ArrowType {
  readonly typeId: number;
  readonly children?: readonly ArrowField[] | null;
  readonly bitWidth?: number;
  readonly isSigned?: boolean;
  readonly precision?: number;
  readonly scale?: number;
  readonly unit?: number;
  readonly timezone?: string | null;
  readonly listSize?: number;
  readonly mode?: number;
  /** These three are for a dictionary. */
  readonly id?: number;
  readonly indices?: ArrowType;
  readonly dictionary?: ArrowType;
}

export interface Schema {
  readonly fields: readonly ArrowField[];
  /** pandas' own. */
  readonly notes: string | undefined;
}

export const LISTS: readonly number[] = [Type.List, Type.LargeList, Type.FixedSizeList];
const TIME_UNITS: readonly TimeUnit[] = ['s', 'ms', 'us', 'ns'];

/** Stops the decoding of damaged metadata, whose lists may seem to be endless or to contain themselves. */
export class CheckedBytes extends ByteBuffer {
  #lookups = 0;

  override __vector_len(offset: number): number {
    const length = super.__vector_len(offset);
    this.#lookups += length + 1;
    if (length < 0 || this.#lookups > 2 * this.capacity())
      throw new Error('a list in its metadata is too long');
    return length;
  }

  override __string(offset: number, encoding?: number): string | Uint8Array {
    this.__vector_len(offset);
    return super.__string(offset, encoding);
  }
}

export function schemaOf(stored: StoredSchema | null): Schema {
  if (stored?.endianness() !== 0) throw new Error('it has no little-endian schema');
  const notes = Array.from({ length: stored.customMetadataLength() }, (_, index) =>
    stored.customMetadata(index),
  ).find((pair) => pair?.key() === 'pandas');
  return {
    fields: Array.from({ length: stored.fieldsLength() }, (_, index) =>
      fieldOf(stored.fields(index) as StoredField, 0),
    ),
    notes: notes?.value() ?? undefined,
  };
}

function fieldOf(stored: StoredField, depth: number): ArrowField {
  if (depth > 2 * MAX_RANK) throw new Error('its types nest too deeply');
  const children = Array.from({ length: stored.childrenLength() }, (_, index) =>
    fieldOf(stored.children(index) as StoredField, depth + 1),
  );
  const type = { typeId: stored.typeType(), children, ...detailsOf(stored) };
  const encoding = stored.dictionary();
  const name = stored.name() ?? '';
  if (!encoding) return { name, type };
  const index = encoding.indexType();
  const indices = {
    typeId: Type.Int,
    bitWidth: index?.bitWidth() ?? 32,
    isSigned: index?.isSigned() ?? true,
  };
  return { name, type: { typeId: DICTIONARY, id: Number(encoding.id()), indices, dictionary: type } };
}

function detailsOf(field: StoredField): Partial<ArrowType> {
  const read = <T>(Table: new () => T, describe: (table: T) => Partial<ArrowType>) =>
    describe(field.type(new Table()));
  switch (field.typeType()) {
    case Type.Int:
      return read(Int, (type) => ({ bitWidth: type.bitWidth(), isSigned: type.isSigned() }));
    case Type.FloatingPoint:
      return read(FloatingPoint, (type) => ({ precision: type.precision() }));
    case Type.Decimal:
      return read(Decimal, (type) => ({
        bitWidth: type.bitWidth(),
        precision: type.precision(),
        scale: type.scale(),
      }));
    case Type.Date:
      return read(StoredDate, (type) => ({ unit: type.unit() }));
    case Type.Time:
      return read(Time, (type) => ({ unit: type.unit(), bitWidth: type.bitWidth() }));
    case Type.Timestamp:
      return read(Timestamp, (type) => ({ unit: type.unit(), timezone: type.timezone() }));
    case Type.Duration:
      return read(Duration, (type) => ({ unit: type.unit() }));
    case Type.FixedSizeList:
      return read(FixedSizeList, (type) => ({ listSize: type.listSize() }));
    case Type.Union:
      return read(Union, (type) => ({ mode: type.mode() }));
    default:
      return {};
  }
}

/** Undefined for a type that is no time of any kind. */
export function timeMeaningOf({ typeId, unit: number = -1, timezone }: ArrowType): ColumnType | undefined {
  if (typeId === Type.Date) return number === 0 ? { kind: 'date' } : { kind: 'date', unit: 'ms' };
  if (typeId !== Type.Timestamp && typeId !== Type.Time && typeId !== Type.Duration) return undefined;
  const unit = TIME_UNITS[number];
  if (!unit) throw new Error('a unit of time is unknown');
  if (typeId === Type.Timestamp)
    return timezone ? { kind: 'timestamp', unit, zone: timezone } : { kind: 'timestamp', unit };
  return { kind: typeId === Type.Time ? 'time' : 'duration', unit };
}

/** The times in the schema that Arrow's writers keep in a Parquet file, by column. It has their zones, and tells durations from integers. */
export function meaningsInSchema(base64: string | undefined): Map<string, ColumnType> {
  const meanings = new Map<string, ColumnType>();
  const visit = (name: string, type: ArrowType): void => {
    const meaning = timeMeaningOf(type.dictionary ?? type);
    if (meaning) meanings.set(name, meaning);
    for (const child of type.children ?? [])
      visit(type.typeId === Type.Struct_ ? `${name}.${child.name}` : name, child.type);
  };
  try {
    const bytes = Buffer.from(base64 ?? '', 'base64');
    // Since Arrow 0.15, a -1 comes before the message's length.
    const message = Message.getRootAsMessage(
      new CheckedBytes(bytes.subarray(bytes.readInt32LE() === -1 ? 8 : 4)),
    );
    for (const { name, type } of schemaOf(message.header(new StoredSchema())).fields) visit(name, type);
  } catch {
    // It is only a hint, which most files lack. Parquet's own schema is enough to read the values.
  }
  return meanings;
}
