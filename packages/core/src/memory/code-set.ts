/** What the integers in a buffer stand for, such as the labels of a column of text. A library defines it. */
export interface CodeSet {
  /** How an error names it. */
  readonly description: string;
  /** What to do about codes of two sets that don't agree. */
  readonly remedy: string;
  /** If a code that is in both means the same in both, the one that has all their codes. */
  joinedWith(other: CodeSet): CodeSet | undefined;
}
