// node bench/dist/publish.js: rewrites the table in docs/performance.md from results/latest.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { type Report, TABLE_HEAD, tableLine } from './report.js';

const page = new URL('../../docs/performance.md', import.meta.url);
const report: Report = JSON.parse(readFileSync(new URL('../results/latest.json', import.meta.url), 'utf8'));
const { device, cores, versions, copyBandwidth, results } = report;

const software = Object.entries(versions).map((entry) => entry.join(' '));
const section = [
  `${device}, ${cores} host cores; ${software.join(', ')}. A copy on the card moves ${Math.round(copyBandwidth)} GB/s.`,
  '',
  TABLE_HEAD,
  ...results.map((result) => tableLine(result, copyBandwidth)),
].join('\n');

writeFileSync(
  page,
  readFileSync(page, 'utf8').replace(/(?<=<!-- results -->\n)[\s\S]*(?=<!-- end -->)/, `${section}\n`),
);
