export const MAX_HEADER_BYTES = 65_535;
/** Core's own limit. */
export const MAX_RANK = 32;
/** Of one line of a table, or one token of JSON, in characters. */
export const MAX_LINE_LENGTH = 16 * 1024 * 1024;
