// What profiles collect: a total for each name, and the first spans for a trace.
import type { ProfileKind } from '../api/values.js';

/** Something that a program did once. */
export interface Activity {
  readonly kind: ProfileKind;
  readonly name: string;
  readonly bytes: number;
  /** A later piece of a call that has been counted. */
  readonly isContinued?: boolean;
}

export interface Span extends Activity {
  /** A device's id. Compiling has none. */
  readonly device: string | undefined;
  /** The number of the stream. Work that holds the JavaScript thread has none. */
  readonly stream: number | undefined;
  /** By the clock of `now`. */
  readonly start: number;
  readonly microseconds: number;
}

export interface Total extends Pick<Span, 'kind' | 'name' | 'device'> {
  calls: number;
  microseconds: number;
  bytes: number;
}

/** These two bound a log's memory. Spans past the first limit still count in the totals. */
const MAX_SPANS = 100_000;
const MAX_NAMES = 1000;

/** Microseconds since this thread started. */
export const now = (): number => 1000 * performance.now();

export const keyOf = ({ device, kind, name }: Pick<Span, 'device' | 'kind' | 'name'>): string =>
  `${device} ${kind} ${name}`;

export class Log {
  readonly start = now();
  readonly totals = new Map<string, Total>();
  readonly spans: Span[] = [];
  droppedSpans = 0;
  /** The total that each name had last, which is quicker to find than by its key. */
  readonly #recent = new Map<string, Total>();

  /** `owner` is the timeline of the one context that it follows. Without one it follows them all. */
  constructor(readonly owner?: object) {}

  add(span: Span): void {
    const recent = this.#recent.get(span.name);
    const total = recent?.kind === span.kind && recent.device === span.device ? recent : this.#totalOf(span);
    if (!span.isContinued) total.calls++;
    total.microseconds += span.microseconds;
    total.bytes += span.bytes;
    if (this.spans.length < MAX_SPANS) this.spans.push(span);
    else this.droppedSpans++;
  }

  #totalOf(span: Span): Total {
    const { device, kind } = span;
    const name = this.totals.size < MAX_NAMES || this.totals.has(keyOf(span)) ? span.name : '(others)';
    const key = keyOf({ device, kind, name });
    const total = this.totals.get(key) ?? { name, kind, device, calls: 0, microseconds: 0, bytes: 0 };
    this.totals.set(key, total);
    this.#recent.set(name, total);
    return total;
  }
}

/** It is replaced and never changed, so queued work can remember which logs were open. */
export let openLogs: readonly Log[] = [];

export function openLog(owner?: object): Log {
  const log = new Log(owner);
  openLogs = [...openLogs, log];
  return log;
}

export function closeLog(log: Log): void {
  openLogs = openLogs.filter((other) => other !== log);
}

/**
 * Calls `compile`, and shows its time in every open profile. If it gives a promise, the time runs until that settles.
 * Of several steps that compile one thing, all but one are continued.
 */
export function timeCompiling<T>(name: string, compile: () => T, { isContinued = false } = {}): T {
  if (openLogs.length === 0) return compile();
  const [logs, start] = [openLogs, now()];
  const end = (): void => {
    const activity = { kind: 'compile', name, bytes: 0, isContinued } as const;
    const span = { ...activity, device: undefined, stream: undefined, start, microseconds: now() - start };
    for (const log of logs) log.add(span);
  };
  const result = compile();
  if (result instanceof Promise) result.then(end, end);
  else end();
  return result;
}
