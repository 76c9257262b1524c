import type { PeerTimes } from './peers.js';
import type { Row } from './row.js';
import { type Figures, formatNumber } from './table.js';

export interface Result
  extends Pick<Row, 'id' | 'title' | 'target' | 'targetMicroseconds' | 'targetShare' | 'bytes'> {
  readonly microseconds: number;
  readonly peers: PeerTimes;
}

export interface Report {
  readonly device: string;
  readonly cores: number;
  readonly versions: Readonly<Record<string, string>>;
  /** Bytes read plus bytes written, in GB/s. */
  readonly copyBandwidth: number;
  readonly results: readonly Result[];
  readonly tables: Readonly<Record<string, Figures>>;
}

/** Each is a run of its own, with its own file of results. Its ids start with its name. */
export const GROUPS = ['jit', 'module', 'arrays', 'cublas', 'matmul', 'numpy', 'knn', 'store'];

export const TABLE_HEAD = [
  '| Work | Warpdock, µs | PyTorch, µs | CuPy, µs | Lead | Target | Of copy bandwidth |',
  '|---|--:|--:|--:|--:|--:|--:|',
].join('\n');

/** The faster peer's time over ours; infinite without peers. */
export function leadOf({ peers, microseconds }: Result): number {
  return Math.min(...Object.values(peers)) / microseconds;
}

export function formatLead(lead: number): string {
  return `${lead.toFixed(lead < 1.1 ? 3 : 2)}×`;
}

export function tableLine(result: Result, copyBandwidth: number): string {
  const { title, microseconds, peers, target, targetMicroseconds, targetShare, bytes } = result;
  const lead = leadOf(result);
  const share = (bytes ?? 0) / microseconds / copyBandwidth / 1000;
  const isMissed =
    lead < (target ?? 0) || microseconds > (targetMicroseconds ?? Infinity) || share < (targetShare ?? 0);
  const goal =
    [
      target && `${target}×`,
      targetMicroseconds && `${targetMicroseconds} µs`,
      targetShare && `${100 * targetShare}%`,
    ].find(Boolean) || '';
  const cells = [
    title,
    ...[microseconds, peers.PyTorch, peers.CuPy].map((time) =>
      time === undefined ? '' : formatNumber(time),
    ),
    Number.isFinite(lead) ? formatLead(lead) : '',
    isMissed ? `${goal}, missed` : goal,
    bytes ? `${Math.round(100 * share)}%` : '',
  ];
  return `| ${cells.join(' | ')} |`;
}
