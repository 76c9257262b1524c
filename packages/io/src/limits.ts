export const MAX_HEADER_BYTES = 65_535;
/** Core's own limit. */
export const MAX_RANK = 32;
/** Of one row of delimited text, in bytes. */
export const MAX_LINE_LENGTH = 16 * 1024 * 1024;
/** A record's bytes are held until it ends. */
export const MAX_JSON_RECORD_BYTES = 2 ** 30;
/** Records of JSON may make a table of this many cells, and beyond that, this many for each byte of their text. */
export const MAX_JSON_CELLS = { count: 2 ** 24, perByte: 16 };
export const MAX_COLUMNS = 65_536;
/** The distinct texts of one column, and their characters in all. They stay on the JavaScript heap. */
export const MAX_LABELS = 16_000_000;
export const MAX_LABEL_CHARACTERS = 2 ** 29;
/** Of a Parquet footer, an Arrow message's metadata, or a .safetensors header. */
export const MAX_METADATA_BYTES = 100_000_000;
/** What a library has to hold at once, decompressed: a page of Parquet, or a buffer of Arrow. */
export const MAX_BLOCK_BYTES = 2 ** 31 - 1;
export const MAX_PAGE_VALUES = 2 ** 26;
/** gzip may give this many bytes, and beyond that, this many times what it has read. */
export const MAX_GZIP = { bytes: 2 ** 28, ratio: 200 };
export const MAX_VECTOR_LENGTH = 2 ** 24;
/** An image is held whole on the host, both as its file and as its pixels. */
export const MAX_IMAGE = { pixels: 2 ** 28, bytes: 2 ** 30, fileBytes: 2 ** 31 - 1 };
