import type { DType, Shape } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import { noRows } from '../columns/shape.js';
import { numbersType } from '../columns/type.js';
import type { Request } from '../contents.js';
import { quote } from '../errors.js';
import { batchOfArray, type HostBatch } from '../host/column.js';
import { NumberBuilder } from '../text/number-builder.js';
import { NestedArray } from './nested-array.js';
import type { JsonTokens } from './tokens.js';

/** The values of a number or of nested arrays. */
export class JsonArray {
  readonly nested: NestedArray;
  readonly numbers: NumberBuilder;

  constructor(
    tokens: JsonTokens,
    private readonly request: Request,
    private readonly name: string,
    dtype: DType | undefined,
    /** Of flat data, if it was given first. */
    readonly statedShape?: Shape,
  ) {
    const numbers = new NumberBuilder(dtype);
    const { missing } = request.options;
    this.numbers = numbers;
    this.nested = new NestedArray(tokens, (text) => {
      const refusal = numbers.add(text === 'null' && missing !== undefined ? String(missing) : text);
      if (refusal) throw tokens.error(`${quote(text)} ${refusal.reason}`);
    });
  }

  /** The whole rows so far, if there are any. For an array the batches are flat, so that even one huge row streams. */
  take(isLast: boolean): HostBatch | undefined {
    const { nested, numbers, request } = this;
    const isFlat = request.purpose === 'array';
    const shape = this.statedShape ?? nested.shape;
    if (isLast && !isFlat && shape.length === 0) throw noRows(request.name);
    const rowShape = isFlat ? [] : (this.statedShape?.slice(1) ?? nested.rowShape);
    if (!rowShape) return undefined;
    const width = lengthOf(rowShape);
    const rows = width > 0 ? Math.floor(numbers.length / width) : isLast ? (shape[0] as number) : 0;
    if (rows === 0 && !isLast) return undefined;
    return batchOfArray(numbersType(numbers.dtype, rowShape), rows, numbers.take(rows * width), this.name);
  }
}
