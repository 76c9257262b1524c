// Reads the rows in steps. In each, the kernels split and parse a window of the text, and the host reads the rows that they aren't
// sure of. A step may end early: if there are many such rows, or if a quote in a comment has misled the kernels. The next window is
// then no longer than what the step got through, which keeps the time linear.
import type { BufferOf } from '@warpdock/core';
import { pace } from '../bytes/pace.js';
import type { ByteSource } from '../bytes/source.js';
import type { Request } from '../contents.js';
import type { Allocations } from '../device/allocations.js';
import type { Batch } from '../device/column.js';
import type { Workspace } from '../device/workspace.js';
import { badFile } from '../errors.js';
import { bufferOf } from '../host/values.js';
import { MAX_LINE_LENGTH } from '../limits.js';
import type { Cells } from './cells.js';
import { commentJudge } from './comments.js';
import { Decoder, type Parsed, type Split } from './decoder.js';
import { lineTooLong, nextLine, wholeLines } from './lines.js';
import { MendedRows, type RowOrder } from './mended-rows.js';
import { Pieces } from './pieces.js';
import type { Plan } from './plan.js';
import { type Row, Splitter } from './records.js';
import { RowFilter } from './rows.js';
import { type Place, PORTION, type Stretch, stretchesOf } from './stretches.js';

/** A step that mends rows takes half as much again. */
const SHARE_OF_MEMORY = 1 / 2;
/** The tables of rows and cells get this much more room than the text before suggests. */
const MARGIN = 1.125;
/** Fewer bytes than these say too little about the rest of a file. */
const TELLING_BYTES = 1024 * 1024;

/** The rows and cells in each byte. */
export interface Density {
  readonly rows: number;
  readonly cells: number;
}

export class Steps {
  readonly #pieces: Pieces;
  readonly #decoder: Decoder;
  readonly #rows: MendedRows;
  readonly #filter: RowFilter;
  readonly #isComment: (row: Row) => boolean;
  readonly #totalBytes: number | undefined;
  #usedBytes = 0;
  #line: number;
  #window = Infinity;
  /** A window must be this long to hold the next row. */
  #leastWindow = 1;
  #needsText = true;
  #room = { rows: 0, cells: 0 };

  /** The source must be at the plan's start. */
  constructor(
    private readonly work: Workspace,
    source: ByteSource,
    private readonly plan: Plan,
    cells: Cells,
    private readonly request: Request,
    private density: Density,
  ) {
    this.#totalBytes = source.size && source.size - source.position;
    this.#pieces = new Pieces(work, source);
    this.#decoder = new Decoder(work, plan, cells, request);
    this.#rows = new MendedRows(plan, cells);
    this.#filter = new RowFilter(plan, this.#rows, request);
    this.#isComment = commentJudge(plan, request);
    this.#line = plan.start.line;
  }

