// What `scanJson` writes. The constants are in the order of the enums in scan_json.cu.

/**
 * A token is four uint32: its first byte, its length times 16 plus its kind, and 64 bits of value. The bytes of a string or a key
 * are those between the quotes.
 */
export const JSON_TOKENS = {
  /** Its value is an int64. */
  integer: 0,
  /** Its value is a float64. */
  float: 1,
  /** Its value is a uint64 that is too large for int64. */
  unsigned: 2,
  /** Its value is its length once the escapes are decoded. */
  string: 3,
  /** Equal keys of one piece have the same small value, as long as there aren't thousands of different ones. */
  key: 4,
  null: 5,
  true: 6,
  false: 7,
  /** Any other bare word, and the rare number that needs a closer look, such as -0. */
  word: 8,
  /** A string with an escape that JSON lacks, or with half of a surrogate pair. */
  badString: 9,
  openArray: 10,
  openObject: 11,
  closeArray: 12,
  closeObject: 13,
} as const;

/** What may come next. */
export const JSON_EXPECTS = ['value', 'valueOrClose', 'keyOrClose', 'key', 'colon', 'commaOrClose'] as const;

export const JSON_FAULTS = ['none', 'unexpected', 'tooDeep', 'openString', 'tooLong'] as const;

export const JSON_LIMITS = { depth: 64, tokenBytes: 2 ** 24 } as const;

export interface JsonState {
  readonly depth: number;
  /** Whether the innermost open bracket is an object's. */
  readonly isInObject: boolean;
  readonly expects: (typeof JSON_EXPECTS)[number];
  readonly fault: (typeof JSON_FAULTS)[number];
  /** The bytes of the piece that were scanned. The next piece must start with the rest. */
  readonly used: number;
  /** The place after those bytes, from 0. A column counts characters. */
  readonly line: number;
  readonly column: number;
}

export const JSON_STATE_CELLS = 7;

export function jsonStateOf(cells: BigInt64Array): JsonState {
  const [depth = 0, , expects = 0, fault = 0, used = 0, line = 0, column = 0] = Array.from(cells, Number);
  return {
    depth,
    isInObject: ((cells[1] as bigint) & 1n) === 1n,
    expects: JSON_EXPECTS[expects] as JsonState['expects'],
    fault: JSON_FAULTS[fault] as JsonState['fault'],
    used,
    line,
    column,
  };
}
