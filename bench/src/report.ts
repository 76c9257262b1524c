import type { PeerTimes } from './peers.js';
import type { Row } from './row.js';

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
}

export const TABLE_HEAD = [
  '| Work | Warpdock, µs | PyTorch, µs | CuPy, µs | Lead | Target | Of copy bandwidth |',
  '|---|--:|--:|--:|--:|--:|--:|',
].join('\n');

export function tableLine(result: Result, copyBandwidth: number): string {
  const { title, microseconds, peers, target, targetMicroseconds, targetShare, bytes } = result;
  const lead = Math.min(...Object.values(peers)) / microseconds;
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
    ...[microseconds, peers.PyTorch, peers.CuPy].map(formatTime),
    Number.isFinite(lead) ? `${lead.toFixed(lead < 1.1 ? 3 : 2)}×` : '',
    isMissed ? `${goal}, missed` : goal,
    bytes ? `${Math.round(100 * share)}%` : '',
  ];
  return `| ${cells.join(' | ')} |`;
}

function formatTime(microseconds: number | undefined): string {
  if (microseconds === undefined) return '';
  const digits = microseconds < 10 ? 2 : microseconds < 100 ? 1 : 0;
  return microseconds.toLocaleString('en-US', {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}
