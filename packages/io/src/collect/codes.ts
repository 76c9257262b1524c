// Tells core which labels a buffer's codes stand for, so that a kernel refuses codes of different labels.
import type { BufferOf, DType } from '@warpdock/core';
import { type CodeSet, codesOf, markCodes, mismatch } from '@warpdock/core/extend';
import { quote } from '../errors.js';

/** Its texts may be made only when they are asked for, and may grow. */
interface Labels {
  readonly texts: readonly string[];
}

const SHOWN_LABELS = 3;
const sets = new WeakMap<object, LabelSet>();

class LabelSet implements CodeSet {
  readonly remedy =
    "Give one column the other's labels first, with io's recode(column, other). To compute with codes as plain numbers, cast them.";
  /** How many labels are known to equal those of another set. */
  readonly #equal = new WeakMap<LabelSet, number>();

  constructor(private readonly labels: Labels) {}

  get description(): string {
    const { texts } = this.labels;
    const shown = texts.slice(0, SHOWN_LABELS).map((text) => quote(text));
    return `the labels [${[...shown, ...(texts.length > SHOWN_LABELS ? ['…'] : [])].join(', ')}]`;
  }

  joinedWith(other: CodeSet): CodeSet | undefined {
    if (!(other instanceof LabelSet)) return undefined;
    const [mine, theirs] = [this.labels.texts, other.labels.texts];
    const shared = Math.min(mine.length, theirs.length);
    let equal = this.#equal.get(other) ?? 0;
    while (equal < shared && mine[equal] === theirs[equal]) equal++;
    this.#equal.set(other, equal);
    return equal < shared ? undefined : mine.length < theirs.length ? other : this;
  }
}

function setOf(labels: Labels): LabelSet {
  if (!sets.has(labels)) sets.set(labels, new LabelSet(labels));
  return sets.get(labels) as LabelSet;
}

export function markLabels(codes: BufferOf<DType>, labels: Labels): void {
  markCodes(codes, setOf(labels));
}

/** The strings to give a user, which `checkLabels` then knows. */
export function handOutLabels(labels: Labels): readonly string[] {
  sets.set(labels.texts, setOf(labels));
  return labels.texts;
}

/** Refuses codes that are given with another column's labels. An array of the user's own may rename labels, and so passes. */
export function checkLabels(subject: string, codes: BufferOf<DType>, labels: readonly string[]): void {
  const [own, given] = [codesOf(codes), sets.get(labels)];
  if (own && given && !given.joinedWith(own))
    throw mismatch(
      'ERR_ARGUMENT',
      subject,
      `${own.description}, which its codes stand for`,
      given.description,
      'Give the labels of the column that the codes came from.',
    );
}
