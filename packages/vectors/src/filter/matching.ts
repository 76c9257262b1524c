// The records that pass a filter, by the same kernels that a search uses.
import type { Contents } from '../contents.js';
import { Pace } from '../schedule/pace.js';
import { compileFilter } from './compile.js';
import type { Mask } from './kernels.js';
import type { ParsedFilter } from './parse.js';

const SLOTS_PER_STEP = 2 ** 14;

async function maskOf({ filters, live, lock, memory }: Contents, parsed: ParsedFilter): Promise<Uint8Array> {
  const filter = await compileFilter(parsed);
  if (!filters.isNearlyReady(filter.paths)) await filters.prepare(filter.paths);
  return lock.run(async () => {
    await live.upload(new Pace());
    await filters.update(filter.paths);
    return memory.ctx.scope(() =>
      (filters.masksOf([filter], live.mask).get(filter.text) as Mask).readBytes(),
    );
  });
}

/** Their slots, in order. Nothing may be written meanwhile. */
export async function slotsMatching(
  contents: Contents,
  filter: ParsedFilter | undefined,
): Promise<Int32Array> {
  const { live } = contents;
  const mask = filter && live.size > 0 ? await maskOf(contents, filter) : undefined;
  const slots = new Int32Array(live.size);
  let count = 0;
  await new Pace().repeat(Math.ceil(live.end / SLOTS_PER_STEP), (step) => {
    const end = Math.min((step + 1) * SLOTS_PER_STEP, live.end);
    for (let slot = step * SLOTS_PER_STEP; slot < end; slot++)
      if (mask ? mask[slot] : live.has(slot)) slots[count++] = slot;
  });
  return slots.subarray(0, count);
}
