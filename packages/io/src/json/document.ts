// Finds the data in a JSON text: nested arrays, records, or either of them inside a service's reply.
import { type DType, type Shape, WarpdockError } from '@warpdock/core';
import { DTYPES } from '@warpdock/core/extend';
import { pickColumns } from '../columns/pick.js';
import { finalShape } from '../columns/shape.js';
import { ARRAY_COLUMN } from '../columns/type.js';
import { dtypeOfText, type Request } from '../contents.js';
import { quote } from '../errors.js';
import { checkStatedDtype } from '../options.js';
import { JsonArray } from './array.js';
import { NestedArray } from './nested-array.js';
import { JsonRecords } from './records.js';
import { END, type JsonTokens, type Reader } from './tokens.js';

/** Where `writeArray` and the embedding services put their data. */
const DATA_KEYS = ['data', 'embeddings', 'embedding', 'predictions', 'values', 'float'];

export class JsonDocument {
  /** Undefined until the text has shown which it holds. */
  data: JsonArray | JsonRecords | undefined;
  #dtype: DType | undefined;
  #shape: Shape | undefined;

  constructor(
    private readonly tokens: JsonTokens,
    private readonly request: Request,
  ) {}

  /** Of an array that has been read to its end. */
  get shape(): Shape {
    return finalShape(this.request.name, (this.data as JsonArray).nested.shape, this.#shape);
  }

  *read(): Reader {
    const first = yield;
    if (first === '{') yield* this.#readReply(undefined, 1);
    else yield* this.#readData(undefined, first);
    if (!this.data) {
      const forms = '"data" or "embeddings" in the object';
      throw this.tokens.error(
        `expected ${forms}. For one record, pass --format jsonl. From pandas, write with orient='records'`,
      );
    }
    this.tokens.expect(yield, END);
  }

  /** JSON Lines: each value is a row. */
  *readLines(): Reader {
    let token = yield;
    if (token === '{' || (token === END && this.request.options.columns !== undefined)) {
      const records = this.#beginRecords();
      for (; token !== END; token = yield) yield* records.read(token);
      return;
    }
    const { nested } = this.#beginArray(undefined);
    nested.take('[');
    for (let isFirst = true; token !== END; isFirst = false, token = yield) {
      if (!isFirst) nested.take(',');
      if (token === ']') this.tokens.expect(token, '[');
      yield* nested.read(token, 1);
    }
    nested.take(']');
  }

  #readReply(name: string | undefined, depth: number): Reader {
    this.tokens.checkDepth(depth);
    return this.tokens.members((key, first) => {
      const isData =
        DATA_KEYS.includes(key) && first !== 'null' && (key === 'data' || first === '[' || first === '{');
      if (isData && this.data) throw this.tokens.error(`${quote(key)} is a second set of data`);
      if (isData)
        return first === '{' ? this.#readReply(name ?? key, depth + 1) : this.#readData(name ?? key, first);
      if (key === 'shape') return this.#readShape(first);
      if (key === 'dtype') this.#takeDtype(first);
      return this.tokens.skip(first);
    });
  }

  *#readData(name: string | undefined, first: string): Reader {
    if (first !== '[') return yield* this.#beginArray(name).nested.read(first);
    let token = yield;
    if (token !== '{' && !(token === ']' && this.request.options.columns !== undefined)) {
      const { nested } = this.#beginArray(name);
      nested.take(first);
      return yield* nested.read(token);
    }
    const records = this.#beginRecords();
    if (token === ']') return;
    for (; ; token = yield) {
      yield* records.read(token);
      const separator = yield;
      if (separator === ']') return;
      this.tokens.expect(separator, ',', ']');
    }
  }

  #beginRecords(): JsonRecords {
    this.data = new JsonRecords(this.tokens, this.request);
    return this.data;
  }

  /** An array inside a reply can be picked by its key. */
  #beginArray(key: string | undefined): JsonArray {
    const { request } = this;
    const { columns } = request.options;
    if (columns !== undefined && (!key || key === 'data'))
      throw new WarpdockError(
        'ERR_ARGUMENT',
        `${request.name}: "columns" is for tables, and this is one JSON array.`,
      );
    if (columns !== undefined) pickColumns(request.name, columns, [key as string]);
    const name = key && key !== 'data' ? key : ARRAY_COLUMN;
    this.data = new JsonArray(
      this.tokens,
      request,
      name,
      this.#dtype ?? dtypeOfText(request, true),
      this.#shape,
    );
    return this.data;
  }

  #takeDtype(token: string): void {
    this.tokens.expect(token, ...DTYPES.map((dtype) => `"${dtype}"`));
    this.#dtype = token.slice(1, -1) as DType;
    if (this.request.purpose === 'array')
      checkStatedDtype(this.request.name, this.#dtype, this.request.options);
    if (this.data instanceof JsonArray && this.data.numbers.dtype !== this.#dtype)
      throw this.tokens.error(`put "dtype" before "data", or pass --dtype ${this.#dtype}`);
  }

  *#readShape(first: string): Reader {
    const shape: number[] = [];
    yield* new NestedArray(this.tokens, (text) => {
      if (!/^\d{1,15}$/.test(text)) throw this.tokens.error(`${quote(text)} is not the length of an axis`);
      shape.push(Number(text));
    }).read(first);
    this.#shape = shape;
    const isTooLate = this.data instanceof JsonArray && shape.join() !== this.data.nested.shape.join();
    if (isTooLate && this.request.purpose !== 'array') throw this.tokens.error('put "shape" before "data"');
  }
}
