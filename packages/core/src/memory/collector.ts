// The safety net for buffers and graphs that nobody disposed of: frees them once V8 has collected them.
import { native } from '../native/load.js';

export interface Collectable {
  /** Only the collector uses it: the item's position in `unregistered`, and later its registration. */
  collectorEntry: number | Registration;
  readonly byteLength: number;
  /** Gives a function that frees its resources. That function must not refer to it, or it would never die. */
  createFinalizer(): () => void;
}

interface Registration {
  readonly item: WeakRef<Collectable>;
  readonly finalize: () => void;
  readonly byteLength: number;
}

/** V8 runs a full collection at once when it is told of this much more external memory. */
const ALARMING_BYTES = 2 ** 40;

/**
 * Registering with a FinalizationRegistry costs more than a launch, and most buffers are short-lived. So they
 * wait here, and only those that are still alive at the next turn of the event loop are registered.
 */
const unregistered: Collectable[] = [];
const registrations = new Set<Registration>();
const registry = new FinalizationRegistry(finalize);
let isTurnScheduled = false;
/**
 * V8 is told about device memory so that it collects in time, and it starts a full collection at every 64 MiB of growth. What
 * is disposed of isn't taken off, but set against later growth. So a program that forgets nothing causes no collections once it
 * has reached its peak.
 */
let disposedBytes = 0;
/** Each report is slow, so they are batched. */
let unreportedBytes = 0;

export function watch(item: Collectable): void {
  item.collectorEntry = unregistered.push(item) - 1;
  scheduleTurn();
}

export function unwatch(item: Collectable): void {
  const entry = item.collectorEntry;
  if (typeof entry !== 'number') {
    unregister(entry);
    disposedBytes += entry.byteLength;
    return;
  }
  const last = unregistered.pop() as Collectable;
  if (last === item) return;
  unregistered[entry] = last;
  last.collectorEntry = entry;
}

/**
 * Frees, before it returns, whatever was forgotten before this turn of the event loop, and says whether there
 * was any. V8 collects by how much memory has grown, so by itself it doesn't notice that a pool is nearly full.
 */
export function collectNow(): boolean {
  if (registrations.size === 0) return false;
  native.reportExternalMemory(ALARMING_BYTES);
  native.reportExternalMemory(-ALARMING_BYTES);
  // The registry would call back only in a later turn, but a WeakRef is already empty.
  const forgotten = [...registrations].filter(({ item }) => !item.deref());
  for (const registration of forgotten) finalize(registration);
  return forgotten.length > 0;
}

function finalize(registration: Registration): void {
  if (!registrations.has(registration)) return;
  unregister(registration);
  unreportedBytes -= registration.byteLength;
  scheduleTurn();
  registration.finalize();
}

function unregister(registration: Registration): void {
  registrations.delete(registration);
  registry.unregister(registration);
}

function scheduleTurn(): void {
  if (isTurnScheduled) return;
  isTurnScheduled = true;
  setImmediate(registerSurvivors);
}

function registerSurvivors(): void {
  isTurnScheduled = false;
  for (const item of unregistered.splice(0)) {
    const { byteLength } = item;
    const registration = { item: new WeakRef(item), finalize: item.createFinalizer(), byteLength };
    item.collectorEntry = registration;
    registrations.add(registration);
    registry.register(item, registration, registration);
    const reused = Math.min(byteLength, disposedBytes);
    disposedBytes -= reused;
    unreportedBytes += byteLength - reused;
  }
  if (unreportedBytes !== 0) native.reportExternalMemory(unreportedBytes);
  unreportedBytes = 0;
}
