// Reading and writing files that are in the page cache.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createContext } from '@warpdock/core';
import { readTable, writeTable } from '@warpdock/io';
import { runPython, samplesOf } from '../files/samples.js';
import { type Timing, timeWarm } from '../files/timing.js';
import { formatLead } from '../report.js';
import type { Figures, Table } from '../table.js';

/** In a process of its own, perhaps on some of the cores. */
export function runApart<T>(script: string, words: readonly string[], cores?: number): T {
  const command = [process.execPath, fileURLToPath(new URL(`../files/${script}`, import.meta.url)), ...words];
  const [program = '', ...rest] = cores ? ['taskset', '-c', `0-${cores - 1}`, ...command] : command;
  return JSON.parse(execFileSync(program, rest, { encoding: 'utf8' }));
}

const targetOf = (lead: number, target: number): string => `${target}×${lead < target ? ', missed' : ''}`;

const BY_DUCKDB = 'duckdb.parquet';

const QUERIES: [title: string, query: string, file: string, target: number, cores?: number][] = [
  ['Query 1, Snappy Parquet by pyarrow', '1', 'items.parquet', 4],
  ['Query 1, Snappy Parquet by DuckDB', '1', BY_DUCKDB, 4],
  ['Query 1, by pyarrow, on 4 cores', '1', 'items.parquet', 8, 4],
  ['Query 1, by DuckDB, on 4 cores', '1', BY_DUCKDB, 8, 4],
  ['Query 1, Zstandard Parquet', '1', 'items-zstd.parquet', 2],
  ['Query 6, Snappy Parquet', '6', 'items.parquet', 2],
  ['Query 1, 1 GB of CSV', '1', 'items.csv', 6],
  ['Query 1, 1,000 Parquet files of 10,000 rows', '1', 'parts/*.parquet', 1],
];

async function measureQueries(): Promise<Figures> {
  using samples = samplesOf(['items.parquet', 'items-zstd.parquet', 'items.csv', 'parts']);
  if (!existsSync(samples.pathOf(BY_DUCKDB))) {
    const connection = await (await import('@duckdb/node-api')).DuckDBConnection.create();
    await connection.run('COPY (FROM read_parquet($1)) TO $2', [
      samples.pathOf('items.parquet'),
      samples.pathOf(BY_DUCKDB),
    ]);
  }
  return QUERIES.map(([title, query, file, target, cores]) => {
    const [ours, theirs] = runApart<[Timing, Timing]>(
      'beside-duckdb.js',
      [query, samples.pathOf(file)],
      cores,
    );
    const lead = theirs.milliseconds / ours.milliseconds;
    return {
      Work: title,
      'Warpdock, ms': ours.milliseconds,
      'DuckDB, ms': theirs.milliseconds,
      Lead: formatLead(lead),
      'Longest hold, ms': ours.hold,
      Target: targetOf(lead, target),
    };
  });
}

const KINDS: [title: string, file: string][] = [
  ['Line items, Snappy Parquet', 'some.parquet'],
  ['The same with Zstandard', 'some-zstd.parquet'],
  ['The same in one row group', 'one-group.parquet'],
  ['The same with a tenth of the rows null', 'nulls.parquet'],
  ['Two columns of decimals', 'decimals.parquet'],
  ['Texts that all differ, Parquet', 'texts.parquet'],
  ['Lists of 768 float32, Parquet', 'embeddings.parquet'],
  ['784 columns, Parquet', 'pixels.parquet'],
  ['1,000 line items, Parquet', 'small.parquet'],
  ['Line items, Arrow with LZ4', 'some.feather'],
  ['Line items, plain Arrow', 'some.arrow'],
  ['Line items, CSV', 'some.csv'],
  ['Texts that all differ, CSV', 'texts.csv'],
  ['784 columns, CSV', 'pixels.csv'],
  ['1,000 line items, CSV', 'small.csv'],
];

async function measureKinds(): Promise<Figures> {
  using samples = samplesOf(KINDS.map(([, file]) => file));
  const figures: Figures[number][] = [];
  for (const [title, file] of KINDS) {
    using ctx = createContext();
    const path = samples.pathOf(file);
    const ours = await timeWarm(5, async () => {
      using _ = await readTable(ctx, path);
      await ctx.synchronize();
    });
    const theirs = Number(runPython('read', path));
    figures.push({
      File: title,
      MB: statSync(path).size / 1e6,
      '`readTable`, ms': ours.milliseconds,
      'pyarrow, ms': theirs,
      Lead: formatLead(theirs / ours.milliseconds),
      'Longest hold, ms': ours.hold,
    });
  }
  return figures;
}

export interface Growth {
  readonly result: number;
  readonly host: number;
  readonly device: number;
}

function measureMemory(): Figures {
  const files = ['items.parquet', 'items-zstd.parquet', 'items.csv'];
  using samples = samplesOf(files);
  return files.flatMap((file) =>
    [1, 10].map((copies) => {
      const { result, host, device } = runApart<Growth>(
        'growth.js',
        new Array(copies).fill(samples.pathOf(file)),
      );
      return {
        File: copies > 1 ? `${copies} times ${file}` : file,
        'Result, MiB': result,
        'Host, MiB': host,
        'Device, MiB': device,
        Target: '512 and 1,024',
      };
    }),
  );
}

async function measureText(): Promise<Figures> {
  using samples = samplesOf(['some.parquet']);
  using ctx = createContext();
  const source = samples.pathOf('some.parquet');
  const table = await readTable(ctx, source);
  const lineOf = (
    title: string,
    ours: Timing,
    peer: string,
    theirs: number,
    target: number,
  ): Figures[number] => ({
    Work: title,
    'Warpdock, ms': ours.milliseconds,
    Peer: peer,
    'Peer, ms': theirs,
    Lead: formatLead(theirs / ours.milliseconds),
    Target: targetOf(theirs / ours.milliseconds, target),
  });
  const figures: Figures[number][] = [];
  for (const [format, extension] of [
    ['Parquet', 'parquet'],
    ['CSV', 'csv'],
  ]) {
    const target = samples.pathOf(`written.${extension}`);
    const ours = await timeWarm(3, () => writeTable(target, table));
    figures.push(
      lineOf(
        `Writing the line items as ${format}`,
        ours,
        'pyarrow',
        Number(runPython('write', source, target)),
        0.33,
      ),
    );
  }
  const lines = samples.pathOf('written.jsonl');
  await writeTable(lines, table);
  const ours = await timeWarm(3, async () => (await readTable(ctx, lines)).dispose());
  const theirs = await timeWarm(3, async () => {
    for (const line of readFileSync(lines, 'utf8').split('\n')) if (line) JSON.parse(line);
  });
  return [...figures, lineOf('Reading them as JSON Lines', ours, '`JSON.parse`', theirs.milliseconds, 1)];
}

export const FILE_QUERIES: Table = { id: 'file-queries', measure: measureQueries };
export const FILE_KINDS: Table = { id: 'file-kinds', measure: measureKinds };
export const FILE_MEMORY: Table = { id: 'file-memory', measure: measureMemory };
export const CPU_FILE_KINDS: Table = { id: 'cpu-file-kinds', measure: measureKinds };
export const CPU_FILE_TEXT: Table = { id: 'cpu-file-writing', measure: measureText };
