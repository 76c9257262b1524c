import { randomBytes } from 'node:crypto';
import type { BufferOf, Context } from '@warpdock/core';
import { appendTexts, findTexts, slotsFor } from '@warpdock/kernels-decode';
import { inSteps, pace } from '../bytes/pace.js';
import { checkLabelRoom, Labels, type PackedTexts } from '../columns/labels.js';
import { type RawType, TEXT_TYPE } from '../columns/type.js';
import { bufferOf } from '../host/values.js';
import { Allocations } from './allocations.js';

/** What a text takes beside its bytes: its span, its share of the hash table, and what numbering it needs meanwhile. */
export const NUMBERING_BYTES = 40;

const SEED = randomBytes(8).readBigUInt64LE();

/** Gives the texts of one column their codes, in the order in which they first appear. One call must end before the next. */
export class Numbering implements Disposable {
  readonly labels = new Labels();
  readonly type: RawType = { ...TEXT_TYPE, labels: this.labels };
  readonly #memory: Allocations;
  /** The texts that have a code. Both buffers have room for more. */
  #bytes: BufferOf<'uint8'>;
  #ends: BufferOf<'uint32'>;
  #byteCount = 0;
  #count = 0;
  #slots: BufferOf<'uint32'> | undefined;

  constructor(context: Context) {
    this.#memory = new Allocations(context);
    this.#bytes = this.#memory.empty('uint8', 0);
    this.#ends = this.#memory.empty('uint32', 0);
  }

  /**
   * Gives a code for each span of `source`, or -1 for a null. It throws a ColumnFault for bytes that aren't UTF-8, and for too
   * much text. `spell` turns stored bytes into text, where they aren't that already.
   */
  async codesOf(
    memory: Allocations,
    source: BufferOf<'uint8'>,
    spans: BufferOf<'uint32'>,
    spell = (stored: PackedTexts): PackedTexts => stored,
  ): Promise<BufferOf<'int32'>> {
    const length = spans.shape[0] as number;
    const slots = slotsFor(this.#count + length);
    const isFilled = (this.#slots?.length ?? 0) >= slots;
    if (!isFilled) {
      this.#memory.free(this.#slots);
      this.#slots = this.#memory.empty('uint32', slots);
    }
    const [codes, fresh, totals] = [
      memory.empty('int32', length),
      memory.empty('uint32', spans.shape),
      memory.empty('int64', 2),
    ];
    const out = {
      codes,
      fresh,
      count: totals.subarray(0, 1).reshape([]),
      bytes: totals.subarray(1).reshape([]),
    };
    const ends = this.#ends.subarray(0, this.#count);
    findTexts(source, spans, this.#bytes, ends, this.#slots as BufferOf<'uint32'>, {
      isFilled,
      seed: SEED,
      out,
      ...memory.on,
    });
    const [count = 0, bytes = 0] = await memory.numbers(totals);
    if (count > 0)
      this.labels.append(spell(await this.#append(memory, source, fresh.subarray(0, count), bytes)));
    memory.free(fresh);
    return codes;
  }

  [Symbol.dispose](): void {
    this.#memory[Symbol.dispose]();
  }

  async #append(
    memory: Allocations,
    source: BufferOf<'uint8'>,
    spans: BufferOf<'uint32'>,
    bytes: number,
  ): Promise<PackedTexts> {
    const [offset, first, count] = [this.#byteCount, this.#count, spans.shape[0] as number];
    checkLabelRoom(first + count, offset + bytes);
    this.#bytes = this.#withRoom(this.#bytes, offset, bytes);
    this.#ends = this.#withRoom(this.#ends, first, count);
    const [target, out] = [
      this.#bytes.subarray(offset, offset + bytes),
      this.#ends.subarray(first, first + count),
    ];
    appendTexts(source, spans, target, { offset, out, ...memory.on });
    this.#byteCount += bytes;
    this.#count += count;
    const [packed, ends] = await Promise.all([target.read(memory.on), out.read(memory.on)]);
    await inSteps(offset > 0 ? count : 0, (begin, end) => {
      for (let index = begin; index < end; index++) ends[index] = (ends[index] as number) - offset;
    });
    // Checking that these are text takes a while too.
    if (pace.isDue) await pace.pause();
    return { bytes: bufferOf(packed), ends };
  }

  #withRoom<D extends 'uint8' | 'uint32'>(buffer: BufferOf<D>, used: number, more: number): BufferOf<D> {
    if (used + more <= buffer.length) return buffer;
    const grown = this.#memory.empty(buffer.dtype, Math.max(used + more, Math.ceil(1.5 * used)));
    grown.subarray(0, used).copyFrom(buffer.subarray(0, used));
    this.#memory.free(buffer);
    return grown;
  }
}
