// The parts of the docs that come from the recorded results.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { chartOf } from './chart.js';
import { figuresOf, formatLead, leadOf, type Report, type Result } from './report.js';
import { type Figures, formatNumber, markdownOf } from './table.js';

const HEADLINES = ['add-float32', 'knn-dot-float16-1000000-768-32-10', 'topk-random', 'call', 'upload'];
const CHARTED = ['elementwise', 'reductions', 'sorting', 'calls', 'knn'];

const inRoot = (path: string): URL => new URL(`../../${path}`, import.meta.url);

const reportIn = (name: string): Report =>
  JSON.parse(readFileSync(inRoot(`bench/results/${name}.json`), 'utf8'));

const cardOf = ({ device }: Report): string => /[A-Z]\d+/.exec(device)?.[0] ?? device;

function headlinesOf(reports: readonly Report[]): string {
  const lineOf = (report: Report, result: Result): Figures[number] => ({
    Work: result.title,
    Card: cardOf(report),
    'Time, µs': result.microseconds,
    Lead: formatLead(leadOf(result)),
  });
  return markdownOf(
    HEADLINES.flatMap((id) =>
      reports.flatMap((report) =>
        report.results.filter((result) => result.id === id).map((result) => lineOf(report, result)),
      ),
    ),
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
  const sections: Record<string, string> = {
    headlines: headlinesOf(names.map(reportIn)),
    ...Object.fromEntries(names.flatMap((name) => sectionsOf(name, reportIn(name)))),
  };
  const filled = (page: URL): string =>
    readFileSync(page, 'utf8').replace(/<!-- ([\w-]+) -->\n[\s\S]*?<!-- end -->/g, (_, id: string) => {
      if (!sections[id])
        throw new Error(`The results lack ${id}: they must come from the run of a whole group.`);
      return `<!-- ${id} -->\n${sections[id]}\n<!-- end -->`;
    });
  const pages = ['README.md', 'docs/performance.md'].map(inRoot);
  return [
    [
      inRoot('docs/speed.svg'),
      chartOf(
        CHARTED.map(reportIn).flatMap((report) =>
          report.results.map((result) => ({ ...result, card: cardOf(report) })),
        ),
      ),
    ],
    ...pages.map((page): [URL, string] => [page, filled(page)]),
  ];
}
