import type { Shape } from '@warpdock/core';
import { quote } from '../errors.js';
import { MAX_RANK } from '../limits.js';
import { END, type JsonTokens, type Reader } from './tokens.js';

/** Follows the tokens of one value, a number or nested arrays, and works out its shape. */
export class NestedArray {
  isComplete = false;
  readonly #tokens: JsonTokens;
  readonly #takeValue: (text: string) => void;
  readonly #extents: number[] = [];
  /** The items so far in each open array. */
  readonly #counts: number[] = [];
  #rank: number | undefined;
  #isAfterItem = false;

  constructor(tokens: JsonTokens, takeValue: (text: string) => void) {
    this.#tokens = tokens;
    this.#takeValue = takeValue;
  }

  get shape(): Shape {
    return this.#extents;
  }

  /** The shape of an item of the outermost array, once one is complete. */
  get rowShape(): Shape | undefined {
    return this.isComplete || (this.#counts[0] ?? 0) > 0 ? this.#extents.slice(1) : undefined;
  }

  /** Takes tokens until `depth` arrays are left open. */
  *read(first: string, depth = 0): Reader {
    for (let token = first; ; token = yield) {
      if (token === END) throw this.#tokens.error('the text ends before the array does');
      this.take(token);
      if (this.#counts.length === depth) return;
    }
  }

  take(token: string): void {
    const counts = this.#counts;
    if (token === ']' && (this.#isAfterItem || counts.at(-1) === 0)) {
      this.#close();
    } else if (this.#isAfterItem) {
      if (token !== ',') throw this.#tokens.error(`expected "," or "]", got ${quote(token)}`);
      this.#isAfterItem = false;
    } else if (token === '[') {
      if (counts.push(0) > MAX_RANK) throw this.#tokens.error(`arrays nest deeper than ${MAX_RANK}`);
      if (counts.length > (this.#rank ?? MAX_RANK))
        throw this.#tokens.error('expected a number, got an array');
    } else {
      if (token.length === 1 && ']{},:'.includes(token))
        throw this.#tokens.error(`expected a number or an array, got ${quote(token)}`);
      this.#checkDepth();
      // NaN, the infinities and large integers are written as strings.
      this.#takeValue(
        token.length > 1 && token.startsWith('"') && token.endsWith('"') ? token.slice(1, -1) : token,
      );
      this.#countItem();
    }
  }

  #checkDepth(): void {
    this.#rank ??= this.#counts.length;
    if (this.#counts.length !== this.#rank)
      throw this.#tokens.error('expected an array here, like its neighbours');
  }

  #close(): void {
    if (this.#counts.at(-1) === 0) this.#rank ??= this.#counts.length;
    const count = this.#counts.pop() as number;
    const axis = this.#counts.length;
    this.#extents[axis] ??= count;
    if (count !== this.#extents[axis]) {
      throw this.#tokens.error(
        `this row has ${count} items, and those before it have ${this.#extents[axis]}`,
      );
    }
    this.#countItem();
  }

  #countItem(): void {
    const last = this.#counts.length - 1;
    this.#isAfterItem = true;
    if (last < 0) this.isComplete = true;
    else this.#counts[last] = (this.#counts[last] as number) + 1;
  }
}
