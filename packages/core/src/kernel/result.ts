// What a kernel with several outputs returns.
import type { BufferHandle } from '../context/buffer-handle.js';
import type { Argument, Layout } from './layout.js';

type Buffers = Readonly<Record<string, BufferHandle>>;

/**
 * `allocated` are the outputs that the caller didn't give, which are the only ones that the result disposes of.
 * In a graph, they stay the graph's even when the result is trimmed, since each launch writes to them again.
 */
export function resultOf(
  layout: Layout,
  values: readonly Argument[],
  allocated: readonly BufferHandle[],
  isInGraph: boolean,
): object {
  const entries = layout.slots.map(({ name }, index) => [name, values[index]]).slice(layout.firstOutput);
  const result: Buffers = disposable(Object.fromEntries(entries), allocated);
  if (!layout.hasCount) return result;
  const trimmed = (options?: unknown): Promise<object> =>
    trim(layout, result, isInGraph ? [] : allocated, options);
  return Object.defineProperty(result, 'trimmed', { value: trimmed });
}

function disposable(buffers: Buffers, owned: readonly BufferHandle[]): Buffers {
  const dispose = (): void => {
    for (const buffer of owned) buffer.dispose();
  };
  return Object.defineProperties(buffers, {
    dispose: { value: dispose },
    [Symbol.dispose]: { value: dispose },
  });
}

async function trim(
  layout: Layout,
  result: Buffers,
  handedOver: readonly BufferHandle[],
  options: unknown,
): Promise<object> {
  const outputs = Object.entries(layout.descriptor.declaration.outputs ?? {});
  const countNames = [...new Set(outputs.flatMap(([, { count }]) => count ?? []))];
  const counts = await Promise.all(countNames.map((name) => result[name]?.item(options)));
  const cuts = outputs.map(([name, { count }]) => {
    const whole = result[name] as BufferHandle;
    const view = count
      ? whole.subarray(0, Number(counts[countNames.indexOf(count)]))
      : whole.reshape(whole.shape);
    return { name, whole, view };
  });
  const owned = cuts.filter(({ whole }) => handedOver.includes(whole));
  for (const { whole, view } of owned) whole.storage.handOver(whole, view);
  return disposable(
    Object.fromEntries(cuts.map(({ name, view }) => [name, view])),
    owned.map(({ view }) => view),
  );
}
