// The parts of the docs that come from the recorded results.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { chartOf } from './chart.js';
import { type Comparison, cardOf, headlinesOf } from './headlines.js';
import { figuresOf, formatLead, type Report } from './report.js';
import { type Figures, formatNumber, markdownOf } from './table.js';

const inRoot = (path: string): URL => new URL(`../../${path}`, import.meta.url);

const reportIn = (name: string): Report =>
  JSON.parse(readFileSync(inRoot(`bench/results/${name}.json`), 'utf8'));

const formatTime = (microseconds: number): string =>
  microseconds < 1000 ? `${formatNumber(microseconds)} µs` : `${formatNumber(microseconds / 1000)} ms`;

function comparisonTable(comparisons: readonly Comparison[]): string {
  return markdownOf(
    comparisons.map(({ work, card, time, peer, peerTime }) => ({
      Work: work,
      Card: card,
      Warpdock: formatTime(time),
      'Fastest peer': `${peer}, ${formatTime(peerTime)}`,
      Lead: formatLead(peerTime / time),
    })),
  );
}

/** The first line of a sweep's table sums up all of its calls. */
function sweepSummary(): string {
  const lineOf = (kernels: string, group: string, table: string): Figures[number] => {
    const report = reportIn(group);
    const all = report.tables[table]?.[0] ?? {};
    const titles = ['Calls', 'Median lead', 'Under 0.9×', 'Worst lead'];
    const cells = Object.fromEntries(titles.map((title) => [title, all[title] ?? '']));
    return { Kernels: kernels, Card: cardOf(report), ...cells };
  };
  return markdownOf([
    lineOf('Arrays and tables', 'sweep', 'sweep-kernels'),
    lineOf('Signals and solvers', 'sweep-signals', 'sweep-signals'),
  ]);
}

function crossoverSummary(): string {
  const report = reportIn('calls');
  const firstWin = (title: string): string => {
    const line = report.tables.crossover?.find((cells) => Number(cells[title]) < Number(cells['A loop, µs']));
    return formatNumber(Number(line?.Length), 0);
  };
  return markdownOf(
    [
      { 'The data': 'Stays on the card', Length: firstWin('Resident, and waited for') },
      { 'The data': 'Is uploaded and downloaded', Length: firstWin('Uploaded and downloaded') },
    ].map((line) => ({ ...line, Card: cardOf(report) })),
  );
}

/** It leaves out the targets, and the columns that are empty. */
function publishedTable(figures: Figures): string {
  const isShown = (title: string): boolean =>
    title !== 'Target' && figures.some((line) => line[title] !== '');
  return markdownOf(
    figures.map((line) => Object.fromEntries(Object.entries(line).filter(([title]) => isShown(title)))),
  );
}

/** Each table is followed by the machine that it was measured on. A group's rows have the id GROUP-results. */
function sectionsOf(name: string, report: Report): [string, string][] {
  const { device, cores, versions, copyBandwidth, results, tables } = report;
  const software = Object.entries(versions).map((entry) => entry.join(' '));
  const machine = `Measured on: ${device}, with ${cores} host cores and ${software.join(', ')}. A copy on it moves ${formatNumber(copyBandwidth, 0)} GB/s.`;
  const rows = results.map((result) => figuresOf(result, copyBandwidth));
  return Object.entries({ ...(rows.length > 0 && { [`${name}-results`]: rows }), ...tables }).map(
    ([id, figures]) => [id, `${publishedTable(figures)}\n\n${machine}`],
  );
}

/** Each file as it should be. In a page, a section lies between `<!-- ID -->` and `<!-- end -->`. */
export function publishedFiles(): [URL, string][] {
  const names = readdirSync(inRoot('bench/results')).map((file) => basename(file, '.json'));
  const headlines = headlinesOf(reportIn);
  const sections: Record<string, string> = {
    ...Object.fromEntries(
      Object.entries(headlines).map(([name, rows]) => [`headlines-${name}`, comparisonTable(rows)]),
    ),
    'headlines-sweeps': sweepSummary(),
    'headlines-crossover': crossoverSummary(),
    ...Object.fromEntries(names.flatMap((name) => sectionsOf(name, reportIn(name)))),
  };
  const filled = (page: URL): string =>
    readFileSync(page, 'utf8').replace(/<!-- ([\w-]+) -->\n[\s\S]*?<!-- end -->/g, (_, id: string) => {
      if (!sections[id])
        throw new Error(`The results lack ${id}: they must come from the run of a whole group.`);
      return `<!-- ${id} -->\n${sections[id]}\n<!-- end -->`;
    });
  const pages = ['README.md', 'docs/performance.md', 'bench/README.md'].map(inRoot);
  return [
    [
      inRoot('docs/speed.svg'),
      chartOf({
        [`Whole queries, beside DuckDB on ${reportIn('queries').cores} cores`]: headlines.queries,
        'Whole jobs, from a file to an answer': headlines.jobs,
        'Single kernels and transfers': headlines.kernels,
        'Some of the weakest cases': headlines.slower,
      }),
    ],
    ...pages.map((page): [URL, string] => [page, filled(page)]),
  ];
}
