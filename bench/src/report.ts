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

/** The faster peer's time over ours; infinite without peers. */
export function leadOf({ peers, microseconds }: Result): number {
  return Math.min(...Object.values(peers)) / microseconds;
}

export function formatLead(lead: number): string {
  return `${lead.toFixed(lead < 1.1 ? 3 : 2)}×`;
}

const shareOf = ({ bytes = 0, microseconds }: Result, copyBandwidth: number): number =>
  bytes / microseconds / copyBandwidth / 1000;

export function figuresOf(result: Result, copyBandwidth: number): Figures[number] {
  const { title, microseconds, peers, bytes } = result;
  const [lead, cellOf] = [
    leadOf(result),
    (time: number | undefined): string => (time === undefined ? '' : formatNumber(time)),
  ];
  return {
    Work: title,
    'Warpdock, µs': cellOf(microseconds),
    'PyTorch, µs': cellOf(peers.PyTorch),
    'CuPy, µs': cellOf(peers.CuPy),
    Lead: Number.isFinite(lead) ? formatLead(lead) : '',
    'Of copy bandwidth': bytes ? `${Math.round(100 * shareOf(result, copyBandwidth))}%` : '',
  };
}

/** Targets guide tuning, so a run shows them, and the docs don't. */
export function describeTarget(result: Result, copyBandwidth: number): string {
  const { microseconds, target, targetMicroseconds, targetShare } = result;
  const describe = (goal: string, isMissed: boolean): string => (isMissed ? `${goal}, missed` : goal);
  if (target) return describe(`${target}×`, leadOf(result) < target);
  if (targetMicroseconds) return describe(`${targetMicroseconds} µs`, microseconds > targetMicroseconds);
  return targetShare ? describe(`${100 * targetShare}%`, shareOf(result, copyBandwidth) < targetShare) : '';
}