  async *batches(): AsyncGenerator<Batch> {
    try {
      do {
        if (this.#needsText) await this.#pieces.extend();
        const memory = this.work.open();
        yield* this.#step(memory);
        this.work.close(memory);
      } while (!this.#isDone);
    } finally {
      this.#decoder.close();
      await this.#pieces.close();
    }
  }

  get #isDone(): boolean {
    return this.#pieces.hasEnd && this.#pieces.text.length === 0;
  }

  get #mostRows(): number {
    return Math.ceil((this.work.bytes * SHARE_OF_MEMORY) / this.#decoder.rowBytes);
  }

  async *#step(memory: Allocations): AsyncGenerator<Batch> {
    const pieces = this.#pieces;
    const split = this.#splitWindow(memory);
    const [[row = 0, byte = 0, line = 0, rows = 0, cells = 0], parsed] = await Promise.all([
      memory.numbers(split.totals),
      this.#decoder.parse(memory, split),
    ]);
    const kept = { row, byte, line };
    const { length } = split.text;
    const isAll = length === pieces.text.length;
    this.density = { rows: rows / (length || 1), cells: cells / (length || 1) };

    const stretches = await stretchesOf(memory, split, parsed, kept, this.request.options.footer);
    const lacksRoom = row === 0 && rows > 0;
    const used =
      stretches.length > 0
        ? await this.#takeStretches(stretches)
        : lacksRoom || length === 0
          ? 0
          : await this.#takeFirstLines(memory, split.text, isAll && pieces.hasEnd);
    const endsEarly = used < byte || row < rows;
    this.#window =
      endsEarly || (used > 0 && row === 0)
        ? Math.max(used, PORTION.bytes)
        : 2 * Math.max(length, this.#window);
    this.#leastWindow = used > 0 ? 1 : Math.max(1, lacksRoom ? length : 2 * length);
    this.#needsText = isAll && !endsEarly && !pieces.hasEnd && used === byte;
    this.#usedBytes += used;
    pieces.use(used);
    if (this.#isDone) this.#filter.finish();
    yield* this.#batchesOf(memory, split, parsed, kept, this.#rows.take());
  }

  #splitWindow(memory: Allocations): Split {
    const { density } = this;
    const { text } = this.#pieces;
    const perByte = MARGIN * (density.rows * this.#decoder.rowBytes + 4 * density.cells) + 1;
    const affordable = Math.floor((this.work.bytes * SHARE_OF_MEMORY) / perByte);
    const length = Math.min(text.length, Math.max(this.#leastWindow, Math.min(this.#window, affordable)));
    const rows = Math.min(this.#mostRows, roomFor(density.rows * length + 1, this.#room.rows));
    const cells = roomFor(density.cells * length + this.plan.width, this.#room.cells);
    this.#room = { rows, cells };
    return this.#decoder.split(memory, text.subarray(0, length), rows, cells);
  }

  /** Gives how many bytes it got through. */
  async #takeStretches(stretches: readonly Stretch[]): Promise<number> {
    const firstLine = this.#line;
    let used = 0;
    for (const { from, to, role, text } of stretches) {
      if (role === 'odd') used += await this.#takeLines(text);
      else {
        const last = text ? [...new Splitter(text, this.plan.delimiter, this.#line)].at(-1) : undefined;
        this.#filter.takeSure(from.row, to.row - from.row, last);
        [used, this.#line] = [to.byte, firstLine + to.line];
      }
      if (used < to.byte) break;
    }
    return used;
  }

  async #takeLines(text: string): Promise<number> {
    const splitter = new Splitter(text, this.plan.delimiter, this.#line, this.#isComment);
    for (const row of splitter) {
      this.#filter.take(row);
      if (pace.isDue) await pace.pause();
    }
    this.#line = splitter.line;
    return splitter.offset;
  }

  /** The kernels found no end of the first row within the limit. It may be that its quote is only in a comment. */
  async #takeFirstLines(memory: Allocations, window: BufferOf<'uint8'>, isLast: boolean): Promise<number> {
    const start = window.subarray(0, Math.min(window.length, MAX_LINE_LENGTH + 1));
    const text = bufferOf(await start.read(memory.on)).toString('latin1');
    const lines = wholeLines(text);
    const end = lines.length > PORTION.bytes ? nextLine(lines, PORTION.bytes) : lines.length;
    const used = await this.#takeLines(lines.slice(0, end));
    if (used > 0 || (!isLast && text.length <= MAX_LINE_LENGTH)) return used;
    const line = this.#line;
    if (lines === '') throw lineTooLong(this.request.name, line);
    throw badFile(
      this.request.name,
      `a quote ${line > 1 ? `after line ${line - 1}` : 'in the first row'} is never closed.`,
    );
  }

  async *#batchesOf(
    memory: Allocations,
    split: Split,
    parsed: Parsed,
    kept: Place,
    order: RowOrder,
  ): AsyncGenerator<Batch> {
    const decoder = this.#decoder;
    const total = this.#totalBytes ?? 0;
    const canGuess = this.#usedBytes >= TELLING_BYTES && total > this.#usedBytes && !this.#isDone;
    const expectedRows = canGuess ? Math.ceil((this.#rows.count * total) / this.#usedBytes) : undefined;
    if (order.isUnchanged) {
      if (order.count > 0 || (this.#isDone && this.#rows.count === 0))
        yield { ...(await decoder.batchOf(memory, parsed, order.count)), expectedRows };
      return;
    }
    memory.free(parsed.target);
    const whole = order.lines.length > 0 ? this.#withMended(memory, split, kept, order.lines) : split;
    for (const numbers of order.numbers(kept.row, Math.ceil(this.#mostRows / 4))) {
      const own = this.work.open();
      const again = await decoder.parse(own, whole, numbers);
      if (!again.areAllSure)
        throw badFile(
          this.request.name,
          `a row before line ${this.#line} could not be parsed. This is a bug in Warpdock.`,
        );
      yield { ...(await decoder.batchOf(own, again, numbers.length)), expectedRows };
      this.work.close(own);
    }
  }

  #withMended(memory: Allocations, split: Split, kept: Place, lines: readonly string[]): Split {
    const mended = Buffer.from(lines.join(''), 'latin1');
    const text = memory.empty('uint8', kept.byte + mended.length);
    text.subarray(0, kept.byte).copyFrom(split.text.subarray(0, kept.byte), memory.on);
    text.subarray(kept.byte).write(mended, memory.on);
    const cells = split.ends.length + lines.length * this.plan.width;
    memory.free(split.ends);
    return this.#decoder.split(memory, text, kept.row + lines.length, cells);
  }
}

/** The room of the step before is kept if it will do, so that the same buffers serve again. */
function roomFor(count: number, before: number): number {
  return before >= (count * (1 + MARGIN)) / 2 && before <= 8 * count
    ? before
    : Math.ceil(MARGIN * count) + 16;
}
