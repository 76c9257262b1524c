// Finds the data in a JSON text: nested arrays, records, or either of them inside a service's reply.
import { type DType, type Shape, WarpdockError } from '@warpdock/core';
import { DTYPES } from '@warpdock/core/extend';
import { JSON_TOKENS } from '@warpdock/kernels-decode';
import { pickColumns } from '../columns/pick.js';
import { finalShape } from '../columns/shape.js';
import { ARRAY_COLUMN } from '../columns/type.js';
import { dtypeOfText, type Request } from '../contents.js';
import { badFile, quote } from '../errors.js';
import { MAX_RANK } from '../limits.js';
import { checkStatedDtype } from '../options.js';
import { JsonArray } from './array.js';
import { JsonObjects } from './objects.js';
import { JsonRecords } from './records.js';
import type { JsonTokens } from './tokens.js';

/** Where `writeArray` and the embedding services put their data. */
const DATA_KEYS = ['data', 'embeddings', 'embedding', 'predictions', 'values', 'float'];
const BATCH_BYTES = 4 * 1024 * 1024;

/** It pauses when the data begins, and then whenever there is enough of it for a batch. */
export type Steps = AsyncGenerator<void, void>;

export class JsonDocument {
  /** Undefined until the text has shown which it holds. */
  data: JsonArray | JsonRecords | JsonObjects | undefined;
  #dtype: DType | undefined;
  #shape: Shape | undefined;

  constructor(
    private readonly tokens: JsonTokens,
    private readonly request: Request,
  ) {}

  /** Of an array that has been read to its end. */
  get shape(): Shape {
    return finalShape(this.request.name, (this.data as JsonArray).shape, this.#shape);
  }

  async *read(): Steps {
    const { tokens } = this;
    if (!(await tokens.hasMore())) throw badFile(this.request.name, 'it is empty.');
    yield* tokens.kind === JSON_TOKENS.openObject ? this.#readReply(undefined) : this.#readData(undefined);
    if (!this.data) {
      const forms = '"data" or "embeddings" in the object';
      throw tokens.error(
        `expected ${forms}. For one record, pass --format jsonl. From pandas, write with orient='records'`,
      );
    }
    if (await tokens.hasMore()) throw tokens.error(`expected the end, got ${quote(tokens.source)}`);
  }

  /** JSON Lines: each value is a row. */
  async *readLines(): Steps {
    const { tokens } = this;
    const hasRecords = (await tokens.hasMore()) ? tokens.kind === JSON_TOKENS.openObject : this.#isPicking;
    if (hasRecords) return yield* this.#readRows(this.#beginRecords());
    const array = this.#beginArray(undefined);
    array.open();
    yield* this.#readRows(array);
    array.close();
  }

  get #isPicking(): boolean {
    return this.request.options.columns !== undefined;
  }

  async *#readReply(name: string | undefined): Steps {
    const { tokens } = this;
    for (await tokens.advance(); tokens.kind === JSON_TOKENS.key; await tokens.hasMore()) {
      const key = tokens.text;
      await tokens.advance();
      const first: number = tokens.kind;
      const isNested = first === JSON_TOKENS.openArray || first === JSON_TOKENS.openObject;
      if (DATA_KEYS.includes(key) && first !== JSON_TOKENS.null && (key === 'data' || isNested)) {
        if (this.data) throw tokens.error(`${quote(key)} is a second set of data`);
        yield* first === JSON_TOKENS.openObject ? this.#readReply(name ?? key) : this.#readData(name ?? key);
      } else if (key === 'shape') await this.#readShape();
      else {
        if (key === 'dtype') this.#takeDtype();
        await tokens.skipValue();
      }
    }
    tokens.index++;
  }

  async *#readData(name: string | undefined): Steps {
    const { tokens } = this;
    if (tokens.kind !== JSON_TOKENS.openArray) return yield* this.#readRows(this.#beginArray(name));
    await tokens.advance();
    const first: number = tokens.kind;
    if (first === JSON_TOKENS.openObject || (first === JSON_TOKENS.closeArray && this.#isPicking))
      return yield* this.#readRows(this.#beginRecords());
    const array = this.#beginArray(name);
    array.open();
    yield* this.#readRows(array);
  }

  async *#readRows(data: JsonArray | JsonRecords | JsonObjects): Steps {
    const { tokens } = this;
    yield;
    let start = tokens.piece.offset;
    while (!data.isComplete && (await tokens.hasMore())) {
      const isDue = tokens.piece.offset - start >= BATCH_BYTES;
      data.read(isDue);
      if (!isDue || (!(data instanceof JsonArray) && !data.isBetweenRecords)) continue;
      yield;
      start = tokens.piece.offset;
    }
  }

  #beginRecords(): JsonRecords | JsonObjects {
    const { tokens, request } = this;
    if (!request.options.asRecords) tokens.keepFromHere();
    this.data = request.options.asRecords
      ? new JsonObjects(tokens, request)
      : new JsonRecords(tokens, request);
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

  #takeDtype(): void {
    const { tokens, request, data } = this;
    const dtype = tokens.source as DType;
    if (!DTYPES.includes(dtype))
      throw tokens.error(`expected one of ${DTYPES.join(', ')}, got ${quote(dtype)}`);
    this.#dtype = dtype;
    if (request.purpose === 'array') checkStatedDtype(request.name, dtype, request.options);
    if (data instanceof JsonArray && data.numbers.dtype !== dtype)
      throw tokens.error(`put "dtype" before "data", or pass --dtype ${dtype}`);
  }

  async #readShape(): Promise<void> {
    const { tokens } = this;
    const shape: number[] = [];
    const isList = tokens.kind === JSON_TOKENS.openArray;
    if (isList) await tokens.advance();
    while (tokens.kind !== JSON_TOKENS.closeArray) {
      if (!/^\d{1,15}$/.test(tokens.source))
        throw tokens.error(`${quote(tokens.source)} is not the length of an axis`);
      if (shape.push(Number(tokens.source)) > MAX_RANK)
        throw tokens.error(`a shape has at most ${MAX_RANK} axes`);
      if (!isList) break;
      await tokens.advance();
    }
    this.#shape = shape;
    const isTooLate = this.data instanceof JsonArray && shape.join() !== this.data.shape.join();
    if (isTooLate && this.request.purpose !== 'array') throw tokens.error('put "shape" before "data"');
    tokens.index++;
  }
}
