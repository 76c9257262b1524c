// The safety net for buffers and graphs that nobody disposed of: frees them once V8 has collected them.
import { native } from '../native/load.js';

export interface Collectable {
  /** Its position in `unregistered`, or -1 once it is registered. Only the collector uses it. */
  collectorIndex: number;
  readonly byteLength: number;
  /** Gives a function that frees its resources. That function must not refer to it, or it would never die. */
  createFinalizer(): () => void;
}

interface Registration {
  readonly finalize: () => void;
  readonly byteLength: number;
}

/**
 * Registering with a FinalizationRegistry costs more than a launch, and most buffers are short-lived. So they
 * wait here, and only those that are still alive at the next turn of the event loop are registered.
 */
const unregistered: Collectable[] = [];
let isTurnScheduled = false;
/** V8 is told about device memory so that it collects in time. Each report is slow, so they are batched. */
let unreportedBytes = 0;

const registry = new FinalizationRegistry<Registration>(({ finalize, byteLength }) => {
  finalize();
  unreportedBytes -= byteLength;
  scheduleTurn();
});

export function watch(item: Collectable): void {
  item.collectorIndex = unregistered.push(item) - 1;
  scheduleTurn();
}

export function unwatch(item: Collectable): void {
  if (item.collectorIndex < 0) {
    registry.unregister(item);
    unreportedBytes -= item.byteLength;
    scheduleTurn();
    return;
  }
  const last = unregistered.pop() as Collectable;
  if (last === item) return;
  unregistered[item.collectorIndex] = last;
  last.collectorIndex = item.collectorIndex;
}

function scheduleTurn(): void {
  if (isTurnScheduled) return;
  isTurnScheduled = true;
  setImmediate(registerSurvivors);
}

function registerSurvivors(): void {
  isTurnScheduled = false;
  for (const item of unregistered.splice(0)) {
    item.collectorIndex = -1;
    registry.register(item, { finalize: item.createFinalizer(), byteLength: item.byteLength }, item);
    unreportedBytes += item.byteLength;
  }
  if (unreportedBytes !== 0) native.reportExternalMemory(unreportedBytes);
  unreportedBytes = 0;
}
