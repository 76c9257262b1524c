/** The state of a file between two writes. */
export interface Moment {
  readonly revision: number;
  /** A file of version 1 has none. */
  readonly digest: number | null;
  readonly size: number;
  /** The number of changes that have been logged. */
  readonly position: number;
}

export const isSameMoment = (known: Moment, found: Moment): boolean =>
  known.revision === found.revision && (found.digest === null || known.digest === found.digest);
