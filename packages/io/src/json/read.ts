import type { BufferOf } from '@warpdock/core';
import { Pace } from '../bytes/pace.js';
import type { ByteSource } from '../bytes/source.js';
import { isReadable, NotText, unreadable } from '../columns/fault.js';
import type { Contents, Request } from '../contents.js';
import type { Allocations } from '../device/allocations.js';
import type { Batch, DeviceColumn } from '../device/column.js';
import { uploadBatches, uploadColumn } from '../device/upload.js';
import type { Workspace } from '../device/workspace.js';
import { quote } from '../errors.js';
import type { Format } from '../format.js';
import type { HostBatch } from '../host/column.js';
import { notInEncoding } from '../text/decode.js';
import { JsonArray } from './array.js';
import type { JsonColumn, TextSpans } from './column.js';
import { JsonDocument, type Steps } from './document.js';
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
  const reader = new RecordBatches(tokens, data as JsonRecords, request.name, source.size);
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

class RecordBatches {
  readonly #pace = new Pace();

  constructor(
    private readonly tokens: JsonTokens,
    private readonly records: JsonRecords,
    private readonly file: string,
    private readonly size: number | undefined,
  ) {}

  async *batches(work: Workspace, steps: Steps): AsyncGenerator<Batch> {
    const { tokens, records, size } = this;
    for (let isLast = false, rowsBefore = 0; !isLast; rowsBefore = records.rows) {
      isLast = Boolean((await steps.next()).done);
      const bytes = tokens.bytesPassed;
      const picked = records.columns.endBatch(records.rows, bytes, isLast);
      const memory = work.open();
      const columns = await this.#upload(work, memory, picked);
      tokens.keepFromHere();
      const expectedRows = size && !isLast ? Math.ceil((records.rows * size) / bytes) : undefined;
      yield { rows: records.rows - rowsBefore, columns, expectedRows };
      work.close(memory);
    }
  }

  async #upload(
    work: Workspace,
    memory: Allocations,
    picked: readonly JsonColumn[],
  ): Promise<Batch['columns']> {
    let text: BufferOf<'uint8'> | undefined;
    // A column may be picked twice.
    const uploaded = new Map<JsonColumn, Batch['columns'][number]>();
    for (const column of new Set(picked)) {
      const taken = column.take(this.records.rows);
      try {
        if (isReadable(taken) && 'spans' in taken) {
          text ??= this.tokens.copyKept(memory);
          uploaded.set(column, await numberTexts(work, memory, text, taken));
        } else uploaded.set(column, isReadable(taken) ? uploadColumn(memory, taken) : taken);
      } catch (error) {
        if (error instanceof NotText) throw notInEncoding(this.file, `the text of ${quote(column.name)}`);
        column.fault = unreadable(column.name, error);
        uploaded.set(column, column.fault);
      }
      if (this.#pace.isDue) await this.#pace.pause();
    }
    return picked.map((column) => uploaded.get(column) as DeviceColumn);
  }
}

async function numberTexts(
  work: Workspace,
  memory: Allocations,
  text: BufferOf<'uint8'>,
  { name, rows, spans, valid }: TextSpans,
): Promise<DeviceColumn> {
  const numbering = work.numberingOf(name);
  const raw = await numbering.codesOf(memory, text, memory.upload(spans, 'uint32', [rows, 2]));
  return { name, rows, type: numbering.type, raw, valid: valid && memory.upload(valid, 'bool', rows) };
}
