/** Some records as flat arrays, which pass between threads at little cost. */
export interface Piece {
  /** Each record's key in the file. */
  readonly keys: Float64Array;
  /** Each record's id and then its metadata as JSON, in UTF-8. */
  readonly texts: Uint8Array;
  /** Record i has its id from offsets[2i] in `texts`, and its metadata from offsets[2i + 1] to offsets[2i + 2]. */
  readonly offsets: Uint32Array;
  /** In the store's dtype. */
  readonly vectors: Uint8Array;
}

/** Few enough to convert or upload within a slice of time, and to fit SQLite's longest blob whatever their metadata. */
export function rowsPerPiece(dimension: number): number {
  return Math.min(512, Math.ceil(2 ** 17 / dimension));
}

export function offsetsOf({ offsets }: Piece, row: number): [id: number, metadata: number, end: number] {
  return [offsets[2 * row] as number, offsets[2 * row + 1] as number, offsets[2 * row + 2] as number];
}

/** `strings` has each record's id and then its metadata. */
export function packTexts(strings: readonly string[]): Pick<Piece, 'texts' | 'offsets'> {
  const offsets = new Uint32Array(strings.length + 1);
  let length = 0;
  for (const [index, text] of strings.entries()) {
    length += Buffer.byteLength(text);
    offsets[index + 1] = length;
  }
  const texts = Buffer.allocUnsafeSlow(length);
  for (const [index, text] of strings.entries()) texts.write(text, offsets[index] as number);
  return { texts, offsets };
}

/** The same memory, with Buffer's methods. Only plain typed arrays arrive from another thread. */
export function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

export function memoryOf({ keys, texts, offsets, vectors }: Piece): ArrayBuffer[] {
  return [keys, texts, offsets, vectors].map(({ buffer }) => buffer as ArrayBuffer);
}
