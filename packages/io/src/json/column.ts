import type { DType } from '@warpdock/core';
import { NULL_SPAN } from '@warpdock/kernels-decode';
import { raggedRow, type Unreadable, unreadable } from '../columns/fault.js';
import { MILLISECONDS_TYPE, nullValue, numbersType } from '../columns/type.js';
import { dtypeOfText, type Request } from '../contents.js';
import type { HostColumn } from '../host/column.js';
import type { Values, ValuesType } from '../host/values.js';
import { requestedKind } from '../options.js';
import { JsonNumbers } from './numbers.js';

export type Kind = 'number' | 'bool' | 'time' | 'text' | 'list';

/** Some rows of a column of text: the first byte and the length of each, among the bytes that the tokens have kept. */
export interface TextSpans {
  readonly name: string;
  readonly rows: number;
  readonly spans: Uint32Array;
  readonly valid: Uint8Array | undefined;
}

/** Collects the rows of one member of the records. Nulls take no memory until the rows are taken. */
export class JsonColumn {
  /** It is settled once, by `begin`. */
  kind: Kind | undefined = undefined;
  /** The values or the items of the rows that aren't null. It is there once the kind is. */
  numbers!: JsonNumbers;
  /** Once this is set, the column takes no more rows. */
  fault: Unreadable | undefined = undefined;
  /** The rows so far, taken or not. */
  rows: number;
  readonly wanted: DType | 'text' | 'time' | undefined;
  #takenRows: number;
  /** Where each run of nulls starts and ends. */
  #nulls: number[] = [];
  #spans = new Uint32Array(0);
  #spanCells = 0;
  #width: number | undefined = undefined;

  constructor(
    readonly name: string,
    private readonly request: Request,
    firstRow: number,
  ) {
    this.rows = this.#takenRows = firstRow;
    this.wanted = requestedKind(request.options, name);
    if (this.wanted === 'text' || this.wanted === 'time') this.begin(this.wanted);
  }

  begin(kind: Kind): void {
    this.kind = kind;
    if (kind === 'text') return;
    const ofNumbers = (this.wanted as DType | undefined) ?? dtypeOfText(this.request, false);
    this.numbers = new JsonNumbers(kind === 'bool' ? 'bool' : kind === 'time' ? 'int64' : ofNumbers);
  }

  addNullsUpTo(rows: number): void {
    if (this.#nulls.at(-1) === this.rows) this.#nulls[this.#nulls.length - 1] = rows;
    else this.#nulls.push(this.rows, rows);
    this.rows = rows;
  }

  addSpan(start: number, length: number): void {
    if (this.#spanCells === this.#spans.length) {
      const grown = new Uint32Array(2 * this.#spanCells + 16);
      grown.set(this.#spans);
      this.#spans = grown;
    }
    this.#spans[this.#spanCells++] = start;
    this.#spans[this.#spanCells++] = length;
    this.rows++;
  }

  /** Ends a row whose items have gone into `numbers`. */
  endList(length: number): void {
    this.#width ??= length;
    this.rows++;
    if (length !== this.#width)
      this.fault ??= unreadable(this.name, raggedRow(this.rows, length, this.#width));
  }

  /** Gives the rows that haven't been taken, up to `end`. They are good until the next row is added. */
  take(end: number): HostColumn | TextSpans | Unreadable {
    if (this.fault) return this.fault;
    if (this.rows < end) this.addNullsUpTo(end);
    const { name, kind } = this;
    const rows = end - this.#takenRows;
    const nulls = this.#nulls.splice(0).map((row) => row - this.#takenRows);
    this.#takenRows = end;
    if (!kind) return { name, rows, type: undefined, values: new Uint8Array(0) };
    const valid = nulls.length > 0 ? new Uint8Array(rows).fill(1) : undefined;
    for (let at = 0; at < nulls.length; at += 2) valid?.fill(0, nulls[at], nulls[at + 1]);
    if (kind === 'text') {
      const spans = this.#spans.subarray(0, this.#spanCells);
      this.#spanCells = 0;
      return { name, rows, spans: withNulls(spans, 2, rows, nulls, NULL_SPAN) as Uint32Array, valid };
    }
    const rowShape = kind === 'list' ? [this.#width as number] : [];
    const type = kind === 'time' ? MILLISECONDS_TYPE : numbersType(this.numbers.dtype, rowShape);
    const values = withNulls(this.numbers.take(), rowShape[0] ?? 1, rows, nulls, nullValue(type));
    return { name, rows, type, values, valid };
  }
}

/** Makes room for runs of null rows among `present`, which holds `width` values for each of the other rows. */
function withNulls(
  present: Values,
  width: number,
  rows: number,
  nulls: readonly number[],
  filler: number,
): Values {
  if (nulls.length === 0) return present;
  const values = new (present.constructor as ValuesType)(rows * width);
  const fill = typeof values[0] === 'bigint' ? 0n : filler;
  values.set(present as never);
  // From the end, so that no row is overwritten before it has moved.
  for (let at = nulls.length - 2, end = rows * width, left = present.length; at >= 0; at -= 2) {
    const [from, to] = [(nulls[at] as number) * width, (nulls[at + 1] as number) * width];
    values.copyWithin(to, left - (end - to), left);
    values.fill(fill as never, from, to);
    [left, end] = [left - (end - to), from];
  }
  return values;
}
