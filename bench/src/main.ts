// node bench/dist/main.js GROUP [ID...] [--json FILE] [--no-peers] [--python PROGRAM]
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createContext } from '@warpdock/core';
import { GROUPS } from './groups.js';
import { COPY_ROW, measure } from './measure.js';
import { startPeers } from './peers.js';
import { describeTarget, figuresOf, type Report, type Result } from './report.js';
import { type Figures, markdownOf, type Table } from './table.js';

const {
  values: flags,
  positionals: [name = '', ...prefixes],
} = parseArgs({
  allowPositionals: true,
  options: { json: { type: 'string' }, 'no-peers': { type: 'boolean' }, python: { type: 'string' } },
});
if (flags.python) process.env.WARPDOCK_PYTHON = flags.python;

const group = GROUPS[name];
if (!group) throw new Error(`Name one of the groups ${Object.keys(GROUPS).join(', ')}.`);
const isChosen = ({ id }: { id: string }): boolean =>
  prefixes.length === 0 || prefixes.some((prefix) => id.startsWith(prefix));
const [rows, chosenTables] = [group.rows.filter(isChosen), group.tables.filter(isChosen)];
if (rows.length + chosenTables.length === 0)
  throw new Error(
    `No id starts so. They are ${[...group.rows, ...group.tables].map(({ id }) => id).join(', ')}.`,
  );
if (rows[0]?.cublas) process.env.WARPDOCK_CUBLAS = rows[0].cublas;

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

/** In a fresh process, so that earlier work can't slow its plain JavaScript loops. */
function measureApart({ id }: Table): Figures {
  const script = fileURLToPath(new URL('print-table.js', import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [script, id], { encoding: 'utf8', maxBuffer: 2 ** 26 }));
}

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
  const table = markdownOf([
    { ...figuresOf(result, copyBandwidth), Target: describeTarget(result, copyBandwidth) },
  ]);
  console.log(results.length === 0 ? `\n${table}` : table.split('\n').at(-1));
  results.push(result);
  save();
}
peers?.[Symbol.dispose]();

for (const table of chosenTables) {
  const figures = measureApart(table);
  tables[table.id] = figures;
  console.log(`\n${markdownOf(figures)}`);
  save();
}
