// node bench/dist/main.js [ID...] [--json FILE] [--no-peers] [--python PROGRAM]
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { createContext } from '@warpdock/core';
import { COPY_ROW, measure } from './measure.js';
import { startPeers } from './peers.js';
import { GROUPS, type Report, type Result, TABLE_HEAD, tableLine } from './report.js';
import { ARRAY_ROWS } from './rows/arrays.js';
import { CALL_ROWS } from './rows/calls.js';
import { DISTRIBUTION_ROWS } from './rows/distributions.js';
import { ELEMENTWISE_ROWS } from './rows/elementwise.js';
import { FOREIGN_ROWS } from './rows/foreign.js';
import { JIT_ROWS } from './rows/jit.js';
import { MATMUL_ROWS } from './rows/matmul.js';
import { MODULE_ROWS } from './rows/module.js';
import { REDUCTION_ROWS } from './rows/reductions.js';
import { SEARCH_ROWS } from './rows/search.js';
import { SORT_ROWS } from './rows/sorting.js';
import { TABLE_ROWS } from './rows/tables.js';
import { TRANSFER_ROWS } from './rows/transfers.js';
import { type Figures, markdownOf } from './table.js';
import { measureApart, TABLES } from './tables/all.js';

const ROWS = [
  ...ELEMENTWISE_ROWS,
  ...REDUCTION_ROWS,
  ...DISTRIBUTION_ROWS,
  ...SORT_ROWS,
  ...SEARCH_ROWS,
  ...CALL_ROWS,
  ...TRANSFER_ROWS,
  ...FOREIGN_ROWS,
  ...JIT_ROWS,
  ...MODULE_ROWS,
  ...ARRAY_ROWS,
  ...TABLE_ROWS,
  ...MATMUL_ROWS,
];

const { values: flags, positionals: prefixes } = parseArgs({
  allowPositionals: true,
  options: { json: { type: 'string' }, 'no-peers': { type: 'boolean' }, python: { type: 'string' } },
});
if (flags.python) process.env.WARPDOCK_PYTHON = flags.python;
const isChosen = ({ id }: { id: string }): boolean =>
  prefixes.length === 0
    ? !GROUPS.some((group) => id.startsWith(`${group}-`))
    : prefixes.some((prefix) => id.startsWith(prefix));
const rows = ROWS.filter(isChosen);
if (rows.length === 0 && !TABLES.some(isChosen))
  throw new Error(`No id starts so. They are ${[...ROWS, ...TABLES].map(({ id }) => id).join(', ')}.`);

const choices = new Set(rows.flatMap(({ cublas }) => cublas ?? []));
if (choices.size > 1)
  throw new Error('A process either uses cuBLAS or does not, so run the two kinds of row apart.');
for (const choice of choices) process.env.WARPDOCK_CUBLAS = choice;

const { device } = createContext();
const peers = flags['no-peers'] || rows.length === 0 ? undefined : await startPeers();
const copyBandwidth = COPY_ROW.bytes / (await measure(COPY_ROW)).microseconds / 1000;
console.log(`${device.name}: a copy moves ${Math.round(copyBandwidth)} GB/s.`);

const results: Result[] = [];
const tables: Record<string, Figures> = {};

/** After each step, so that a failure late in a long run loses nothing. */
function save(): void {
  const versions = { Node: process.versions.node, ...peers?.versions };
  const report: Report = {
    device: device.name,
    cores: availableParallelism(),
    versions,
    copyBandwidth,
    results,
    tables,
  };
  if (flags.json) writeFileSync(flags.json, `${JSON.stringify(report, null, 2)}\n`);
}

if (rows.length > 0) console.log(`\n${TABLE_HEAD}`);
for (const row of rows) {
  const { id, title, target, targetMicroseconds, targetShare, bytes } = row;
  const result = {
    id,
    title,
    target,
    targetMicroseconds,
    targetShare,
    bytes,
    ...(await measure(row, peers)),
  };
  results.push(result);
  console.log(tableLine(result, copyBandwidth));
  save();
}
peers?.[Symbol.dispose]();

for (const table of TABLES.filter(isChosen)) {
  const figures = measureApart(table);
  tables[table.id] = figures;
  console.log(`\n${markdownOf(figures)}`);
  save();
}
