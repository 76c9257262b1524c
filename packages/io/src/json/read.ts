import { BATCH_CHARACTERS, type Contents, type Request } from '../contents.js';
import { uploadBatches } from '../device/upload.js';
import type { Format } from '../format.js';
import type { HostBatch } from '../host/column.js';
import type { Text } from '../text/decode.js';
import { JsonArray } from './array.js';
import { JsonDocument } from './document.js';
import type { JsonRecords } from './records.js';
import { END, JsonTokens } from './tokens.js';

/** JSON Lines under another name are known by this many characters. */
const LOOK_AHEAD = 256 * 1024;
/** A value ends on the first line, and the next line starts another. */
const LINES = /^\s*[[{][^\n]*[\]}][ \t\r]*\n\s*[[{]/;

const ARRAY_OF_RECORDS = /^\s*\[\s*\{/;

export async function openJson(format: Format | undefined, text: Text, request: Request): Promise<Contents> {
  const chunks = text.chunks[Symbol.asyncIterator]();
  const tokens = new JsonTokens(request.name);
  const document = new JsonDocument(tokens, request);
  let next = await chunks.next();
  while (!next.done && next.value.length < LOOK_AHEAD) {
    const more = await chunks.next();
    if (more.done) break;
    next = { value: next.value + more.value };
  }
  const start = next.value ?? '';
  const isLines = (format === 'jsonl' || LINES.test(start)) && !ARRAY_OF_RECORDS.test(start);
  const reader = isLines ? document.readLines() : document.read();
  reader.next();
  let [isDone, characters] = [false, 0];

  async function readChunk(): Promise<void> {
    tokens.feed(next.value, (token) => reader.next(token));
    if (next.done) {
      reader.next(END);
      isDone = true;
    } else {
      characters += next.value.length;
      next = await chunks.next();
    }
  }
  async function readSome(): Promise<void> {
    while (!isDone && characters < BATCH_CHARACTERS) await readChunk();
    characters = 0;
  }

  async function* ofArray(array: JsonArray): AsyncGenerator<HostBatch> {
    do {
      await readSome();
      // Asking for the shape checks it against the number of values.
      const batch = array.take(isDone && Boolean(document.shape));
      if (batch) yield batch;
    } while (!isDone);
  }
  async function* ofRecords(records: JsonRecords): AsyncGenerator<HostBatch> {
    do {
      await readSome();
      if (isDone) records.finish();
      records.isBatchDue = true;
      yield* records.ready.splice(0);
    } while (!isDone);
  }

  while (!document.data) await readChunk();
  const { data } = document;
  const found = isLines ? 'jsonl' : 'json';
  if (data instanceof JsonArray)
    return {
      format: found,
      isArray: true,
      batches: (work) => uploadBatches(work, ofArray(data)),
      shape: () => document.shape,
    };
  return { format: found, isArray: false, batches: (work) => uploadBatches(work, ofRecords(data)) };
}
