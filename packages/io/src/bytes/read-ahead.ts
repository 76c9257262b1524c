// One thread copies from the page cache far more slowly than a card takes the bytes, so several reads are kept in flight.
import { Scratch } from './scratch.js';

export interface Read<T> {
  /** About how much memory its result takes. */
  readonly bytes: number;
  start(scratch: Scratch): Promise<T>;
}

export interface ReadAheadOptions {
  /** How many reads may have started and not been used yet. */
  readonly depth?: number;
  /** Whether a result's scratch memory may be overwritten once the next result is asked for. */
  readonly isReused?: boolean;
}

/** A read of this size is long beside the cost of starting it. */
export const READ_BYTES = 4 * 1024 * 1024;
/** This keeps the four threads of libuv's pool busy while one result is being used. */
const AHEAD_BYTES = 5 * READ_BYTES;

/** Gives the results in order. A failure comes in its turn too, and no read is left running at the end. */
export async function* readAhead<T>(
  reads: AsyncIterable<Read<T>> | Iterable<Read<T>>,
  { depth = 8, isReused = true }: ReadAheadOptions = {},
): AsyncGenerator<T> {
  const started: { result: Promise<T>; bytes: number; scratch: Scratch }[] = [];
  const spare: Scratch[] = [];
  async function* giveWhile(isFull: () => boolean): AsyncGenerator<T> {
    for (let first = started[0]; first && isFull(); first = started[0]) {
      yield await first.result;
      spare.push(first.scratch);
      started.shift();
    }
  }
  const isFull = (): boolean =>
    started.length >= depth || started.reduce((total, { bytes }) => total + bytes, 0) >= AHEAD_BYTES;
  try {
    for await (const { bytes, start } of withFailureLast(reads)) {
      const scratch = spare.pop() ?? new Scratch(isReused);
      const result = start(scratch);
      // It is awaited in its turn, which may come after it has failed.
      result.catch(() => {});
      started.push({ result, bytes, scratch });
      yield* giveWhile(isFull);
    }
    yield* giveWhile(() => true);
  } finally {
    await Promise.allSettled(started.map(({ result }) => result));
  }
}

async function* withFailureLast<T>(
  reads: AsyncIterable<Read<T>> | Iterable<Read<T>>,
): AsyncGenerator<Read<T>> {
  try {
    yield* reads;
  } catch (error) {
    yield { bytes: 0, start: () => Promise.reject(error) };
  }
}
