// Brings the searched copy to the moment of the file that is being read, from all of its records or from its changes.
import type { WarpdockError } from '@warpdock/core';
import type { Contents } from './contents.js';
import type { Difference } from './file/changes.js';
import { damaged } from './file/failures.js';
import { isSameMoment, type Moment } from './file/moment.js';
import type { Piece } from './file/piece.js';
import type { StoreFile } from './file/store-file.js';
import type { Calibrator } from './quantize/calibrator.js';
import { Pace } from './schedule/pace.js';

export class Loader {
  /** The highest key that a full load has met. */
  lastKey = 0;

  constructor(
    readonly contents: Contents,
    readonly file: StoreFile,
    readonly calibrator: Calibrator,
  ) {}

  /** Call it within `file.reading`, with the moment that that gives. */
  async reach(moment: Moment): Promise<void> {
    const { contents, file } = this;
    const known = contents.failure ? undefined : file.moment;
    if (known && isSameMoment(known, moment)) return;
    const difference = known && (await file.call('difference', [known, moment]));
    if (difference && this.#hasRoomFor(difference)) await this.#apply(difference, moment);
    else await contents.lock.run(() => this.#change(() => this.#loadAll(moment.size)));
  }

  /** Changed records need free slots. A full load doesn't, so it may work where they don't fit. */
  #hasRoomFor({ written }: Difference): boolean {
    const { contents } = this;
    try {
      contents.reserve(contents.live.size + written.length);
      return true;
    } catch (error) {
      if ((error as WarpdockError).code === 'ERR_OUT_OF_MEMORY') return false;
      throw error;
    }
  }

  /** As in a write, the records go into free slots while searches go on, and then all become visible together. */
  async #apply({ removed, written }: Difference, moment: Moment): Promise<void> {
    const { contents, file } = this;
    const pace = new Pace();
    const slots = await contents.live.findFree(written.length, pace);
    let done = 0;
    for await (const piece of file.readPieces(written)) {
      await this.#fill(slots.subarray(done, done + piece.keys.length), piece, pace);
      done += piece.keys.length;
    }
    const publish = async (): Promise<void> => {
      await pace.repeat(removed.length, (index) => {
        const slot = contents.ids.get(removed[index] as string);
        if (slot !== undefined) contents.remove(slot);
      });
      await pace.repeat(slots.length, (index) => contents.publish(slots[index] as number));
      this.#assertSize(moment.size, contents.live.size);
      file.moment = moment;
      await this.calibrator.noteChanges(removed.length + slots.length);
    };
    await contents.lock.run(() => this.#change(publish));
  }

  /** Puts the records into the first slots, in place of any that are there. */
  async #loadAll(size: number): Promise<void> {
    const { contents, file } = this;
    const pace = new Pace();
    await file.call('beginScan', []);
    await pace.repeat(contents.live.end, (slot) => {
      if (contents.live.has(slot)) contents.remove(slot);
    });
    contents.reserve(size);
    let done = 0;
    for await (const piece of file.readPieces()) {
      const [first, count] = [done, piece.keys.length];
      done += count;
      if (done > size) break;
      this.lastKey = piece.keys.at(-1) as number;
      const slots = new Int32Array(count).map((_, row) => first + row);
      await this.#fill(slots, piece, pace);
      await pace.repeat(count, (row) => contents.publish(first + row));
    }
    for (const found of [done, contents.live.size]) this.#assertSize(size, found);
    file.moment = await file.call('endScan', []);
    await this.calibrator.noteChanges(size);
  }

  async #fill(slots: Int32Array, piece: Piece, pace: Pace): Promise<void> {
    await pace.repeat(slots.length, (row) => this.contents.setTexts(slots[row] as number, piece, row));
    this.contents.upload(slots, piece.vectors);
  }

  /** If `work` fails, it leaves a part of the records, and nothing may be answered from those. */
  async #change(work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.contents.failure = undefined;
    } catch (error) {
      this.contents.failure = error as Error;
      throw error;
    }
  }

  #assertSize(size: number, found: number): void {
    if (found !== size)
      throw this.file.error(damaged(`it does not have the ${size} records that it should`).message);
  }
}
