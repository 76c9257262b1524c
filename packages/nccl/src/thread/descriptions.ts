// NCCL itself never compares the ranks' calls: where they differ, it hangs or gives wrong data. So each rank writes a
// description of its call into a slot of host memory, and NCCL carries those too.
import type { WarpdockError } from '@warpdock/core';
import { mismatch } from '@warpdock/core/extend';
import type { Description } from '../protocol.js';
import type { Card, HostMemory } from './card.js';

export const SLOT_BYTES = 256;

const encode = (description: Description): string =>
  description.join('|').padEnd(SLOT_BYTES).slice(0, SLOT_BYTES);
const inWords = ([call, dtype, shape]: readonly string[]): string => `${call} of ${dtype} ${shape}`;

export class Descriptions {
  #memory: HostMemory;

  constructor(readonly card: Card) {
    this.#memory = card.allocateHost(SLOT_BYTES);
  }

  /** Empties this many slots. */
  reset(count: number): void {
    const length = count * SLOT_BYTES;
    if (this.#memory.bytes.length < length) this.#memory = this.card.allocateHost(2 * length);
    this.#memory.bytes.fill(0, 0, length);
  }

  addressOf(slot: number): bigint {
    return this.#memory.address + BigInt(slot * SLOT_BYTES);
  }

  write(slot: number, description: Description): void {
    this.#memory.bytes.write(encode(description), slot * SLOT_BYTES, 'latin1');
  }

  /** Gives an error if the slot's description has arrived whole, and isn't this one. */
  disagreement(slot: number, own: Description, peer: number): WarpdockError | undefined {
    const text = this.#memory.bytes.toString('latin1', slot * SLOT_BYTES, (slot + 1) * SLOT_BYTES);
    if (text.includes('\0') || text === encode(own)) return undefined;
    const other = text.trimEnd().split('|');
    const code = other[0] !== own[0] ? 'ERR_ARGUMENT' : other[1] !== own[1] ? 'ERR_DTYPE' : 'ERR_SHAPE';
    return mismatch(code, `rank ${peer} made another call`, inWords(own), inWords(other));
  }
}
