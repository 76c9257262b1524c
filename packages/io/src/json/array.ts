import type { DType, Shape } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import { JSON_TOKENS } from '@warpdock/kernels-decode';
import { noRows } from '../columns/shape.js';
import { numbersType } from '../columns/type.js';
import type { Request } from '../contents.js';
import { quote } from '../errors.js';
import { batchOfArray, type HostBatch } from '../host/column.js';
import { MAX_RANK } from '../limits.js';
import { JsonNumbers } from './numbers.js';
import type { JsonTokens } from './tokens.js';

/** The values of a number or of nested arrays, and their shape. */
export class JsonArray {
  isComplete = false;
  readonly numbers: JsonNumbers;
  readonly shape: number[] = [];
  /** The items so far in each open array. */
  readonly #counts: number[] = [];
  #rank: number | undefined;

  constructor(
    private readonly tokens: JsonTokens,
    private readonly request: Request,
    private readonly name: string,
    dtype: DType | undefined,
    /** Of flat data, if it was given first. */
    readonly statedShape?: Shape,
  ) {
    this.numbers = new JsonNumbers(dtype);
  }

  /** Goes through the tokens of the current piece, or up to the end of the array. */
  read(): void {
    const { tokens } = this;
    const { piece } = tokens;
    while (tokens.index < piece.count && !this.isComplete) {
      const { kind, index } = tokens;
      if (kind === JSON_TOKENS.openArray) this.open();
      else if (kind === JSON_TOKENS.closeArray) this.close();
      else if (kind === JSON_TOKENS.openObject) throw tokens.error('expected a number or an array, got "{"');
      else {
        this.#rank ??= this.#counts.length;
        if (this.#counts.length !== this.#rank)
          throw tokens.error('expected an array here, like its neighbours');
        const added = this.numbers.addTokens(piece, index, this.#rank > 0 ? piece.count : index + 1) - index;
        if (added === 0) this.#addCarefully();
        else tokens.index += added - 1;
        this.#countItems(Math.max(added, 1));
      }
      tokens.index++;
    }
  }

  open(): void {
    if (this.#counts.push(0) > MAX_RANK) throw this.tokens.error(`arrays nest deeper than ${MAX_RANK}`);
    if (this.#counts.length > (this.#rank ?? MAX_RANK))
      throw this.tokens.error('expected a number, got an array');
  }

  close(): void {
    if (this.#counts.at(-1) === 0) this.#rank ??= this.#counts.length;
    const count = this.#counts.pop() as number;
    const axis = this.#counts.length;
    this.shape[axis] ??= count;
    if (count !== this.shape[axis])
      throw this.tokens.error(`this row has ${count} items, and those before it have ${this.shape[axis]}`);
    this.#countItems(1);
  }

  /** The whole rows so far, if there are any. For an array the batches are flat, so that even one huge row streams. */
  take(isLast: boolean): HostBatch | undefined {
    const { numbers, request } = this;
    const isFlat = request.purpose === 'array';
    const shape = this.statedShape ?? this.shape;
    if (isLast && !isFlat && shape.length === 0) throw noRows(request.name);
    const hasRow = this.statedShape || this.isComplete || (this.#counts[0] ?? 0) > 0;
    if (!isFlat && !hasRow) return undefined;
    const rowShape = isFlat ? [] : shape.slice(1);
    const width = lengthOf(rowShape);
    const rows = width > 0 ? Math.floor(numbers.length / width) : isLast ? (shape[0] as number) : 0;
    if (rows === 0 && !isLast) return undefined;
    return batchOfArray(numbersType(numbers.dtype, rowShape), rows, numbers.take(rows * width), this.name);
  }

  /** NaN, the infinities and large integers are written as strings. */
  #addCarefully(): void {
    const { source, kind } = this.tokens;
    const { missing } = this.request.options;
    const refusal = this.numbers.addText(
      kind === JSON_TOKENS.null && missing !== undefined ? String(missing) : source,
    );
    if (!refusal) return;
    const remedy =
      kind === JSON_TOKENS.null && missing === undefined ? '. Give nulls a value with --missing' : '';
    throw this.tokens.error(`${quote(source)} ${refusal.reason}${remedy}`);
  }

  #countItems(count: number): void {
    const last = this.#counts.length - 1;
    if (last < 0) this.isComplete = true;
    else this.#counts[last] = (this.#counts[last] as number) + count;
  }
}
