import type { Format } from './format.js';
import { Output, type Target } from './output.js';

/** Writes text that the caller has laid out in `format`, as the other writers write: safely, and zipped if the name says so. */
export async function writeText(
  target: Target,
  format: Format,
  pieces: AsyncIterable<string>,
): Promise<void> {
  return new Output('writeText', target, undefined, [format]).write(async (write) => {
    for await (const piece of pieces) await write(piece);
  });
}
