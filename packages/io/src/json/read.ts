import type { BufferOf } from '@warpdock/core';
import { pace } from '../bytes/pace.js';
import type { ByteSource } from '../bytes/source.js';
import { isReadable, NotText, unreadable } from '../columns/fault.js';
import type { Contents, Request } from '../contents.js';
import type { Allocations } from '../device/allocations.js';
import type { Batch, TypedColumn } from '../device/column.js';
import { uploadBatches, uploadColumn } from '../device/upload.js';
import type { Workspace } from '../device/workspace.js';
import { quote } from '../errors.js';
import type { Format } from '../format.js';
import type { HostBatch } from '../host/column.js';
import { notInEncoding } from '../text/decode.js';
import { JsonArray } from './array.js';
import type { JsonColumn } from './column.js';
import { JsonDocument, type Steps } from './document.js';
import { JsonObjects } from './objects.js';
import type { JsonRecords } from './records.js';
import { JsonTokens } from './tokens.js';

/** JSON Lines under another name are known by this many bytes. */
const LOOK_AHEAD = 256 * 1024;
/** A value ends on the first line, and the next line starts another. */
const LINES = /^\s*[[{][^\n]*[\]}][ \t\r]*\n\s*[[{]/;
const ARRAY_OF_RECORDS = /^\s*\[\s*\{/;

/** `source` is UTF-8. */
export async function openJson(
  format: Format | undefined,
  source: ByteSource,
  request: Request,
): Promise<Contents> {
  const start = (await source.peek(LOOK_AHEAD)).toString();
  const isLines = (format === 'jsonl' || LINES.test(start)) && !ARRAY_OF_RECORDS.test(start);
  const tokens = source.alsoClose(new JsonTokens(request.name, source));
  const document = new JsonDocument(tokens, request);
  const steps = isLines ? document.readLines() : document.read();
  await steps.next();
  const { data } = document;
  const found = isLines ? 'jsonl' : 'json';
  if (data instanceof JsonArray)
    return {
      format: found,
      isArray: true,
      batches: (work) => uploadBatches(work, batchesOfArray(document, data, steps)),
      shape: () => document.shape,
    };
  if (data instanceof JsonObjects)
    return { format: found, isArray: false, batches: () => batchesOfObjects(data, steps) };
  const reader = new RecordBatches(tokens, data as JsonRecords, source);
  return { format: found, isArray: false, batches: (work) => reader.batches(work, steps) };
}

async function* batchesOfArray(
  document: JsonDocument,
  array: JsonArray,
  steps: Steps,
): AsyncGenerator<HostBatch> {
  for (let isLast = false; !isLast; ) {
    isLast = Boolean((await steps.next()).done);
    // Asking for the shape checks it against the number of values.
    const batch = array.take(isLast && Boolean(document.shape));
    if (batch) yield batch;
  }
}

async function* batchesOfObjects(objects: JsonObjects, steps: Steps): AsyncGenerator<Batch> {
  for (let isLast = false; !isLast; ) {
    isLast = Boolean((await steps.next()).done);
    yield objects.take(isLast);
  }
}

type Column = Batch['columns'][number];

/** A column of text whose rows are on the device, and have yet to get their codes. */
interface Unnumbered extends Pick<TypedColumn, 'name' | 'rows' | 'valid'> {
  readonly text: BufferOf<'uint8'>;
  readonly spans: BufferOf<'uint32'>;
}

class RecordBatches {
  constructor(
    private readonly tokens: JsonTokens,
    private readonly records: JsonRecords,
    private readonly source: ByteSource,
  ) {}

  async *batches(work: Workspace, steps: Steps): AsyncGenerator<Batch> {
    const { tokens, records, source } = this;
    let ahead: ReturnType<Steps['next']> | undefined;
    try {
      for (let isLast = false, rowsBefore = 0; !isLast; ) {
        isLast = Boolean((await (ahead ?? steps.next())).done);
        const [rows, bytes] = [records.rows, tokens.bytesPassed];
        const picked = records.columns.endBatch(rows, bytes, isLast);
        const memory = work.open();
        // A column may be picked twice.
        const uploaded = await this.#upload(memory, new Set(picked));
        tokens.keepFromHere();
        // The next records are read while these texts are numbered, unless that could wait for a stream.
        ahead = source.isFile && !isLast ? steps.next() : undefined;
        ahead?.catch(() => {});
        for (const [column, own] of uploaded)
          if ('spans' in own) uploaded.set(column, await this.#number(work, memory, column, own));
        const expectedRows = source.size && !isLast ? Math.ceil((rows * source.size) / bytes) : undefined;
        yield {
          rows: rows - rowsBefore,
          columns: picked.map((column) => uploaded.get(column) as Column),
          expectedRows,
        };
        work.close(memory);
        rowsBefore = rows;
      }
    } finally {
      await Promise.allSettled([ahead]);
    }
  }

  async #upload(
    memory: Allocations,
    columns: Iterable<JsonColumn>,
  ): Promise<Map<JsonColumn, Column | Unnumbered>> {
    let text: BufferOf<'uint8'> | undefined;
    const uploaded = new Map<JsonColumn, Column | Unnumbered>();
    for (const column of columns) {
      const taken = column.take(this.records.rows);
      if (isReadable(taken) && 'spans' in taken) {
        const { name, rows, spans, valid } = taken;
        text ??= this.tokens.copyKept(memory);
        uploaded.set(column, {
          name,
          rows,
          text,
          spans: memory.upload(spans, 'uint32', [rows, 2]),
          valid: valid && memory.upload(valid, 'bool', rows),
        });
      } else uploaded.set(column, isReadable(taken) ? uploadColumn(memory, taken) : taken);
      if (pace.isDue) await pace.pause();
    }
    return uploaded;
  }

  async #number(
    work: Workspace,
    memory: Allocations,
    column: JsonColumn,
    { text, spans, ...rest }: Unnumbered,
  ): Promise<Column> {
    const numbering = work.numberingOf(column.name);
    try {
      return { ...rest, type: numbering.type, raw: await numbering.codesOf(memory, text, spans) };
    } catch (error) {
      if (error instanceof NotText)
        throw notInEncoding(this.source.name, `the text of ${quote(column.name)}`);
      column.fault = unreadable(column.name, error);
      return column.fault;
    }
  }
}
