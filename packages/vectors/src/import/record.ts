// From one of a file's records to one of the store's.
import { WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import type { FileRecord, RecordField, RecordValue } from '@warpdock/io';
import type { ImportOptions } from '../api.js';
import { isPlainObject } from '../input/json.js';
import { isList } from '../input/vectors.js';
import { shortFloat32 } from '../numbers/digits.js';
import { NOT_IDS, type Roles } from './roles.js';

const INNER = 'metadata';

/** Where a record with certain fields has each part. The place of one that it lacks is -1. */
interface Layout {
  readonly fields: readonly RecordField[];
  readonly id: number;
  readonly vector: readonly number[];
  /** Each with the keys that lead to it in the stored metadata. */
  readonly metadata: readonly { place: number; keys: readonly string[]; keepsNull: boolean }[];
}

/** What JSON's numbers can't hold becomes text. */
function jsonOf(value: RecordValue, isFloat32: boolean | undefined): unknown {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number')
    return Number.isFinite(value) ? (isFloat32 ? shortFloat32(value) : value) : String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (isList(value)) return Array.from(value as ArrayLike<RecordValue>, (item) => jsonOf(item, isFloat32));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, jsonOf(item, isFloat32)]));
}

/** A long decimal comes as text. Whatever else is no number is left for the check of the vector to report. */
function elementOf(value: RecordValue): unknown {
  if (typeof value === 'string') return /^-?\d+\.\d{16,}$|^-?[\d.]{17,}$/.test(value) ? Number(value) : value;
  return typeof value === 'bigint' || typeof value === 'boolean' ? Number(value) : value;
}

function missingNumber(missing: unknown): number {
  const text = String(missing).replace(/inf(inity)?$/i, 'Infinity');
  if (/^nan$/i.test(text) || (text.trim() !== '' && !Number.isNaN(Number(text)))) return Number(text);
  throw mismatch('ERR_ARGUMENT', 'import missing', 'a number', describeValue(missing));
}

export class RecordMaker {
  #layout: Layout | undefined;
  readonly #missing: number | undefined;

  constructor(
    readonly file: string,
    readonly roles: Roles,
    readonly options: Pick<ImportOptions, 'idPrefix' | 'missing'>,
  ) {
    this.#missing = options.missing === undefined ? undefined : missingNumber(options.missing);
  }

  /** `row` counts the file's rows from 0. */
  nameOf(row: number): string {
    return `${this.file}: row ${row + 1}`;
  }

  idOf(record: FileRecord, row: number): string {
    const { id: name } = this.roles;
    const id =
      name === undefined ? row : (record.values[this.#layoutOf(record).id] ?? this.#refuseGap(row, name));
    if (typeof id === 'string' || typeof id === 'bigint' || Number.isSafeInteger(id))
      return `${this.options.idPrefix ?? ''}${id}`;
    throw this.#error(row, `has the id ${describeValue(id)}, which is ${NOT_IDS}`);
  }

  vectorOf(record: FileRecord, row: number): unknown {
    const { vector: names, isOneList } = this.roles;
    const values = this.#layoutOf(record).vector.map(
      (place, index) =>
        record.values[place] ??
        (isOneList ? undefined : this.#missing) ??
        this.#refuseGap(row, names[index] as string),
    );
    const list = isOneList ? values[0] : values;
    return Array.isArray(list) && list.some((value) => typeof value !== 'number')
      ? list.map(elementOf)
      : list;
  }

  metadataOf(record: FileRecord, row: number): object {
    // Without a prototype, "__proto__" is a key like any other.
    const metadata = Object.create(null);
    for (const { place, keys, keepsNull } of this.#layoutOf(record).metadata) {
      const { name, isFloat32 } = record.fields[place] as RecordField;
      const value =
        record.values[place] ?? (this.roles.numbers.has(name) ? this.#missing : undefined) ?? null;
      const isEmptyInner = name === INNER && isPlainObject(value);
      if ((value === null && !keepsNull) || isEmptyInner) continue;
      let object = metadata;
      for (let depth = 0; depth < keys.length; depth++) {
        const [key, isLast] = [keys[depth] as string, depth === keys.length - 1];
        if (key in object && (isLast || !isPlainObject(object[key])))
          throw this.#error(row, `has two values for ${describeValue(name)}. Rename one of them.`);
        if (!(key in object)) object[key] = isLast ? jsonOf(value, isFloat32) : Object.create(null);
        object = object[key];
      }
    }
    return metadata;
  }

  #layoutOf({ fields }: FileRecord): Layout {
    if (this.#layout?.fields === fields) return this.#layout;
    const { id, vector, isMetadata } = this.roles;
    const places = new Map(fields.map(({ name }, place) => [name, place]));
    const kept = [...fields.entries()].filter(([, { name }]) => isMetadata(name));
    const outer = new Set(
      kept.filter(([, { name }]) => !name.startsWith(`${INNER}.`)).map(([, { name }]) => name),
    );
    // The members of `metadata` lose that part of their names, unless another column has the rest.
    const keysOf = ({ name, path }: RecordField): readonly string[] => {
      const inner = path.length > 1 ? path.slice(1) : [name.slice(INNER.length + 1)];
      return name.startsWith(`${INNER}.`) && !outer.has(inner[0] as string) ? inner : [name];
    };
    this.#layout = {
      fields,
      id: places.get(id as string) ?? -1,
      vector: vector.map((name) => places.get(name) ?? -1),
      metadata: kept.map(([place, field]) => ({
        place,
        keys: keysOf(field),
        keepsNull: field.path.length > 1 && field.path[0] === INNER,
      })),
    };
    return this.#layout;
  }

  #refuseGap(row: number, name: string): never {
    const remedy = 'Fill it in, or if the whole row of delimited text is empty, pass --empty-rows skip.';
    throw this.#error(row, `has no value for ${describeValue(name)}. ${remedy}`);
  }

  #error(row: number, problem: string): WarpdockError {
    return new WarpdockError('ERR_FILE', `${this.nameOf(row)} ${problem}`);
  }
}
