// Quantizes the vectors on the device again when the stored vectors have drifted from their calibration.
import type { Contents } from '../contents.js';
import { rowsPerPiece } from '../file/piece.js';
import type { StoreFile } from '../file/store-file.js';
import { Pace } from '../schedule/pace.js';
import { hasDrifted } from './calibration.js';

const MAX_SAMPLE_ROWS = 2048;
const MAX_SAMPLE_VALUES = 2 ** 23;
/** The calibration is looked at again once this share of the records has been written or deleted. */
const SHARE_BETWEEN_CHECKS = 1 / 8;

export class Calibrator {
  #changes = 0;
  /** Whether the device may hold vectors that have no code, or one of an earlier calibration. */
  #isUnfinished = true;

  constructor(
    readonly contents: Contents,
    readonly file: StoreFile,
  ) {}

  /**
   * Call it while holding `contents.lock`, when no other write is under way. After a failure, the next call tries
   * again.
   */
  async noteChanges(count: number): Promise<void> {
    const { contents } = this;
    this.#changes += count;
    if (!contents.settings.quantize || contents.live.size === 0) return;
    if (!this.#isUnfinished && this.#changes < SHARE_BETWEEN_CHECKS * contents.live.size) return;
    const fresh = await this.file.call('calibrate', [await this.#sampleKeys()]);
    if (this.#isUnfinished || !contents.calibration || hasDrifted(contents.calibration, fresh)) {
      this.#isUnfinished = true;
      contents.calibration = fresh;
      await this.#encodeAll();
      this.#isUnfinished = false;
    }
    this.#changes = 0;
  }

  get isUnfinished(): boolean {
    const { settings, live } = this.contents;
    return this.#isUnfinished && settings.quantize !== false && live.size > 0;
  }

  /** Spread over the live slots. The steps are uneven, so that data with a period is sampled fairly. */
  async #sampleKeys(): Promise<Float64Array> {
    const { live, texts, settings } = this.contents;
    const share = Math.min(MAX_SAMPLE_ROWS, MAX_SAMPLE_VALUES / settings.dimension) / live.size;
    const keys: number[] = [];
    await new Pace().repeat(Math.ceil(live.end / 1024), (block) => {
      for (let slot = 1024 * block; slot < 1024 * (block + 1); slot++)
        if (live.has(slot) && (slot * Math.SQRT2) % 1 < share) keys.push(texts.keyAt(slot));
    });
    return Float64Array.from(keys.length > 0 ? keys : [texts.keyAt(live.firstFrom(0))]);
  }

  async #encodeAll(): Promise<void> {
    const { live, texts, settings } = this.contents;
    for (let slot = live.firstFrom(0); slot >= 0; ) {
      const slots: number[] = [];
      for (; slot >= 0 && slots.length < rowsPerPiece(settings.dimension); slot = live.firstFrom(slot + 1))
        slots.push(slot);
      const { vectors } = await this.file.call('read', [
        Float64Array.from(slots, (each) => texts.keyAt(each)),
      ]);
      this.contents.upload(Int32Array.from(slots), vectors);
    }
  }
}
