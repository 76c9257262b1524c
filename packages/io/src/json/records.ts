import { JSON_TOKENS } from '@warpdock/kernels-decode';
import type { Request } from '../contents.js';
import { quote } from '../errors.js';
import { Refusal } from '../host/cell.js';
import { MAX_JSON_RECORD_BYTES } from '../limits.js';
import { notInEncoding } from '../text/decode.js';
import { parseTime } from '../text/time.js';
import type { JsonColumn, Kind } from './column.js';
import { JsonColumns, Member } from './columns.js';
import { type JsonTokens, NESTING, type Piece } from './tokens.js';

const {
  string: STRING,
  key: KEY,
  null: NULL,
  true: TRUE,
  false: FALSE,
  word: WORD,
  badString: BAD_STRING,
  openArray: OPEN_ARRAY,
  openObject: OPEN_OBJECT,
  closeArray: CLOSE_ARRAY,
  closeObject: CLOSE_OBJECT,
} = JSON_TOKENS;

/** JSON has no words for these, so they are written as strings. */
const SPECIAL_FLOAT = /^(NaN|-?Infinity)$/;
const NOT_A_TIME = new Refusal('is not a date in the form 2024-12-31', 'wrongType');
const PLURALS: Record<Kind, string> = {
  number: 'numbers',
  bool: 'booleans',
  time: 'times',
  text: 'text',
  list: 'lists',
};

/** Reads objects as the rows of a table. A piece may end anywhere in a record, so the place in it is kept here. */
export class JsonRecords {
  rows = 0;
  /** Whether the array that holds the records has ended. */
  isComplete = false;
  readonly columns: JsonColumns;
  readonly #root = new Member(undefined, '');
  /** The innermost open object, which is undefined between records, and the member whose value is next. */
  #object: Member | undefined = undefined;
  #member = this.#root;
  /** The column whose list is open, and the numbers that it had before. */
  #list: JsonColumn | undefined = undefined;
  #listStart = 0;
  /** The open brackets of a value that isn't read. */
  #skipped = 0;
  /** By the numbers that the keys have in this piece. */
  #piece: Piece | undefined = undefined;
  #keys: string[] = [];
  #keyMembers: Member[] = [];

  constructor(
    private readonly tokens: JsonTokens,
    private readonly request: Request,
  ) {
    this.columns = new JsonColumns(request);
  }

  get isBetweenRecords(): boolean {
    return this.#object === undefined;
  }

  /** Goes through the tokens of the current piece, or up to the end of the array. If `isDue`, it stops after one more record. */
  read(isDue: boolean): void {
    const { tokens } = this;
    const { piece } = tokens;
    const { cells, count } = piece;
    const offset = piece.offset - tokens.keptOffset;
    if (offset > MAX_JSON_RECORD_BYTES)
      throw tokens.error(`a record is longer than ${MAX_JSON_RECORD_BYTES} bytes`);
    if (piece !== this.#piece) [this.#piece, this.#keys, this.#keyMembers] = [piece, [], []];
    for (; tokens.index < count; tokens.index++) {
      const { index } = tokens;
      const kind = (cells[4 * index + 1] as number) & 15;
      const object = this.#object;
      if (this.#skipped > 0) this.#skipped += NESTING[kind] as number;
      else if (kind === KEY) {
        const known = this.#keyMembers[cells[4 * index + 2] as number];
        this.#member =
          known !== undefined && known.parent === object
            ? known
            : this.#findMember(cells[4 * index + 2] as number);
      } else if (this.#list !== undefined) this.#readItems(this.#list, piece, kind);
      else if (kind === OPEN_OBJECT) this.#object = object === undefined ? this.#root : this.#member;
      else if (object === undefined) {
        if (kind !== CLOSE_ARRAY) throw tokens.error(`expected "{", got ${quote(tokens.source)}`);
        this.isComplete = true;
        tokens.index++;
        return;
      } else if (kind !== CLOSE_OBJECT) this.#readValue(piece, kind, offset);
      else {
        this.#object = object.parent;
        if (object.parent !== undefined) continue;
        this.rows++;
        if (!isDue) continue;
        tokens.index++;
        return;
      }
    }
  }

  #findMember(keyNumber: number): Member {
    this.#keys[keyNumber] ??= this.#readKey();
    this.#keyMembers[keyNumber] = (this.#object as Member).memberCalled(
      this.#keys[keyNumber],
      this.columns.noteMember,
    );
    return this.#keyMembers[keyNumber];
  }

  /** An array keeps no names, so they may be in any encoding. */
  #readKey(): string {
    const { tokens } = this;
    const key = tokens.text;
    if (key.includes('\ufffd') && !tokens.isUtf8 && this.request.purpose !== 'array')
      throw notInEncoding(this.request.name, `${tokens.place}: this key`);
    return key;
  }

