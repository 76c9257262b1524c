import { type Context, createContext, type DeviceChoice } from '@warpdock/core';
import { printable } from '@warpdock/core/extend';
import { type ColumnLike, readArray, writeTable } from '@warpdock/io';
import { type Filter, type Match, openStore } from '@warpdock/vectors';
import { announced } from '../device.js';
import { checkFlagsApply, type ReadFlags, readOptionsFor } from '../files/read-flags.js';
import { sourceOf } from '../files/source.js';
import { type TextFlags, textOptions } from '../files/targets.js';
import { aligned } from '../wording.js';

interface Flags extends ReadFlags, TextFlags {
  readonly k?: number;
  readonly filter?: { readonly value: Filter };
  readonly oversample?: number;
  readonly device?: DeviceChoice;
  readonly json?: boolean;
}

/** A match, with its query's row from 0. */
type Line = Match & { readonly query: number };

export async function searchStore(path: string, word: string, flags: Flags): Promise<void> {
  const { k, filter, oversample, dtype, shape, device } = flags;
  const source = await sourceOf('queries', word);
  checkFlagsApply([source], flags);
  const host = createContext({ device: 'cpu' });
  const queries = await readArray(host, source.input, { ...readOptionsFor(source, flags), dtype, shape });
  await using store = await openStore(announced(createContext({ device }), device), path, { readOnly: true });
  const found = await store.search(queries, { k, filter: filter?.value, oversample });
  if (flags.json) return console.log(JSON.stringify(found));

  const answers = (queries.shape.length > 1 ? found : [found]) as Match[][];
  const lines = answers.flatMap((matches, query) => matches.map((match) => ({ query, ...match })));
  if (process.stdout.isTTY) show(lines);
  else await writeCsv(host, lines, flags);
}

function show(lines: readonly Line[]): void {
  const rows = lines.map(({ query, id, score, metadata }) =>
    [`${query}`, id, `${Number(score.toPrecision(6))}`, JSON.stringify(metadata)].map(printable),
  );
  console.log(aligned([['query', 'id', 'score', 'metadata'], ...rows]).join('\n'));
}

function writeCsv(host: Context, lines: readonly Line[], flags: Flags): Promise<void> {
  const codes = host.from(Int32Array.from(lines.keys()));
  const texts = (textOf: (line: Line) => string): ColumnLike => ({
    values: codes,
    labels: lines.map(textOf),
  });
  return writeTable(
    process.stdout,
    {
      query: host.from(Int32Array.from(lines, ({ query }) => query)),
      id: texts(({ id }) => id),
      score: host.from(Float32Array.from(lines, ({ score }) => score)),
      metadata: texts(({ metadata }) => JSON.stringify(metadata)),
    },
    textOptions(flags),
  );
}
