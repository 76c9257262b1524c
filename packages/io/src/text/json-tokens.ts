// JSON.parse needs the whole text at once and rounds 64-bit integers, so arrays get a reader of their own.
import type { WarpdockError } from '@warpdock/core';
import { badFile } from '../errors.js';
import { MAX_LINE_LENGTH } from '../limits.js';
import { countLines } from './count-lines.js';

/** A punctuation mark, a string with its quotes, or a bare word. */
const TOKEN = /\s*([[\]{},:]|"[^"\n]*"?|[^\s[\]{},:"]+)/y;

export class JsonTokens {
  readonly #name: string;
  #text = '';
  #start = 0;
  /** Of the first character of `#text`. */
  #line = 1;
  #column = 1;

  constructor(name: string) {
    this.#name = name;
  }

  async forEach(chunks: AsyncIterable<string>, take: (token: string) => void): Promise<void> {
    for await (const chunk of chunks) {
      this.#text += chunk;
      this.#scan(take, false);
      if (this.#text.length > MAX_LINE_LENGTH)
        throw this.error(`a value is longer than ${MAX_LINE_LENGTH} characters`);
    }
    this.#scan(take, true);
  }

  /** An error at the current token. */
  error(problem: string): WarpdockError {
    this.#discard(this.#start);
    return badFile(this.#name, `line ${this.#line}, column ${this.#column}: ${problem}.`);
  }

  #scan(take: (token: string) => void, isLast: boolean): void {
    const text = this.#text;
    let next = 0;
    for (;;) {
      TOKEN.lastIndex = next;
      const token = TOKEN.exec(text)?.[1];
      if (token === undefined) break;
      next = TOKEN.lastIndex;
      this.#start = next - token.length;
      // A token that touches the end of a chunk may go on in the next.
      if (next === text.length && !isLast) {
        this.#discard(this.#start);
        return;
      }
      take(token);
    }
    this.#discard(text.length);
  }

  #discard(count: number): void {
    const passed = this.#text.slice(0, count);
    this.#line += countLines(passed);
    const lastBreak = passed.lastIndexOf('\n');
    this.#column = lastBreak < 0 ? this.#column + count : count - lastBreak;
    this.#text = this.#text.slice(count);
    this.#start = 0;
  }
}
