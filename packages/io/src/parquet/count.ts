import { ByteSource } from '../bytes/source.js';
import { readFooter } from './footer.js';

/** Undefined if a file can't tell. Reading it will then say why. */
export async function countRows(paths: readonly string[]): Promise<number | undefined> {
  let rows = 0;
  try {
    for (const path of paths) {
      const source = ByteSource.ofRegularFile(path, undefined);
      rows += (await readFooter(await source.rest()).finally(() => source.close())).rows;
    }
  } catch {
    return undefined;
  }
  return Number.isSafeInteger(rows) && rows >= 0 ? rows : undefined;
}
