// Says where each stretch's pages are unpacked, and where their entries go.
import { CODECS, layoutRow, STORED } from '@warpdock/kernels-decode';
import { Arena, SPAN_BYTES } from '../device/fields.js';
import type { Codec } from '../device/unpack.js';
import { codecOf, type ScannedStretch } from './pages.js';

/** Where a column's entries go, and the numbers of its pages. */
export interface ColumnPlan {
  readonly stretches: readonly ScannedStretch[];
  readonly count: number;
  readonly spanCount: number;
  readonly valuesAt: number;
  readonly entriesAt: number;
  readonly spansAt: number;
  readonly firstPage: number;
  readonly endPage: number;
}

export class Plan {
  readonly columns: ColumnPlan[] = [];
  /** A row for each stretch, as `planPages` takes them. */
  readonly layouts: number[][] = [];
  readonly codecs = new Set<Codec>();
  readonly unpacked = new Arena();
  readonly target = new Arena();
  pages = 0;
  hasChecksums = false;
  /** Whether a dictionary has to be decoded before it can be used. */
  decodesDictionaries = false;

  addColumn(stretches: readonly ScannedStretch[]): void {
    const { target, pages: firstPage } = this;
    const type = (stretches[0] as ScannedStretch).leaf.page;
    const hasAnyWidth = type.stored === STORED.text || type.storedWidth === 0;
    const spansOf = ({ totals }: ScannedStretch): number =>
      hasAnyWidth ? totals.dictionaryValues + totals.directValues : totals.prefixedValues;
    const count = stretches.reduce((total, { totals }) => total + totals.values, 0);
    const spanCount = stretches.reduce((total, stretch) => total + spansOf(stretch), 0);
    const valuesAt = target.take(count * type.width);
    const entriesAt = target.take(type.maxDefinition > 0 ? count : 0);
    const spansAt = target.take(spanCount * SPAN_BYTES);
    let [entry, firstSpan] = [0, 0];
    for (const stretch of stretches) {
      const { firstHeader, totals } = stretch;
      const codec = codecOf(stretch);
      const dictionaryValues = hasAnyWidth ? totals.dictionaryValues : 0;
      const layout = {
        firstHeader,
        pages: totals.pages,
        firstPage: this.pages,
        codec: CODECS[codec],
        unpackedAt: this.unpacked.take(totals.room),
        valuesAt: valuesAt + entry * type.width,
        entriesAt: entriesAt + entry,
        spansAt: spansAt + firstSpan * SPAN_BYTES,
        firstSpan,
        dictionaryValuesAt: target.take(dictionaryValues * type.width),
      };
      this.layouts.push(layoutRow(layout, type));
      this.codecs.add(codec);
      this.pages += totals.pages;
      this.hasChecksums ||= totals.checksums > 0;
      this.decodesDictionaries ||= dictionaryValues > 0;
      entry += totals.values;
      firstSpan += spansOf(stretch);
    }
    this.columns.push({
      stretches,
      count,
      spanCount,
      valuesAt,
      entriesAt,
      spansAt,
      firstPage,
      endPage: this.pages,
    });
  }
}
