// A spreadsheet runs a cell that starts with one of these marks as a formula, unless an apostrophe comes first.
// Text that already starts with apostrophes before such a mark gets one more, so that reading can always take one away.
import { inSteps } from '../bytes/pace.js';
import type { PackedTexts } from '../columns/labels.js';
import { quote } from '../errors.js';
import { type WriteTableOptions, warn } from '../options.js';
import { startOf } from '../write/texts.js';

const FORMULA = /^'*(?:\s*[=+\-@]|[\t\r])/;
/** As a formula, it can only be that number. */
const SIGNED_NUMBER = /^[+-]\d+(?:\.\d+)?$/;
const APOSTROPHE = 0x27;

const needsGuard = (text: string): boolean => FORMULA.test(text) && !SIGNED_NUMBER.test(text);

export function unguard(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}

/** 1 for each byte with which such a text may start. Blanks beyond ASCII start with the last five. */
const MAY_START = new Uint8Array(256);
for (const byte of [...Buffer.from("'=+-@ \t\n\v\f\r"), 0xc2, 0xe1, 0xe2, 0xe3, 0xef]) MAY_START[byte] = 1;

/** Puts the apostrophes in for one file, and warns of the first. */
export class FormulaGuard {
  #hasWarned = false;

  constructor(private readonly options: WriteTableOptions) {}

  ofName(name: string): string {
    if (!needsGuard(name)) return name;
    this.#warn(`The name ${quote(name)}`);
    return `'${name}`;
  }

  async ofTexts(column: string, texts: PackedTexts): Promise<PackedTexts> {
    const { bytes, ends } = texts;
    const found: number[] = [];
    await inSteps(ends.length, (begin, end) => {
      for (let index = begin; index < end; index++) {
        const start = startOf(ends, index);
        if (!MAY_START[bytes[start] ?? 0]) continue;
        const text = bytes.toString('utf8', start, ends[index]);
        if (!needsGuard(text)) continue;
        if (found.push(index) === 1) this.#warn(`The text ${quote(text)} in ${quote(column)}`);
      }
    });
    if (found.length === 0) return texts;
    const guarded = { bytes: Buffer.allocUnsafeSlow(bytes.length + found.length), ends: ends.slice() };
    bytes.copy(guarded.bytes, 0, 0, startOf(ends, found[0] as number));
    await inSteps(found.length, (begin, end) => {
      for (let before = begin; before < end; before++) {
        const [first, next] = [found[before] as number, found[before + 1] ?? ends.length];
        const start = startOf(ends, first);
        guarded.bytes[start + before] = APOSTROPHE;
        bytes.copy(guarded.bytes, start + before + 1, start, startOf(ends, next));
        for (let index = first; index < next; index++)
          guarded.ends[index] = (ends[index] as number) + before + 1;
      }
    });
    return guarded;
  }

  #warn(subject: string): void {
    if (this.#hasWarned) return;
    this.#hasWarned = true;
    const change = `${subject} could run as a formula in a spreadsheet, so it and any like it are written after an apostrophe.`;
    warn(
      this.options,
      `${change} To write them unchanged, give { escapeFormulas: false } or --no-escape-formulas.`,
    );
  }
}
