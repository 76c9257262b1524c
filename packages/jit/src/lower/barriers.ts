// A barrier that only some of a block's threads reach could hang a card, so it is refused.
import type { Builder } from '../ir/builder.js';
import type { Code } from '../ir/code.js';
import { expandCombines } from '../ir/combine.js';
import { divergenceOf } from '../ir/divergence.js';
import { effectsOf } from '../ir/effects.js';
import { optimise } from '../ir/optimise.js';
import { sizeOfBlock, type Threads } from '../ir/program.js';
import { errorAt } from '../source/source.js';

/** Checks the barriers, and then writes out the sums over warps and blocks, in place. */
export function joinThreads(code: Code, builder: Builder, threads: Threads): void {
  const { divided, incomplete } = divergenceOf(code, threads, 'block');
  for (const step of divided) {
    if ((step.kind !== 'barrier' && step.kind !== 'combineBlock') || !step.site) continue;
    throw errorAt(
      step.site.source,
      step.site.start,
      'all the threads of a block must get here together, but this is under a condition or in a loop that can differ ' +
        'between them. Move it out of the branch, or give the loop the same bounds for every thread and test the index inside.',
    );
  }
  expandCombines(code, builder, { size: sizeOfBlock(threads.block), thread: threads.thread, incomplete });
}

/** For a definition, whose buffers aren't known yet. Only clean code gives a sure answer, but cleaning it takes time. */
export function examineBarriers(code: Code, threads: Threads): void {
  if (![...divergenceOf(code, threads, 'block').divided].some((step) => effectsOf(step).synchronises)) return;
  optimise(code, [], (builder) => joinThreads(code, builder, threads));
}
