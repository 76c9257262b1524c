// The parts of the docs that come from the recorded results.
import { readFileSync } from 'node:fs';
import { chartOf } from './chart.js';
import { formatLead, GROUPS, leadOf, type Report, TABLE_HEAD, tableLine } from './report.js';
import { markdownOf } from './table.js';

const HEADLINES = ['add-float32', 'knn-dot-float16-1000000-768-32-10', 'topk-random', 'call', 'upload'];

const inRoot = (path: string): URL => new URL(`../../${path}`, import.meta.url);

const reportIn = (name: string): Report =>
  JSON.parse(readFileSync(inRoot(`bench/results/${name}.json`), 'utf8'));

function headlinesOf({ results }: Report): string {
  const headlines = HEADLINES.flatMap((id) => results.filter((result) => result.id === id));
  return markdownOf(
    headlines.map((result) => ({
      Work: result.title,
      'Time, µs': result.microseconds,
      Lead: formatLead(leadOf(result)),
    })),
  );
}

/** The sections that every run has are named with the `prefix`. */
function sectionsOf(
  { device, cores, versions, copyBandwidth, results, tables }: Report,
  prefix = '',
): Record<string, string> {
  const software = Object.entries(versions).map((entry) => entry.join(' '));
  return {
    [`${prefix}machine`]: `${device}, ${cores} host cores; ${software.join(', ')}. A copy on the card moves ${Math.round(copyBandwidth)} GB/s.`,
    [`${prefix}results`]: [TABLE_HEAD, ...results.map((result) => tableLine(result, copyBandwidth))].join(
      '\n',
    ),
    ...Object.fromEntries(Object.entries(tables).map(([id, figures]) => [id, markdownOf(figures)])),
  };
}

/** Each file as it should be. In a page, a section lies between `<!-- ID -->` and `<!-- end -->`. */
export function publishedFiles(): [URL, string][] {
  const [report, searches] = [reportIn('latest'), reportIn('knn')];
  if (searches.device !== report.device)
    throw new Error('The README shows both latest.json and knn.json, so they must be of one kind of card.');
  const featured = { ...report, results: [...report.results, ...searches.results] };
  const sections: Record<string, string> = {
    ...sectionsOf(report),
    headlines: headlinesOf(featured),
    ...Object.assign({}, ...GROUPS.map((group) => sectionsOf(reportIn(group), `${group}-`))),
  };
  const filled = (page: URL): string =>
    readFileSync(page, 'utf8').replace(/<!-- ([\w-]+) -->\n[\s\S]*?<!-- end -->/g, (_, id: string) => {
      if (!sections[id]) throw new Error(`The results lack ${id}: they must come from a whole run.`);
      return `<!-- ${id} -->\n${sections[id]}\n<!-- end -->`;
    });
  const pages = ['README.md', 'docs/performance.md'].map(inRoot);
  return [
    [inRoot('docs/speed.svg'), chartOf(featured)],
    ...pages.map((page): [URL, string] => [page, filled(page)]),
  ];
}
