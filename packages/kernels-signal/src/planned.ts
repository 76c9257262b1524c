import { LRUCache } from 'lru-cache';

const plans = new LRUCache<string, object>({ max: 128 });

/** Defining kernels takes some milliseconds, so what `make` gives is kept for later calls with the same key. */
export function planned<Plan extends object>(key: readonly unknown[], make: () => Plan): Plan {
  const text = String(key);
  const plan = (plans.get(text) as Plan | undefined) ?? make();
  plans.set(text, plan);
  return plan;
}
