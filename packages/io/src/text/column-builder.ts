import type { DType } from '@warpdock/core';
import { raggedRow, type Unreadable, unreadable } from '../columns/fault.js';
import { MILLISECONDS_TYPE, numbersType, TEXT_TYPE } from '../columns/type.js';
import { dtypeOfText, type Request } from '../contents.js';
import { Refusal } from '../host/cell.js';
import { type HostColumn, nullColumn, spread } from '../host/column.js';
import { requestedKind } from '../options.js';
import { NumberBuilder } from './number-builder.js';
import { parseTime } from './time.js';

export type Kind = 'number' | 'bool' | 'time' | 'text' | 'list';

const NOT_A_TIME = new Refusal('is not a date in the form 2024-12-31', 'wrongType');

/** Collects the rows of one column of a text file. Its kind is settled once, by `begin`. */
export class ColumnBuilder {
  kind: Kind | undefined;
  /** The numbers, codes or items of the rows that aren't null. It is there once the kind is. */
  numbers!: NumberBuilder;
  /** Once this is set, the column takes no more rows. */
  fault: Unreadable | undefined;
  /** The rows so far, taken or not. */
  rows: number;
  #takenRows: number;
  #nullRows: number[] = [];
  #texts: string[] = [];
  #width: number | undefined;

  constructor(
    readonly name: string,
    private readonly request: Request,
    firstRow = 0,
  ) {
    this.rows = this.#takenRows = firstRow;
    const wanted = requestedKind(request.options, name);
    if (wanted === 'text' || wanted === 'time') this.begin(wanted);
  }

  /** `inferred` is the dtype of numbers that no option gives one. */
  begin(kind: Kind, inferred?: DType): void {
    const wanted = requestedKind(this.request.options, this.name) as DType | undefined;
    const ofNumbers = wanted ?? dtypeOfText(this.request, false) ?? inferred;
    const dtypes = {
      number: ofNumbers,
      list: ofNumbers,
      bool: 'bool',
      time: 'int64',
      text: 'int32',
    } as const;
    this.kind = kind;
    this.numbers = new NumberBuilder(dtypes[kind]);
  }

  addNull(): void {
    this.#nullRows.push(this.rows++);
  }

  /** Adds a row of any kind but a list. */
  add(text: string): Refusal | undefined {
    if (this.kind === 'text') this.numbers.push(this.#texts.push(text) - 1);
    else if (this.kind === 'time') {
      const time = parseTime(text);
      if (time === undefined) return NOT_A_TIME;
      this.numbers.push(BigInt(time));
    } else {
      const refusal = this.numbers.add(text);
      if (refusal) return refusal;
    }
    this.rows++;
    return undefined;
  }

  /** Ends a row whose items have gone into `numbers`. */
  endList(length: number): void {
    this.#width ??= length;
    this.rows++;
    if (length !== this.#width)
      this.fault ??= unreadable(this.name, raggedRow(this.rows, length, this.#width));
  }

  take(): HostColumn | Unreadable {
    if (this.fault) return this.fault;
    const { name, kind } = this;
    const rows = this.rows - this.#takenRows;
    const valid = this.#nullRows.length > 0 ? new Uint8Array(rows).fill(1) : undefined;
    for (const row of this.#nullRows.splice(0)) (valid as Uint8Array)[row - this.#takenRows] = 0;
    this.#takenRows = this.rows;
    if (!kind || (kind === 'list' && this.#width === undefined)) return nullColumn(name, rows);
    const rowShape = this.#width === undefined ? [] : [this.#width];
    const type =
      kind === 'text'
        ? TEXT_TYPE
        : kind === 'time'
          ? MILLISECONDS_TYPE
          : numbersType(this.numbers.dtype, rowShape);
    const texts = kind === 'text' ? this.#texts.splice(0) : undefined;
    return { name, rows, type, values: spread(type, this.numbers.take(), valid), texts, valid };
  }
}
