// JSON.parse needs the whole text at once, rounds 64-bit integers and can't tell 1.0 from 1. So a kernel cuts the text into tokens,
// a piece at a time. They are in a valid order, and commas and colons aren't among them.
import { isUtf8 } from 'node:buffer';
import { type BufferOf, createContext, type WarpdockError } from '@warpdock/core';
import {
  JSON_LIMITS,
  JSON_STATE_CELLS,
  JSON_TOKENS,
  type JsonState,
  jsonStateOf,
  scanJson,
} from '@warpdock/kernels-decode';
import { pace } from '../bytes/pace.js';
import type { ByteSource } from '../bytes/source.js';
import { Allocations } from '../device/allocations.js';
import { badFile, quote } from '../errors.js';
import { TextWindow } from './window.js';

/** The tokens of one piece take a millisecond or two to go through. The first pieces are shorter, since the code is slow until V8 has compiled it. */
const ROOM = { first: 2 ** 12, most: 2 ** 17 };

/** How each kind of token changes the depth. */
export const NESTING = Int8Array.from({ length: 16 }, (_, kind) =>
  kind >= JSON_TOKENS.closeArray ? -1 : kind >= JSON_TOKENS.openArray ? 1 : 0,
);

const QUOTED: readonly number[] = [JSON_TOKENS.string, JSON_TOKENS.key, JSON_TOKENS.badString];

