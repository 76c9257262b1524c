import { MAX_LABEL_CHARACTERS, MAX_LABELS } from '../limits.js';
import { ColumnFault } from './fault.js';

/** The distinct texts of a column, numbered as they first appear. */
export class Labels {
  readonly #codes = new Map<string, number>();
  #characters = 0;

  constructor(readonly texts: string[] = []) {}

  codeOf(text: string): number {
    const known = this.#codes.get(text);
    if (known !== undefined) return known;
    this.#characters += text.length;
    if (this.texts.length === MAX_LABELS || this.#characters > MAX_LABEL_CHARACTERS)
      throw new ColumnFault(
        `has more text than the limit of ${MAX_LABELS} distinct values or ${MAX_LABEL_CHARACTERS} characters`,
      );
    // V8 keeps a slice as a pointer into the text that it was cut from. Joining first makes a copy, which lets that text go.
    const label = ` ${text}`.slice(1);
    this.#codes.set(label, this.texts.length);
    return this.texts.push(label) - 1;
  }
}

/** For a reader that only counts rows, and so needn't keep any text. */
export class NoLabels extends Labels {
  override codeOf(): number {
    return 0;
  }
}
