// A store of a million float16 embeddings with ids and metadata, in the system's temporary folder.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { type Filter, openStore, type Store } from '@warpdock/vectors';
import { temporaryFolder } from '../folder.js';
import { DIMENSION, Embeddings, idOf, metadataOf, rowsOr } from '../store/embeddings.js';
import { checkBest, cosine } from '../store/exact.js';
import { latencyOf, longestHoldOf, secondsOf } from '../store/timing.js';
import type { Figures, Table } from '../table.js';

const [K, CALLERS, SECONDS] = [10, 256, 3];
const REOPEN = fileURLToPath(new URL('../store/reopen.js', import.meta.url));

/** One of 200 filters, which the row itself passes. */
function filterFor(row: number): Filter {
  const { lang, year } = metadataOf(row);
  return { lang, year: { $gte: year } };
}

async function checkAgainstLoop(store: Store, data: Embeddings): Promise<void> {
  const query = data.vectorOf(7);
  for (const filter of [undefined, { lang: 'de', year: { $gte: 2020 } }]) {
    const matches = await store.search(query, { k: K, filter });
    const rows = matches.map(({ metadata }) => metadata.row as number);
    if (matches.some(({ id }, rank) => id !== idOf(rows[rank] as number))) throw new Error('An id is wrong.');
    checkBest(rows, K, data.rows, (row) => {
      const { lang, year } = metadataOf(row);
      return filter && !(lang === 'de' && year >= 2020) ? Infinity : -cosine(query, data.vectorOf(row));
    });
  }
}

/** As an access list would, it names rows one by one. It has as many as a filter may. */
async function holdOfLongList(store: Store, data: Embeddings): Promise<number> {
  const rows = Array.from({ length: 10_000 }, (_, step) => (7919 * step) % data.rows);
  const search = async (row: number): Promise<void> => {
    const [best] = await store.search(data.vectorOf(row), { k: K, filter: { row: { $in: rows } } });
    if (best?.metadata.row !== row) throw new Error(`Row ${row} was not its own nearest.`);
  };
  // The first builds the key's column.
  await search(0);
  return longestHoldOf(() => Promise.all(rows.slice(0, 4).map(search)));
}

async function measureSearches(store: Store, data: Embeddings): Promise<[string, number][]> {
  let sent = 0;
  const search = async (isFiltered: boolean): Promise<void> => {
    const row = (7919 * sent++) % data.rows;
    const [best] = await store.search(data.vectorOf(row), {
      k: K,
      filter: isFiltered ? filterFor(row) : undefined,
    });
    if (best?.metadata.row !== row) throw new Error(`Row ${row} was not its own nearest.`);
  };
  const load = async (isFiltered: boolean, seconds: number): Promise<number> => {
    const [before, end] = [sent, performance.now() + 1000 * seconds];
    const caller = async (): Promise<void> => {
      while (performance.now() < end) await search(isFiltered);
    };
    const taken = await secondsOf(() => Promise.all(Array.from({ length: CALLERS }, caller)));
    return Math.round((sent - before) / taken);
  };
  await search(false);
  const lines: [string, number][] = [
    ['The first filter on two keys, s', await secondsOf(() => search(true))],
  ];
  for (const isFiltered of [false, true]) {
    const kind = isFiltered ? 'each with a filter' : 'no filter';
    lines.push([`One caller, ${kind}: median, ms`, await latencyOf(() => search(isFiltered))]);
    await load(isFiltered, 0.5);
    const hold = await longestHoldOf(async () =>
      lines.push([`${CALLERS} callers, ${kind}: searches a second`, await load(isFiltered, SECONDS)]),
    );
    lines.push([`${CALLERS} callers, ${kind}: longest hold of the event loop, ms`, hold]);
  }
  return lines;
}

async function measure(): Promise<Figures> {
  using folder = temporaryFolder();
  const path = join(folder.path, 'store.db');
  const data = new Embeddings(rowsOr(1e6));
  const ctx = createContext();
  await using store = await openStore(ctx, path, {
    dimension: DIMENSION,
    metric: 'cosine',
    dtype: 'float16',
  });
  const lines: [string, number][] = [
    ['Records', data.rows],
    ['Upserts a second, in batches of 1,000', Math.round(data.rows / (await data.fill(store)))],
    ['Device memory, bytes a record', Math.round(ctx.memory().used / data.rows)],
    ...(await measureSearches(store, data)),
    [
      '4 callers, each with a list of 10,000 values: longest hold of the event loop, ms',
      await holdOfLongList(store, data),
    ],
  ];
  const replaced = data.recordsOf(0, data.rows / 10);
  const hold = await longestHoldOf(() => store.upsert(replaced));
  lines.push(['One upsert of a tenth of the records: longest hold of the event loop, ms', hold]);
  await checkAgainstLoop(store, data);
  await store.close();
  ctx.dispose();

  const { seconds, hostBytes, size } = JSON.parse(
    execFileSync(process.execPath, [REOPEN, path], { encoding: 'utf8' }),
  );
  if (size !== data.rows) throw new Error(`The store reopened with ${size} records.`);
  lines.push(
    ['Reopening, with the file in the cache, s', seconds],
    ['Host memory after that, bytes a record', Math.round(hostBytes / size)],
    ['The file, bytes a record', Math.round(statSync(path).size / size)],
  );
  return lines.map(([title, value]) => ({ Measure: title, Value: value }));
}

export const STORE_SPEED: Table = { id: 'store-speed', measure };
