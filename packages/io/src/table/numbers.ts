// Numbers as people write them: decimal commas, grouped thousands and typographic minus signs.
import { looksLikeNumber, Refusal } from '../text/cell.js';

export type DecimalMark = '.' | ',';

const GROUPED: Record<DecimalMark, RegExp> = {
  '.': /^[+-]?[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[\s'’]\d{3})+)(?:\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[\s'’]\d{3})+)(?:,\d*)?$/,
};

/** The number in plain form if `mark` is its decimal mark, else undefined. */
function plainForm(cell: string, mark: DecimalMark): string | undefined {
  const text = cell.trim().replace('−', '-');
  if (GROUPED[mark].test(text))
    return text.replace(mark === '.' ? /[^\d.+-]/g : /[^\d,+-]/g, '').replace(',', '.');
  if (mark === ',' && (text.includes('.') || /^[+-]?,|,$/.test(text))) return undefined;
  const plain = mark === ',' ? text.replace(',', '.') : text;
  return looksLikeNumber(plain) ? plain : undefined;
}

export function isNumeric(cell: string): boolean {
  return (plainForm(cell, '.') ?? plainForm(cell, ',')) !== undefined || /^(true|false)$/i.test(cell);
}

export function isMissing(cell: string): boolean {
  return /^(|#?n\/?a|null|none)$/i.test(cell);
}

/** The mark that a cell proves, if only one of them makes it a number. */
function markProvedBy(cell: string): DecimalMark | undefined {
  const [withPoint, withComma] = [plainForm(cell, '.'), plainForm(cell, ',')];
  if ((withPoint === undefined) === (withComma === undefined)) return undefined;
  return withPoint === undefined ? ',' : '.';
}

/** One file's way of writing numbers. It is never guessed: 1,234 needs another cell, or the user, to settle it. */
export class NumberStyle {
  #mark: DecimalMark | undefined;
  /** Semicolons come from places where 1.234 may well be a thousand. */
  readonly #doubtsPoints: boolean;

  constructor(given: DecimalMark | undefined, sample: readonly string[], delimiter: string) {
    this.#mark = given;
    for (let index = 0; index < sample.length && !this.#mark; index++)
      this.#mark = markProvedBy(sample[index] as string);
    this.#doubtsPoints = delimiter === ';' || (!this.#mark && sample.some((cell) => cell.includes(',')));
  }

  /** Whether plain numbers can skip `toPlain`. */
  get hasDecimalPoint(): boolean {
    return this.#mark === '.';
  }

  /** What isn't a number comes back as it is. */
  toPlain(cell: string): string | Refusal {
    if (!/[^\d-]/.test(cell)) return cell;
    this.#mark ??= markProvedBy(cell);
    if (this.#mark) {
      const plain = plainForm(cell, this.#mark);
      if (plain !== undefined || !markProvedBy(cell)) return plain ?? cell;
      return new Refusal(
        `does not have this file's decimal mark, "${this.#mark}". Mend it, or pass --decimal`,
      );
    }
    const withPoint = plainForm(cell, '.');
    if (withPoint === plainForm(cell, ',')) return withPoint ?? cell;
    if (cell.includes('.') && !this.#doubtsPoints) {
      this.#mark = '.';
      return withPoint ?? cell;
    }
    const sign = cell.includes(',') ? 'comma' : 'point';
    return new Refusal(
      `is ambiguous: its ${sign} may be decimal or mark thousands. Pass --decimal , or --decimal .`,
    );
  }
}
