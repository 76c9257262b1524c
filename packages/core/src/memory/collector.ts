import { native } from '../native/load.js';

/**
 * The safety net for forgotten buffers. Registering with a FinalizationRegistry costs more than a launch,
 * so only those still alive at the next turn of the event loop are registered.
 */
export interface Collectable {
  /** Its place among the young, or -1. */
  youngIndex: number;
  readonly byteLength: number;
  /** A function that frees it and doesn't refer to it. */
  cleanUpWithout(): () => void;
}

const young: Collectable[] = [];
let isTurnScheduled = false;
/** V8 is told of device memory so that it collects in time. Each report is slow, so they are batched. */
let unreportedBytes = 0;

const registry = new FinalizationRegistry<[cleanUp: () => void, bytes: number]>(([cleanUp, bytes]) => {
  cleanUp();
  unreportedBytes -= bytes;
  scheduleTurn();
});

export function watch(item: Collectable): void {
  item.youngIndex = young.push(item) - 1;
  scheduleTurn();
}

export function unwatch(item: Collectable): void {
  if (item.youngIndex < 0) {
    registry.unregister(item);
    unreportedBytes -= item.byteLength;
    scheduleTurn();
    return;
  }
  const last = young.pop() as Collectable;
  if (last === item) return;
  young[item.youngIndex] = last;
  last.youngIndex = item.youngIndex;
}

function scheduleTurn(): void {
  if (isTurnScheduled) return;
  isTurnScheduled = true;
  setImmediate(registerSurvivors);
}

function registerSurvivors(): void {
  isTurnScheduled = false;
  for (const item of young.splice(0)) {
    item.youngIndex = -1;
    registry.register(item, [item.cleanUpWithout(), item.byteLength], item);
    unreportedBytes += item.byteLength;
  }
  if (unreportedBytes !== 0) native.reportExternalMemory(unreportedBytes);
  unreportedBytes = 0;
}
