import { knn } from '@warpdock/kernels-search';
import { concat } from '@warpdock/kernels-shape';
import { gather } from '@warpdock/kernels-sort';
import type { Contents } from '../contents.js';

/** A kernel's first call loads its library, which blocks the thread. That belongs to opening, and not to a search. */
export function loadKernels({ memory: { ctx }, segments, fullVectors }: Contents): Promise<unknown> {
  fullVectors?.host.scope(() => {
    const row = gather(fullVectors.rows, fullVectors.host.from(Int32Array.of(0)));
    knn(row, row, { k: 1 });
  });
  const { dtype, width, metric } = segments.layout;
  return ctx.scope(() => {
    const row = ctx.from(new Uint8Array(width), { dtype, shape: [1, width] });
    return concat([knn(row, row, { k: 1, metric }).scores]).read();
  });
}
