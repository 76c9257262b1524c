// Reads JSON records as JavaScript values. The members of inner objects become fields, and a list stays whole.
import { JSON_TOKENS } from '@warpdock/kernels-decode';
import { pickColumns, unknownNames } from '../columns/pick.js';
import type { ColumnDType } from '../columns/type.js';
import type { Request } from '../contents.js';
import type { Batch } from '../device/column.js';
import { quote } from '../errors.js';
import { cellParser, looksLikeNumber, Refusal } from '../host/cell.js';
import { MAX_JSON_RECORD_BYTES } from '../limits.js';
import { requestedKind } from '../options.js';
import { exactInteger, numberOrText } from '../records/numbers.js';
import type { FileRecord, RecordField, RecordValue } from '../records/types.js';
import { notInEncoding } from '../text/decode.js';
import { parseTime } from '../text/time.js';
import type { JsonTokens } from './tokens.js';

const { integer: INTEGER, float: FLOAT, string: STRING, badString: BAD_STRING } = JSON_TOKENS;

/** A key at one place in the records. */
interface Place {
  readonly field: RecordField;
  readonly wanted: ColumnDType | undefined;
  members?: Map<string, Place>;
}

/** A list, or an object inside one. `key` is that of the member whose value is next. */
interface Open {
  readonly value: RecordValue[] | Record<string, RecordValue>;
  key: string;
}

const newRoot = (): Place => ({ field: { name: '', path: [] }, wanted: undefined });

export class JsonObjects {
  /** Whether the array that holds the records has ended. */
  isComplete = false;
  #records: FileRecord[] = [];
  /** It is made anew for each batch, so that keys which occur only once don't add up. */
  #root = newRoot();
  /** Of the record that is being read. A piece may end anywhere in it. */
  #fields: RecordField[] = [];
  #values: RecordValue[] = [];
  #start = 0;
  /** Its open objects, each with the number of fields before it, and then its open lists. */
  readonly #objects: { readonly place: Place; readonly before: number }[] = [];
  readonly #open: Open[] = [];
  #member = this.#root;
  /** Numbers and ranges in `columns` count the names of the first batch. */
  #picked: Set<string> | undefined;
  readonly #seen = new Set<string>();

  constructor(
    private readonly tokens: JsonTokens,
    private readonly request: Request,
  ) {}

  get isBetweenRecords(): boolean {
    return this.#objects.length === 0;
  }

