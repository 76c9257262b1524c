// Sorts the rows that the kernels have found into those that they are sure of, and those that the host has to read.
import { appendTexts, listOddRows, ODD_ROW } from '@warpdock/kernels-decode';
import type { Allocations } from '../device/allocations.js';
import { bufferOf } from '../host/values.js';
import { MAX_LINE_LENGTH } from '../limits.js';
import type { Parsed, Split } from './decoder.js';

/** The host takes about this much at a time. If it has widened a column meanwhile, the kernels then take the rest again. */
export const PORTION = { bytes: 128 * 1024, rows: 4096 };

/** How much of a text comes before a row. */
export interface Place {
  readonly row: number;
  readonly byte: number;
  readonly line: number;
}

export interface Stretch {
  from: Place;
  to: Place;
  /** `shown` is a sure row whose text the host needs too. */
  role: 'sure' | 'shown' | 'odd';
  text: string;
}

/**
 * They start with the first row, and may end before `end`. The last sure rows count as odd if there is a footer. Without that
 * option the very last is shown, since it may be a total.
 */
export async function stretchesOf(
  memory: Allocations,
  split: Split,
  parsed: Parsed,
  end: Place,
  footer: number | undefined,
): Promise<Stretch[]> {
  const all: Stretch[] = [];
  let at: Place = { row: 0, byte: 0, line: 0 };
  const reach = (to: Place, role: Stretch['role']): void => {
    if (to.row > at.row) all.push({ from: at, to, role, text: '' });
    at = to;
  };
  const odd = parsed.areAllSure ? [] : await oddRowsOf(memory, split, parsed, end.row);
  let bytes = 0;
  const isWhole = odd.every(([from, to], index) => {
    reach(from, 'sure');
    const length = to.byte - from.byte;
    if (index === PORTION.rows || bytes > PORTION.bytes || length > MAX_LINE_LENGTH + 1) return false;
    bytes += length;
    reach(to, 'odd');
    return true;
  });
  if (isWhole) reach(end, 'sure');

  await markLast(memory, split, all, footer ?? 1, footer ? 'odd' : 'shown');
  const joined: Stretch[] = [];
  for (const stretch of all) {
    const last = joined.at(-1);
    if (last?.role === stretch.role) last.to = stretch.to;
    else joined.push(stretch);
  }
  await fetchTexts(
    memory,
    split,
    joined.filter(({ role }) => role !== 'sure'),
  );
  return joined;
}

/** It lists one more than a portion, if there are so many. */
async function oddRowsOf(
  memory: Allocations,
  { starts }: Split,
  { isSure }: Parsed,
  rows: number,
): Promise<[Place, Place][]> {
  const table = memory.empty('uint32', [Math.min(rows, PORTION.rows + 1), ODD_ROW.length]);
  const out = memory.empty('int64', []);
  listOddRows(isSure.subarray(0, rows), starts, table, { out, ...memory.on });
  const [[count = 0], cells] = await Promise.all([memory.numbers(out), table.read(memory.on)]);
  return Array.from({ length: Math.min(count, PORTION.rows + 1) }, (_, index) => {
    const at = (cell: number): number => cells[index * ODD_ROW.length + cell] as number;
    return [
      { row: at(0), byte: at(1), line: at(2) },
      { row: at(0) + 1, byte: at(3), line: at(4) },
    ];
  });
}

/** Gives the last `count` sure rows another role. */
async function markLast(
  memory: Allocations,
  { starts }: Split,
  all: Stretch[],
  count: number,
  role: Stretch['role'],
): Promise<void> {
  for (let [index, left] = [all.length - 1, count]; index >= 0 && left > 0; index--) {
    const stretch = all[index] as Stretch;
    if (stretch.role !== 'sure') continue;
    const row = stretch.to.row - left;
    left -= stretch.to.row - stretch.from.row;
    if (left >= 0) stretch.role = role;
    else {
      const [, byte = 0, line = 0] = await starts.subarray(row, row + 1).read(memory.on);
      all.splice(index + 1, 0, { from: { row, byte, line }, to: stretch.to, role, text: '' });
      stretch.to = { row, byte, line };
    }
  }
}

async function fetchTexts(
  memory: Allocations,
  { text }: Split,
  stretches: readonly Stretch[],
): Promise<void> {
  const [first] = stretches;
  if (!first) return;
  let packed = text.subarray(first.from.byte, first.to.byte);
  if (stretches.length > 1) {
    const spans = new Uint32Array(2 * stretches.length);
    let length = 0;
    for (const [index, { from, to }] of stretches.entries()) {
      spans[2 * index] = from.byte;
      spans[2 * index + 1] = to.byte - from.byte;
      length += to.byte - from.byte;
    }
    packed = memory.empty('uint8', length);
    memory.hold(appendTexts(text, memory.upload(spans, 'uint32', [stretches.length, 2]), packed, memory.on));
  }
  const bytes = bufferOf(await packed.read(memory.on));
  let at = 0;
  for (const stretch of stretches) {
    const length = stretch.to.byte - stretch.from.byte;
    stretch.text = bytes.toString('latin1', at, at + length);
    at += length;
  }
}
