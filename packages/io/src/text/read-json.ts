import type { Context, DeviceBuffer, DType, Shape } from '@warpdock/core';
import { DTYPES } from '@warpdock/core/extend';
import { quote } from '../errors.js';
import type { ReadArrayOptions } from '../options.js';
import { checkStatedDtype, finalShape } from '../result.js';
import { Refusal } from './cell.js';
import { NestedArray } from './json-array.js';
import { JsonTokens } from './json-tokens.js';
import { ValueSink } from './values.js';

/** Each `yield` receives the next token. */
type Reader<T> = Generator<void, T, string>;

const END = '';

/** A number, nested arrays, or the object `{ dtype, shape, data }` that `writeArray` writes. */
export async function readJson(
  context: Context,
  name: string,
  text: AsyncIterable<string>,
  options: ReadArrayOptions,
): Promise<DeviceBuffer> {
  const document = new JsonDocument(context, name, options);
  const reader = document.read();
  try {
    reader.next();
    await document.tokens.forEach(text, (token) => reader.next(token));
    return reader.next(END).value as DeviceBuffer;
  } finally {
    document.sink?.dispose();
  }
}

class JsonDocument {
  readonly tokens: JsonTokens;
  sink: ValueSink | undefined;
  #statedDtype: DType | undefined;

  constructor(
    private readonly context: Context,
    private readonly name: string,
    private readonly options: ReadArrayOptions,
  ) {
    this.tokens = new JsonTokens(name);
  }

  *read(): Reader<DeviceBuffer> {
    const first = yield;
    const shape = first === '{' ? yield* this.#readObject() : yield* this.#readData(first);
    this.#expect(yield, END);
    return (this.sink as ValueSink).finish(finalShape(this.name, shape, this.options));
  }

  *#readObject(): Reader<Shape> {
    let statedShape: number[] | undefined;
    let dataShape: Shape | undefined;
    let separator: string;
    do {
      const key = yield;
      this.#expect(key, ...(dataShape ? [] : ['"data"']), '"dtype"', '"shape"');
      this.#expect(yield, ':');
      const first = yield;
      if (key === '"data"') dataShape = yield* this.#readData(first);
      else if (key === '"dtype"') this.#takeDtype(first);
      else statedShape = yield* this.#readShape(first);
      separator = yield;
      this.#expect(separator, ',', '}');
    } while (separator === ',');
    if (!dataShape) throw this.tokens.error('the object has no "data"');
    return finalShape(this.name, dataShape, { shape: statedShape });
  }

  #takeDtype(token: string): void {
    this.#expect(token, ...DTYPES.map((dtype) => `"${dtype}"`));
    this.#statedDtype = token.slice(1, -1) as DType;
    checkStatedDtype(this.name, this.#statedDtype, this.options);
    if (this.sink && this.sink.dtype !== this.#statedDtype) {
      throw this.tokens.error(`put "dtype" before "data", or pass --dtype ${this.#statedDtype}`);
    }
  }

  *#readShape(first: string): Reader<number[]> {
    const shape: number[] = [];
    yield* this.#readNested(first, (text) => {
      if (!/^\d{1,15}$/.test(text)) throw this.tokens.error(`${quote(text)} is not the length of an axis`);
      shape.push(Number(text));
    });
    return shape;
  }

  *#readData(first: string): Reader<Shape> {
    const { dtype, defaultDtype } = this.options;
    const sink = new ValueSink(this.context, this.#statedDtype ?? dtype ?? defaultDtype ?? 'float64');
    this.sink = sink;
    return yield* this.#readNested(first, (text) => {
      const value = sink.parse(text);
      if (value instanceof Refusal) throw this.tokens.error(`${quote(text)} ${value.reason}`);
      sink.push(value);
    });
  }

  *#readNested(first: string, takeValue: (text: string) => void): Reader<Shape> {
    const array = new NestedArray(this.tokens, takeValue);
    for (let token = first; ; token = yield) {
      if (token === END) throw this.tokens.error('the text ends before the array does');
      array.take(token);
      if (array.isComplete) return array.shape;
    }
  }

  #expect(token: string, ...allowed: string[]): void {
    if (allowed.includes(token)) return;
    const describe = (text: string): string => (text === END ? 'the end' : quote(text.replaceAll('"', '')));
    throw this.tokens.error(`expected ${allowed.map(describe).join(' or ')}, got ${describe(token)}`);
  }
}