  /** Goes through the tokens of the current piece, or up to the end of the array. If `isDue`, it stops after one more record. */
  read(isDue: boolean): void {
    const { tokens } = this;
    if (!this.isBetweenRecords && tokens.piece.offset - this.#start > MAX_JSON_RECORD_BYTES)
      throw tokens.error(`a record is longer than ${MAX_JSON_RECORD_BYTES} bytes`);
    for (let isDone = false; !isDone && tokens.index < tokens.piece.count; tokens.index++) {
      const { kind } = tokens;
      const open = this.#open[this.#open.length - 1];
      if (open) this.#readInside(open, kind);
      else if (!this.isBetweenRecords) isDone = this.#readMember(kind) && isDue;
      else if (kind === JSON_TOKENS.closeArray) isDone = this.isComplete = true;
      else if (kind !== JSON_TOKENS.openObject)
        throw tokens.error(`expected "{", got ${quote(tokens.source)}`);
      else {
        this.#objects.push({ place: this.#root, before: 0 });
        this.#start = tokens.piece.offset;
      }
    }
  }

  /** The records since the last call. Its columns only give their names. */
  take(isLast: boolean): Batch {
    const all = this.#records;
    [this.#records, this.#root] = [[], newRoot()];
    const names = new Set<string>();
    for (const fields of new Set(all.map(({ fields }) => fields)))
      for (const { name } of fields) names.add(name);
    const picked = this.#pick(names, isLast);
    const isPicked = ({ name }: RecordField): boolean => picked?.has(name) === true;
    const narrow = ({ fields, values }: FileRecord): FileRecord => ({
      fields: fields.filter(isPicked),
      values: values.filter((_, place) => isPicked(fields[place] as RecordField)),
    });
    const rows = all.length;
    return {
      rows,
      columns: [...(picked ?? names)].map((name) => ({ name, rows })),
      records: picked ? all.map(narrow) : all,
    };
  }

  #pick(names: ReadonlySet<string>, isLast: boolean): Set<string> | undefined {
    const { name: file, options } = this.request;
    if (options.columns === undefined) return undefined;
    if (!this.#picked) {
      const known = [...names, ...unknownNames(file, options.columns, [...names])];
      this.#picked = new Set(pickColumns(file, options.columns, known).map((at) => known[at] as string));
      for (const name of names) this.#seen.add(name);
    }
    for (const name of this.#picked) if (names.has(name)) this.#seen.add(name);
    // This refuses a name that no record turned out to have.
    if (isLast && this.#seen.size > 0) pickColumns(file, options.columns, [...this.#seen]);
    return this.#picked;
  }

  /** Tells whether the record has ended. */
  #readMember(kind: number): boolean {
    const { place, before } = this.#objects.at(-1) as { place: Place; before: number };
    if (kind === JSON_TOKENS.key) this.#member = this.#placeIn(place, this.#text());
    else if (kind === JSON_TOKENS.openObject)
      this.#objects.push({ place: this.#member, before: this.#fields.length });
    else if (kind !== JSON_TOKENS.closeObject) this.#add(this.#member, this.#valueOf(kind));
    else {
      this.#objects.pop();
      if (this.isBetweenRecords) this.#endRecord();
      else if (this.#fields.length === before) this.#add(place, {});
    }
    return this.isBetweenRecords;
  }

  #readInside(open: Open, kind: number): void {
    const { value } = open;
    if (kind === JSON_TOKENS.closeArray || kind === JSON_TOKENS.closeObject) this.#open.pop();
    else if (Array.isArray(value)) value.push(this.#valueOf(kind));
    else if (kind === JSON_TOKENS.key) open.key = this.#text();
    else if (open.key in value) throw this.tokens.error(`an object has ${quote(open.key)} twice`);
    else value[open.key] = this.#valueOf(kind);
  }

  #add({ field }: Place, value: RecordValue): void {
    this.#fields.push(field);
    this.#values.push(value);
  }

  #endRecord(): void {
    const [fields, last] = [this.#fields, this.#records.at(-1)?.fields];
    const isAlike = last?.length === fields.length && last.every((field, place) => field === fields[place]);
    if (!isAlike && new Set(fields).size < fields.length) {
      const twice = fields.find((field, place) => fields.indexOf(field) < place) as RecordField;
      throw this.tokens.error(`the record has ${quote(twice.name)} twice`);
    }
    this.#records.push({ fields: isAlike ? last : fields, values: this.#values });
    [this.#fields, this.#values] = [[], []];
  }

  #placeIn(parent: Place, key: string): Place {
    parent.members ??= new Map();
    let place = parent.members.get(key);
    if (!place) {
      const path = [...parent.field.path, key];
      const name = path.join('.');
      place = { field: { name, path }, wanted: requestedKind(this.request.options, name) };
      parent.members.set(key, place);
    }
    return place;
  }

  /** A list or an object is empty at first, and is filled as its tokens come. */
  #valueOf(kind: number): RecordValue {
    const { tokens } = this;
    if (kind === JSON_TOKENS.openArray || kind === JSON_TOKENS.openObject) {
      // Without a prototype, "__proto__" is a key like any other.
      const value = kind === JSON_TOKENS.openArray ? [] : Object.create(null);
      this.#open.push({ value, key: '' });
      return value;
    }
    if (kind === JSON_TOKENS.null) return null;
    const { wanted } = this.#member;
    if (wanted) return this.#converted(wanted);
    const { index, piece } = tokens;
    if (kind === FLOAT) return piece.floats[2 * index + 1] as number;
    if (kind === INTEGER) {
      const value =
        ((piece.cells[4 * index + 3] as number) | 0) * 2 ** 32 + (piece.cells[4 * index + 2] as number);
      if (Number.isSafeInteger(value)) return value;
    }
    if (kind === STRING || kind === BAD_STRING) return this.#text();
    if (kind === JSON_TOKENS.true || kind === JSON_TOKENS.false) return kind === JSON_TOKENS.true;
    const { source } = tokens;
    if (!looksLikeNumber(source)) throw tokens.error(`${quote(source)} is not a number`);
    return numberOrText(source);
  }

  #converted(wanted: ColumnDType): RecordValue {
    const text = this.#text();
    if (wanted === 'text') return text;
    if (wanted === 'time') {
      const time = parseTime(text);
      if (time === undefined) throw this.tokens.error(`${quote(text)} is not a date in the form 2024-12-31`);
      return new Date(time).toISOString();
    }
    const value = cellParser(wanted)(text);
    if (value instanceof Refusal) throw this.tokens.error(`${quote(text)} ${value.reason}`);
    return typeof value === 'bigint' ? exactInteger(value) : wanted === 'bool' ? value === 1 : value;
  }

  #text(): string {
    const { tokens } = this;
    const { text } = tokens;
    if (text.includes('\ufffd') && !tokens.isUtf8)
      throw notInEncoding(this.request.name, `${tokens.place}: this text`);
    return text;
  }
}