/** What people put around JSON. */
const NOT_JSON = [
  [/^(\/[/*]|#)/, 'this is a comment, which JSON does not allow. Remove it'],
  [/^```/, 'this is the fence of a Markdown code block. Remove it'],
] as const;

export interface Piece {
  /** Four for each token, as kernels-decode describes them. */
  readonly cells: Uint32Array;
  /** The same memory, in which the value of a float token is at `2 * index + 1`. */
  readonly floats: Float64Array;
  readonly count: number;
  /** As they are in the text. */
  readonly bytes: Buffer;
  /** The same bytes, with the escapes of the scanned strings decoded. */
  readonly decoded: BufferOf<'uint8'>;
  /** The bytes of the text before it. */
  readonly offset: number;
  readonly before: Pick<JsonState, 'line' | 'column'>;
  readonly after: JsonState;
  readonly isLast: boolean;
}

export class JsonTokens {
  piece!: Piece;
  /** Of the current token. */
  index = 0;
  readonly #context = createContext({ device: 'cpu' });
  readonly #memory = new Allocations(this.#context);
  /** The scanner's state, and then the number of tokens. */
  readonly #status = this.#memory.upload(
    new BigInt64Array(JSON_STATE_CELLS + 1),
    'int64',
    JSON_STATE_CELLS + 1,
  );
  /** Taking fresh memory costs more than filling it. One of these is read while the other is filled. */
  readonly #tapes = [new Uint32Array(0), new Uint32Array(0)];
  #ahead: Promise<Piece> | undefined;
  readonly #text: TextWindow;
  #room = ROOM.first;
  /** The decoded bytes of the pieces since `keepFromHere`. */
  #kept: Pick<Piece, 'decoded' | 'offset'>[] = [];

  constructor(
    private readonly name: string,
    private readonly input: ByteSource,
  ) {
    this.#text = new TextWindow(input);
  }

  get kind(): number {
    return (this.piece.cells[4 * this.index + 1] as number) & 15;
  }

  /** The current token as it is written, but for the quotes of a string. */
  get source(): string {
    return this.piece.bytes.toString('utf8', ...this.#span);
  }

  /** The same, with the escapes decoded. */
  get text(): string {
    const { source, kind } = this;
    if (kind === JSON_TOKENS.word || !source.includes('\\')) return source;
    try {
      // Some writers leave tabs and such as they are.
      return JSON.parse(`"${source.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1))}"`);
    } catch {
      throw this.error(`the string ${quote(source)} has an escape that JSON doesn't have`);
    }
  }

  get isUtf8(): boolean {
    return isUtf8(this.piece.bytes.subarray(...this.#span));
  }

  get #span(): [start: number, end: number] {
    const { cells } = this.piece;
    const start = cells[4 * this.index] as number;
    return [start, start + ((cells[4 * this.index + 1] as number) >>> 4)];
  }

  /** Where the current token is. */
  get place(): string {
    const { bytes, before } = this.piece;
    const passed = bytes.subarray(0, this.#start);
    let [line, start] = [before.line, 0];
    for (let at = passed.indexOf(10); at >= 0; at = passed.indexOf(10, start))
      [line, start] = [line + 1, at + 1];
    const characters = passed
      .subarray(start)
      .reduce((count, byte) => count + Number((byte & 0xc0) !== 0x80), 0);
    return `line ${line + 1}, column ${(start > 0 ? 0 : before.column) + characters + 1}`;
  }

  /** In its piece, with any quote. After the last token, it is where the scan stopped. */
  get #start(): number {
    const { cells, count, after } = this.piece;
    if (this.index >= count) return after.used;
    return (cells[4 * this.index] as number) - Number(QUOTED.includes(this.kind));
  }

  error(problem: string): WarpdockError {
    const here = this.piece.bytes.toString('latin1', this.#start, this.#start + 3);
    const [, cause = problem] = NOT_JSON.find(([start]) => start.test(here)) ?? [];
    return badFile(this.name, `${this.place}: ${cause}.`);
  }

  /** Whether there is a current token, once more of the text has been scanned if need be. */
  async hasMore(): Promise<boolean> {
    this.piece ??= await this.#take();
    while (this.index >= this.piece.count) {
      const problem = problemAfter(this.piece);
      if (problem) throw this.error(problem);
      if (this.piece.isLast) return false;
      this.piece = await this.#take();
      this.index = 0;
    }
    return true;
  }

  /** Moves on to the next token, inside a value that has more. */
  async advance(): Promise<void> {
    this.index++;
    await this.hasMore();
  }

  /** Moves past the value that starts here. */
  async skipValue(): Promise<void> {
    let depth = 0;
    do {
      await this.hasMore();
      do {
        depth += NESTING[this.kind] as number;
      } while (++this.index < this.piece.count && depth > 0);
    } while (depth > 0);
  }

  /** The bytes of the text before the current token. */
  get bytesPassed(): number {
    return this.piece.offset + this.#start;
  }

  /** Where the kept bytes start in the text. */
  get keptOffset(): number {
    return this.#kept[0]?.offset ?? this.piece.offset;
  }

  /** Keeps the decoded bytes from the current piece on, and lets go of those before it. */
  keepFromHere(): void {
    for (const { decoded } of this.#kept) if (decoded !== this.piece.decoded) this.#memory.free(decoded);
    const { decoded, offset } = this.piece;
    this.#kept = [{ decoded, offset }];
  }

  copyKept(memory: Allocations): BufferOf<'uint8'> {
    const { keptOffset, piece } = this;
    const copy = memory.empty('uint8', piece.offset + piece.decoded.length - keptOffset);
    // Each starts with the bytes that the one before it left unscanned.
    this.#kept.forEach(({ decoded, offset }, index) => {
      const length = (this.#kept[index + 1]?.offset ?? offset + decoded.length) - offset;
      copy
        .subarray(offset - keptOffset, offset - keptOffset + length)
        .copyFrom(decoded.subarray(0, length), memory.on);
    });
    return copy;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#ahead]);
    this.#memory[Symbol.dispose]();
    this.#context.dispose();
  }

  async #take(): Promise<Piece> {
    const last: Piece | undefined = this.piece;
    const piece = await (this.#ahead ?? this.#scanAfter(last));
    if (this.#kept.length > 0) this.#kept.push({ decoded: piece.decoded, offset: piece.offset });
    else this.#memory.free(last?.decoded);
    // The next piece is scanned while the caller goes through this one, unless that could wait for a stream.
    const goesOn = this.input.isFile && !piece.isLast && piece.after.fault === 'none';
    this.#ahead = goesOn ? this.#scanAfter(piece) : undefined;
    this.#ahead?.catch(() => {});
    // This also lets that scan start.
    if (goesOn || pace.isDue) await pace.pause();
    return piece;
  }

  async #scanAfter(last: Piece | undefined): Promise<Piece> {
    const bytes = await this.#text.advance(last?.after.used ?? 0, last?.count === 0);
    const room = Math.min(this.#room, bytes.length + 1);
    this.#room = Math.min(2 * this.#room, ROOM.most);
    const decoded = this.#memory.upload(bytes, 'uint8', bytes.length);
    using memory = new Allocations(this.#context);
    const tokens = memory.empty('uint32', [room, 4]);
    const out = { tokens, count: this.#status.subarray(JSON_STATE_CELLS).reshape([]) };
    scanJson(decoded, this.#status.subarray(0, JSON_STATE_CELLS), { room, isLast: this.#text.isAtEnd, out });
    const status = await this.#status.read();
    const [after, count] = [jsonStateOf(status), Number(status[JSON_STATE_CELLS])];

    const spare = this.#tapes.shift() as Uint32Array<ArrayBuffer>;
    const cells = spare.length < 4 * room ? new Uint32Array(4 * room) : spare;
    this.#tapes.push(cells);
    await tokens.subarray(0, count).read({ into: cells.subarray(0, 4 * count) });
    return {
      cells,
      floats: new Float64Array(cells.buffer),
      count,
      bytes,
      decoded,
      offset: last ? last.offset + last.after.used : 0,
      before: last?.after ?? { line: 0, column: 0 },
      after,
      isLast: this.#text.isAtEnd && after.used === bytes.length,
    };
  }
}

/** What is wrong where a piece's tokens end, if anything. */
function problemAfter({ bytes, after, isLast }: Piece): string | undefined {
  const { fault, expects, isInObject, depth, used } = after;
  if (fault === 'tooDeep') return `values nest deeper than ${JSON_LIMITS.depth}`;
  if (fault === 'tooLong') return `a value is longer than ${JSON_LIMITS.tokenBytes} bytes`;
  if (fault === 'openString') return 'this string has no closing quote on its line';
  if (fault === 'none')
    return isLast && depth > 0
      ? `the text ends before the end of the ${isInObject ? 'object' : 'array'}`
      : undefined;
  if (
    (expects === 'key' && bytes[used] === 0x7d) ||
    (expects === 'value' && depth > 0 && !isInObject && bytes[used] === 0x5d)
  )
    return 'JSON allows no comma before a closing bracket. Remove it';
  const expected = {
    value: 'a value',
    valueOrClose: 'a value or "]"',
    keyOrClose: 'a name in double quotes, or "}"',
    key: 'a name in double quotes',
    colon: '":"',
    commaOrClose: `"," or "${isInObject ? '}' : ']'}"`,
  }[expects];
  const [, string, other] =
    /^(?:"([^"]*)|([^\s[\]{},:"]+|.))/s.exec(bytes.toString('utf8', used, used + 200)) ?? [];
  return `expected ${expected}, got ${quote(string ?? other ?? '')}`;
}