  #readValue(piece: Piece, token: number, offset: number): void {
    const { tokens, rows } = this;
    const { index } = tokens;
    const member = this.#member;
    if (member.column === undefined) member.column = this.columns.columnCalled(member.name);
    const { column } = member;
    if (column === null || column.fault !== undefined) {
      this.#skipped = NESTING[token] as number;
      return;
    }
    if (column.rows > rows) throw tokens.error(`the record has ${quote(column.name)} twice`);
    const nulls = token === NULL ? rows + 1 : rows;
    if (column.rows < nulls) column.addNullsUpTo(nulls);
    if (token === NULL) return;

    if (column.kind === 'text' && token < BAD_STRING) {
      const { cells } = piece;
      const length =
        token === STRING ? (cells[4 * index + 2] as number) : (cells[4 * index + 1] as number) >>> 4;
      column.addSpan(offset + (cells[4 * index] as number), length);
    } else if (column.kind === 'number' && column.numbers.addTokens(piece, index, index + 1) > index)
      column.rows++;
    else if (column.kind === 'bool' && (token === TRUE || token === FALSE)) {
      column.numbers.add(token === TRUE ? 1 : 0);
      column.rows++;
    } else if (column.kind === 'list' && token === OPEN_ARRAY) {
      this.#list = column;
      this.#listStart = column.numbers.length;
    } else if (column.kind === undefined) {
      column.begin(this.#kindOf(token, column));
      this.#readValue(piece, token, offset);
    } else this.#readCarefully(column, token);
  }

  #readCarefully(column: JsonColumn, token: number): void {
    const kind = this.#kindOf(token, column);
    if (kind !== column.kind) {
      this.#fail(column, `mixes ${PLURALS[column.kind as Kind]} with ${PLURALS[kind]}`);
      this.#skipped = NESTING[token] as number;
      return;
    }
    const { text } = this.tokens;
    // Read as UTF-8, all such halves would become one character, and different texts one label.
    if (kind === 'text')
      this.#fail(column, `has ${quote(text)}, with half of a surrogate pair, which is no character`);
    else this.#check(column, text, kind === 'time' ? addTime(column, text) : column.numbers.addText(text));
    column.rows++;
  }

  /** A dtype that was asked for decides what a single value is, so that numbers can be text, and strings can be numbers. */
  #kindOf(token: number, { kind, wanted }: JsonColumn): Kind {
    if (token === OPEN_ARRAY) return 'list';
    // Among titles, 1776 is one too.
    if (kind === 'text' || kind === 'time') return kind;
    if (token === TRUE || token === FALSE) return 'bool';
    const isString = token === STRING || token === BAD_STRING;
    return wanted || !isString || SPECIAL_FLOAT.test(this.tokens.source) ? 'number' : 'text';
  }

  /** It leaves the tokens at the last one that it has dealt with. */
  #readItems(column: JsonColumn, piece: Piece, token: number): void {
    const { tokens } = this;
    const { numbers } = column;
    const next = numbers.addTokens(piece, tokens.index, piece.count);
    if (next > tokens.index) {
      tokens.index = next - 1;
      return;
    }
    if (token === CLOSE_ARRAY) column.endList(numbers.length - this.#listStart);
    else if (token === NULL) this.#check(column, 'null', numbers.addText('nan'));
    else if (
      token < STRING ||
      token === WORD ||
      (token === STRING && (column.wanted || SPECIAL_FLOAT.test(tokens.source)))
    )
      this.#check(column, tokens.source, numbers.addText(tokens.source));
    else this.#fail(column, 'has a list of something other than numbers');
    if (token === CLOSE_ARRAY || column.fault) this.#list = undefined;
    if (column.fault) this.#skipped = 1 + (NESTING[token] as number);
  }

  /** A word that is no value at all means that the file is damaged. A value that doesn't fit spoils only its column. */
  #check(column: JsonColumn, text: string, refusal: Refusal | undefined): void {
    if (!refusal) return;
    if (refusal.kind === 'wrongType') throw this.tokens.error(`${quote(text)} ${refusal.reason}`);
    this.#fail(column, `has ${quote(text)}, which ${refusal.reason}`);
  }

  #fail(column: JsonColumn, reason: string): void {
    column.fault = { name: column.name, reason: `${reason} (${this.tokens.place})` };
  }
}

function addTime({ numbers }: JsonColumn, text: string): Refusal | undefined {
  const time = parseTime(text);
  if (time === undefined) return NOT_A_TIME;
  numbers.add(BigInt(time));
  return undefined;
}
