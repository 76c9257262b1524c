import { formatRows } from '@warpdock/kernels-decode';
import { type Write, writeAll } from '../bytes/sink.js';
import { MILLISECONDS_TYPE, type RawType, tickOf } from '../columns/type.js';
import type { Progress } from '../options.js';
import { type Encoding, encodeSlices, intoTarget } from '../write/encoder.js';
import { timeType } from '../write/retype.js';
import { slicesOf } from '../write/slices.js';
import { type SourceTable, tableOf } from '../write/source.js';

const SLICE_BYTES = 2 ** 22;
const DAYS = { kind: 'date' } as const;

/** The last four are as in the kernel `formatRows`. */
export interface Layout extends Pick<Encoding<unknown>, 'changeTexts'> {
  /** What comes before each column's value. */
  readonly prefixes: readonly string[];
  readonly nullCell?: string;
  readonly lineEnd: string;
  /** How many bytes the very first line goes without. */
  readonly skip?: number;
  readonly isJson?: boolean;
  readonly isArray?: boolean;
  readonly rowsPerLine?: number;
  readonly separator?: string;
}

/** Gives the number of rows. */
export async function writeLines(
  table: SourceTable,
  layout: Layout,
  write: Write,
  onProgress: Progress | undefined,
): Promise<number> {
  const { isJson, isArray, rowsPerLine, changeTexts } = layout;
  const [nullCell, lineEnd] = [layout.nullCell ?? '', layout.lineEnd].map((text) => [...Buffer.from(text)]);
  const options = {
    isJson,
    isArray,
    rowsPerLine,
    nullCell,
    lineEnd,
    separator: layout.separator?.charCodeAt(0),
  };
  const prefixes = layout.prefixes.map((prefix) => Buffer.from(prefix));
  const extraRowBytes = prefixes.reduce((sum, { length }) => sum + length, 0);
  // A wide table still needs many rows in a slice, since each column of each slice has a cost.
  const bytes = Math.max(SLICE_BYTES, 512 * prefixes.length);
  let [total, skip] = [0, layout.skip ?? 0];
  await encodeSlices(slicesOf(table, { types: await typesOf(table), bytes, extraRowBytes, onProgress }), {
    prefixes,
    ...(changeTexts && { changeTexts }),
    async encode({ memory, rows, source, columns }) {
      const firstRow = total;
      total += rows;
      // Memory that isn't touched costs nothing, and a guess that is too small costs a second try.
      const guess = 6 * source.length + rows * (extraRowBytes + 2) + 2 * bytes;
      const { bytes: text } = await intoTarget(memory, guess, (target) => ({
        size: formatRows(source, columns, target, { ...options, rows, firstRow, ...memory.on }),
      }));
      return text.read(memory.on);
    },
    async use(text) {
      await writeAll(write, [text.subarray(skip)]);
      if (text.length > 0) skip = 0;
    },
  });
  return total;
}

/** Milliseconds in UTC are what a column of dates becomes when it is computed with. If all are at midnight, they are dates. */
async function typesOf(table: SourceTable): Promise<RawType[]> {
  const isMilliseconds = ({ meaning }: RawType): boolean =>
    JSON.stringify(meaning) === JSON.stringify(MILLISECONDS_TYPE.meaning);
  const types: RawType[] = [];
  for (const [index, { type }] of table.fields.entries()) {
    const { meaning } = type;
    const column = table.whole?.[index];
    const areDates =
      meaning.kind === 'date' || (column && isMilliseconds(type) && (await areDays(tableOf([column]))));
    types.push(
      areDates || tickOf(meaning) ? { ...type, ...timeType(type, areDates ? DAYS : meaning) } : type,
    );
  }
  return types;
}

async function areDays(table: SourceTable): Promise<boolean> {
  const types = table.fields.map(({ type }) => timeType(type, DAYS));
  try {
    for await (const _ of slicesOf(table, { types, bytes: SLICE_BYTES }));
    return true;
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_RANGE') return false;
    throw error;
  }
}
