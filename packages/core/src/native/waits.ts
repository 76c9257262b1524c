import { setImmediate } from 'node:timers';
import type { Addon } from './addon.js';

interface Wait {
  readonly card: number;
  resolve(): void;
  reject(error: Error): void;
}

const waits = new Map<number, Wait>();
let lastTicket = 0;

/** Settles when the addon reports on the ticket that `start` gives it, and keeps the process alive until then. */
export function startWait(addon: Addon, card: number, start: (ticket: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    start(++lastTicket);
    waits.set(lastTicket, { card, resolve, reject });
    if (waits.size === 1) addon.keepProcessAlive(true);
  });
}

export function endWait(addon: Addon, ticket: number, error: Error | undefined): void {
  const wait = waits.get(ticket);
  if (!wait) return;
  waits.delete(ticket);
  if (waits.size === 0) addon.keepProcessAlive(false);
  // Node delivers up to a thousand of our messages in a row. Settling from here would let a loop that
  // awaits quick work starve everything else for that long.
  setImmediate(() => (error ? wait.reject(error) : wait.resolve()));
}

export function failWaits(addon: Addon, card: number, error: Error): void {
  for (const [ticket, wait] of waits) if (wait.card === card) endWait(addon, ticket, error);
}
