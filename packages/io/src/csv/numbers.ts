// Numbers as people write them: decimal commas, grouped thousands and typographic minus signs.
import { looksLikeNumber, Refusal } from '../host/cell.js';

export type DecimalMark = '.' | ',';

/** Longer cells aren't tried as numbers while a table's layout is worked out. */
const LONGEST_NUMBER = 2000;

/** A quick test, which most other cells fail. */
const MAY_BE_NUMBER = /^\s*[+−-]?(?:[\d.][\d.,\s'’]*(?:e[+−-]?\d+)?|nan|inf|infinity|∞)\s*$/i;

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

export function isNumber(cell: string): boolean {
  if (cell.length > LONGEST_NUMBER || !MAY_BE_NUMBER.test(cell)) return false;
  return looksLikeNumber(cell) || (plainForm(cell, '.') ?? plainForm(cell, ',')) !== undefined;
}

export function isBool(cell: string): boolean {
  return cell.length <= 5 && /^(true|false)$/i.test(cell);
}

/** A list of numbers, as Python, NumPy, JSON and PostgreSQL write one. */
export function isList(cell: string): boolean {
  return /^[[{]\s*(?:[-+]?\.?\d[\d.e+-]*[\s,\]}]|-?inf|nan|np\.|\])/i.test(cell) && /[\]}]$/.test(cell);
}

export function itemsOfList(cell: string): string[] {
  const inside = cell
    .slice(1, -1)
    .replace(/np\.\w+\(([^()]*)\)/g, '$1')
    .trim();
  return inside === '' ? [] : inside.split(/\s*,\s*|\s+/);
}

/** Whether an array could hold it. */
export function isNumeric(cell: string): boolean {
  return isNumber(cell) || isBool(cell) || isList(cell);
}

/** The last cell of a line may end in a comment. */
export function withoutRemark(cell: string): string {
  return (cell.includes('#') ? cell.replace(/\s#.*/, '') : cell).trim();
}

export function isMissing(cell: string): boolean {
  return cell.length <= 4 && /^(|#?n\/?a|null|none)$/i.test(cell);
}

export const isWhole = (cell: string): boolean => /^[+-]?\d+$/.test(cell);

/** The mark that a cell proves, if only one of them makes it a number. */
function markProvedBy(cell: string): DecimalMark | undefined {
  if (!/[.,]/.test(cell)) return undefined;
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

  /** The character code of the decimal mark, or -1 until a cell has shown it. */
  get markCode(): number {
    return this.#mark?.charCodeAt(0) ?? -1;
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
