// Moves a text to the device, a piece at a time and ahead of its use.
import type { BufferOf } from '@warpdock/core';
import { SMALL_READ_BYTES } from '../bytes/random-access.js';
import { readAhead } from '../bytes/read-ahead.js';
import type { ByteSource } from '../bytes/source.js';
import type { Allocations } from '../device/allocations.js';
import { fillFromRanges } from '../device/load.js';
import type { Workspace } from '../device/workspace.js';
import { withLastLineEnded } from './lines.js';

const MIB = 1024 * 1024;
/** Each piece costs a few waits, and a card decodes 64 MiB in about a millisecond. A processor does best within its cache. */
const PIECE_BYTES = { cuda: 64 * MIB, cpu: 8 * MIB };
/** A stream's pieces are copied on this thread. The first are smaller, so that a slow stream's first rows come soon. */
const STREAM_BYTES = { first: 2 * MIB, most: 8 * MIB };
const AHEAD = 3;
const SHARE_OF_MEMORY = 1 / 12;
/** A piece has this much room in front, for the unfinished row of the one before it. */
const SHARE_IN_FRONT = 1 / 256;

interface Piece {
  readonly memory: Allocations;
  /** It has one spare byte at the end. */
  readonly buffer: BufferOf<'uint8'>;
  readonly front: number;
  /** For the last piece: the text's last two bytes. */
  readonly ending: string | undefined;
}

type Task = () => Promise<Piece>;

export class Pieces {
  /** What has been loaded and not yet used. The end of the whole text always ends a line. */
  text!: BufferOf<'uint8'>;
  hasEnd = false;
  readonly bytes: number;
  #memory: Allocations | undefined;
  readonly #pieces: AsyncGenerator<Piece>;

  constructor(
    private readonly work: Workspace,
    source: ByteSource,
  ) {
    this.bytes = Math.min(PIECE_BYTES[work.context.device.kind], Math.ceil(work.bytes * SHARE_OF_MEMORY));
    // The size of a small file may be wrong, as it is in /proc.
    const isLarge = source.isFile && (source.size as number) > Math.min(SMALL_READ_BYTES, this.bytes);
    // A read that waits would keep a stream from being closed.
    const depth = isLarge ? AHEAD : source.mayStall ? 1 : 2;
    this.#pieces = readAhead(isLarge ? this.#ofFile(source) : this.#ofStream(source), depth);
  }

  use(bytes: number): void {
    this.text = this.text.subarray(bytes);
  }

  /** Adds the next piece to the text. */
  async extend(): Promise<void> {
    const { memory, buffer, front, ending } = (await this.#pieces.next()).value as Piece;
    let end = buffer.length - 1;
    if (ending !== undefined) {
      const ended = withLastLineEnded(ending);
      end += ended.length - ending.length;
      if (!ending.startsWith(ended)) buffer.subarray(end - 1, end).write([10], memory.on);
      this.hasEnd = true;
    }
    const rest = this.#memory ? this.text.length : 0;
    const text =
      rest <= front ? buffer.subarray(front - rest, end) : memory.empty('uint8', rest + end - front);
    if (rest > 0) text.subarray(0, rest).copyFrom(this.text, memory.on);
    if (rest > front) text.subarray(rest).copyFrom(buffer.subarray(front, end), memory.on);
    if (this.#memory) this.work.close(this.#memory);
    [this.text, this.#memory] = [text, memory];
  }

  async close(): Promise<void> {
    await this.#pieces.return(undefined);
    if (this.#memory) this.work.close(this.#memory);
  }

  /** Unless there is only one piece, all get buffers of one size, which then serve again. */
  #allocate(
    length: number,
    room: number,
    isOnly: boolean,
  ): Omit<Piece, 'ending'> & { own: BufferOf<'uint8'> } {
    const memory = this.work.open();
    const front = isOnly ? 0 : 256 * Math.ceil((this.bytes * SHARE_IN_FRONT) / 256);
    const buffer = memory
      .empty('uint8', front + (isOnly ? length : room) + 1)
      .subarray(0, front + length + 1);
    return { memory, buffer, front, own: buffer.subarray(front, front + length) };
  }

  async *#ofFile(source: ByteSource): AsyncGenerator<Task> {
    const file = await source.rest();
    for (let at = 0; at < file.size || at === 0; at += this.bytes) {
      const [position, length] = [at, Math.min(this.bytes, file.size - at)];
      yield async () => {
        const piece = this.#allocate(length, this.bytes, length === file.size);
        await fillFromRanges(piece.own, [{ file, position, length }]);
        if (position + length < file.size) return { ...piece, ending: undefined };
        const count = Math.min(2, file.size);
        return { ...piece, ending: (await file.read(file.size - count, count)).toString('latin1') };
      };
    }
  }

  async *#ofStream(source: ByteSource): AsyncGenerator<Task> {
    let [ending, isLast] = ['', false];
    const most = Math.min(this.bytes, STREAM_BYTES.most);
    let bytes = Buffer.allocUnsafe(Math.min(most, STREAM_BYTES.first, (source.size || Infinity) + 1));
    const load = async (isFirst: boolean): Promise<Piece> => {
      if (!isFirst && bytes.length < most) bytes = Buffer.allocUnsafe(Math.min(2 * bytes.length, most));
      const length = await source.fill(bytes);
      isLast = length < bytes.length || (await source.peek(1)).length === 0;
      ending = (ending + bytes.toString('latin1', Math.max(0, length - 2), length)).slice(-2);
      const piece = this.#allocate(length, bytes.length, isFirst && isLast);
      piece.own.write(bytes.subarray(0, length), piece.memory.on);
      return { ...piece, ending: isLast ? ending : undefined };
    };
    let previous: Promise<Piece> | undefined;
    while (!isLast)
      yield () => {
        previous = previous ? previous.then((piece) => (isLast ? piece : load(false))) : load(true);
        return previous;
      };
  }
}
