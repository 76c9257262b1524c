// Writes a store's records as JSON Lines, spelled so that an import gives each value back as it is.
import { WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import { formatOfName, writeText } from '@warpdock/io';
import type { StoredRecord } from '../api.js';
import { identityOf } from '../file/place.js';
import { checkPath } from '../input/path.js';
import type { Listing } from '../listing.js';
import { shortFloat32 } from '../numbers/digits.js';
import { Pace } from '../schedule/pace.js';

const CHARACTERS_PER_WRITE = 2 ** 18;
const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<=[:,[])-?\d{16,}(?=[,\]}])/g;

function vectorText(vector: Float32Array): string {
  const numbers = Array.from(vector, shortFloat32);
  if (!numbers.some((value) => Object.is(value, -0))) return JSON.stringify(numbers);
  return `[${numbers.map((value) => (Object.is(value, -0) ? '-0.0' : value))}]`;
}

/** An import takes an integer beyond 2^53 for one that a number would round. A point shows that it is a float. */
function metadataText(metadata: object): string {
  const text = JSON.stringify(metadata);
  if (!/[:,[]-?\d{16}/.test(text)) return text;
  return text.replace(STRING_OR_LONG_INTEGER, (found) => (found.startsWith('"') ? found : `${found}.0`));
}

const lineOf = ({ id, vector, metadata }: StoredRecord): string =>
  `{"id":${JSON.stringify(id)},"vector":${vectorText(vector)},"metadata":${metadataText(metadata)}}\n`;

function checkTarget(given: unknown, storePath: string): string | NodeJS.WritableStream {
  if (typeof Object(given).write === 'function') return given as NodeJS.WritableStream;
  const path = checkPath('export file', given);
  if (formatOfName(path) !== 'jsonl') {
    const expected = 'a name that ends in .jsonl or .jsonl.gz';
    throw mismatch(
      'ERR_ARGUMENT',
      'export file',
      expected,
      describeValue(path),
      'Only JSON Lines holds all metadata.',
    );
  }
  if (identityOf(path) && identityOf(path) === identityOf(storePath))
    throw new WarpdockError('ERR_FILE', `${path}: it is the store's own file. Export to another.`);
  return path;
}

/** Resolves with the number of records. */
export async function exportLines(listing: Listing, given: unknown): Promise<number> {
  async function* pieces(): AsyncGenerator<string> {
    const pace = new Pace();
    let text = '';
    for (let records = await listing.next(); records; records = await listing.next()) {
      for (const record of records) {
        if (pace.isDue) await pace.pause();
        text += lineOf(record);
        if (text.length < CHARACTERS_PER_WRITE) continue;
        yield text;
        text = '';
      }
    }
    yield text;
  }
  await writeText(checkTarget(given, listing.file.location), 'jsonl', pieces());
  return listing.keys.length;
}
