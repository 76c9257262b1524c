// node bench/dist/files/beside-duckdb.js QUERY FILE: prints both times as JSON, once the answers agree.
import { availableParallelism } from 'node:os';
import { DuckDBInstance } from '@duckdb/node-api';
import { createContext } from '@warpdock/core';
import { FIRST_QUERY, runQuery, SIXTH_QUERY } from './queries.js';
import { timeWarm } from './timing.js';

const [ROUNDS, TOLERANCE] = [7, 1e-9];

const [number, path = ''] = process.argv.slice(2);
const query = number === '1' ? FIRST_QUERY : SIXTH_QUERY;
const ctx = createContext();
const connection = await (
  await DuckDBInstance.create(':memory:', { threads: String(availableParallelism()) })
).connect();
const sql = `WITH items AS (FROM ${path.endsWith('.csv') ? 'read_csv' : 'read_parquet'}($1)) ${query.sql}`;
const inDuckdb = async (): Promise<number[]> =>
  (await connection.runAndReadAll(sql, [path])).getRows().flat().map(Number);

const [ours, theirs] = [await runQuery(ctx, query, path), await inDuckdb()];
if (
  ours.length !== theirs.length ||
  ours.some((value, index) => !(Math.abs(value - (theirs[index] as number)) <= TOLERANCE * value))
)
  throw new Error(`We got ${ours}, and DuckDB ${theirs}.`);
console.log(
  JSON.stringify([
    await timeWarm(ROUNDS, () => runQuery(ctx, query, path)),
    await timeWarm(ROUNDS, inDuckdb),
  ]),
);
