// JSON.parse needs the whole text at once, rounds 64-bit integers and can't tell 1.0 from 1, so JSON gets a reader of its own.
import type { WarpdockError } from '@warpdock/core';
import { badFile, quote } from '../errors.js';
import { MAX_LINE_LENGTH, MAX_RANK } from '../limits.js';
import { countLines } from '../text/count-lines.js';

/** Each `yield` receives the next token. */
export type Reader<T = void> = Generator<void, T, string>;

/** The token after the last. */
export const END = '';

const [NEWLINE, QUOTE, BACKSLASH] = [10, 34, 92];
const [WORD, BLANK, MARK, STRING] = [0, 1, 2, 3];
const CLASSES = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /\s/.test(character) ? BLANK : '[]{},:'.includes(character) ? MARK : code === QUOTE ? STRING : WORD;
});

function classOf(code: number): number {
  return code < CLASSES.length
    ? (CLASSES[code] as number)
    : /\s/.test(String.fromCharCode(code))
      ? BLANK
      : WORD;
}

/** Cuts text into punctuation marks, strings with their quotes, and bare words. */
export class JsonTokens {
  #text = '';
  #start = 0;
  /** Of the first character of `#text`. */
  #line = 1;
  #column = 1;
  /** A long token is scanned again only when the text has doubled, which keeps the time linear. */
  #scannedLength = 0;

  constructor(private readonly name: string) {}

  /** Gives the whole tokens so far to `take`. `chunk` is undefined at the end. */
  feed(chunk: string | undefined, take: (token: string) => void): void {
    this.#text += chunk ?? '';
    if (chunk !== undefined && this.#text.length < Math.min(2 * this.#scannedLength, MAX_LINE_LENGTH)) return;
    this.#scan(take, chunk === undefined);
    this.#scannedLength = this.#text.length;
    if (this.#text.length > MAX_LINE_LENGTH)
      throw this.error(`a value is longer than ${MAX_LINE_LENGTH} characters`);
  }

  /** Where the current token is. */
  get place(): string {
    const [line, column] = this.#placeOf(this.#start);
    return `line ${line}, column ${column}`;
  }

  error(problem: string): WarpdockError {
    return badFile(this.name, `${this.place}: ${problem}.`);
  }

  expect(token: string, ...allowed: string[]): void {
    if (!allowed.includes(token))
      throw this.error(`expected ${allowed.map(describe).join(' or ')}, got ${describe(token)}`);
  }

  stringOf(token: string): string {
    if (/^"[^\\]*"$/.test(token)) return token.slice(1, -1);
    try {
      if (token.startsWith('"')) return JSON.parse(token);
    } catch {
      // The error below covers this too.
    }
    throw this.error(`expected a string, got ${describe(token)}`);
  }

  /** Reads the rest of an object, whose "{" has come. `readValue` gets each key and the first token of its value. */
  *members(readValue: (key: string, first: string) => Reader): Reader {
    let token = yield;
    if (token === '}') return;
    for (; ; token = yield) {
      const key = this.stringOf(token);
      this.expect(yield, ':');
      yield* readValue(key, yield);
      const separator = yield;
      if (separator === '}') return;
      this.expect(separator, ',', '}');
    }
  }

  /** Passes over one value, checking only that its brackets match. `closers` are those that are due already. */
  *skip(first: string, closers: string[] = []): Reader {
    for (let token = first; ; token = yield) {
      if (token === '[' || token === '{') this.checkDepth(closers.push(token === '[' ? ']' : '}'));
      else if (
        token === END ||
        token === ']' ||
        token === '}' ||
        (closers.length === 0 && (token === ',' || token === ':'))
      ) {
        const closer = closers.pop();
        if (closer === undefined) throw this.error(`expected a value, got ${describe(token)}`);
        this.expect(token, closer);
      } else if (token.startsWith('"') && (token.length < 2 || !token.endsWith('"'))) this.stringOf(token);
      if (closers.length === 0) return;
    }
  }

  checkDepth(depth: number): void {
    if (depth > 2 * MAX_RANK) throw this.error(`values nest deeper than ${2 * MAX_RANK}`);
  }

  #scan(take: (token: string) => void, isLast: boolean): void {
    const text = this.#text;
    let at = 0;
    while (at < text.length) {
      const start = at;
      const kind = classOf(text.charCodeAt(at++));
      if (kind === BLANK) continue;
      if (kind === STRING) at = endOfString(text, at);
      else if (kind === WORD) while (at < text.length && classOf(text.charCodeAt(at)) === WORD) at++;
      // A token that touches the end of a chunk may go on in the next.
      if (at >= text.length && !isLast) {
        at = start;
        break;
      }
      this.#start = start;
      take(text.slice(start, at));
    }
    this.#discard(at);
  }

  #placeOf(offset: number): [line: number, column: number] {
    const passed = this.#text.slice(0, offset);
    const lastBreak = passed.lastIndexOf('\n');
    return [this.#line + countLines(passed), lastBreak < 0 ? this.#column + offset : offset - lastBreak];
  }

  #discard(count: number): void {
    [this.#line, this.#column] = this.#placeOf(count);
    this.#text = this.#text.slice(count);
    this.#start = 0;
  }
}

/** A string that isn't closed ends with its line. */
function endOfString(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at + 1;
    if (code === NEWLINE) return at;
    if (code === BACKSLASH) at++;
  }
  return text.length;
}

function describe(token: string): string {
  return token === END ? 'the end' : quote(token.replaceAll('"', ''));
}
