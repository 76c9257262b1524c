// A bar for each comparison, on a logarithmic scale. It goes right from 1× where we are ahead, and left where we are behind.
import type { Comparison } from './headlines.js';
import { formatLead } from './report.js';
import { FAINT, INK, svgOf, text } from './svg.js';

const [WIDTH, LABELS, NOTES, TOP, PITCH, BAR] = [880, 330, 170, 52, 20, 13];
const [AHEAD, LEVEL, BEHIND] = ['#1a7f37', '#8c959f', '#cf222e'];
const TITLE = 'How many times as fast Warpdock is, on a logarithmic scale';

const leadOf = ({ time, peerTime }: Comparison): number => peerTime / time;
const bold = (element: string): string => `<g font-size="13" font-weight="bold">${element}</g>`;

/** The sections are keyed by their headings. */
export function chartOf(sections: Readonly<Record<string, readonly Comparison[]>>): string {
  const lines = Object.entries(sections).flatMap(([heading, rows]) => [heading, ...rows]);
  const leads = Object.values(sections).flat().map(leadOf);
  const [least, most] = [Math.min(1, ...leads), Math.max(2, ...leads)];
  const xOf = (lead: number): number =>
    Math.round(LABELS + (Math.log(lead / least) / Math.log(most / least)) * (WIDTH - LABELS - NOTES));
  const bottom = TOP + lines.length * PITCH;
  const grid = [0.1, 0.3, 1, 3, 10, 30, 100, 300]
    .filter((lead) => lead >= least && lead <= most)
    .flatMap((lead) => [
      `<path d="M${xOf(lead)} ${TOP - 4}V${bottom}" stroke="${lead === 1 ? INK : FAINT}"/>`,
      text(xOf(lead), TOP - 10, 'middle', `${lead}×`),
    ]);
  const bars = lines.flatMap((line, index) => {
    const y = TOP + index * PITCH;
    if (typeof line === 'string') return [bold(text(8, y + BAR - 1, 'start', line))];
    const lead = leadOf(line);
    const [left, right] = [xOf(Math.min(lead, 1)), xOf(Math.max(lead, 1))];
    const colour = lead > 1.02 ? AHEAD : lead < 0.98 ? BEHIND : LEVEL;
    return [
      text(LABELS - 8, y + BAR - 2, 'end', line.work),
      `<rect x="${left}" y="${y}" width="${Math.max(1, right - left)}" height="${BAR}" fill="${colour}"/>`,
      text(right + 6, y + BAR - 2, 'start', `${formatLead(lead)} ${line.peer}, ${line.card}`),
    ];
  });
  return svgOf(TITLE, WIDTH, bottom + 10, [bold(text(WIDTH / 2, 20, 'middle', TITLE)), ...grid, ...bars]);
}
