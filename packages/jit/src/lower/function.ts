// Compiles a whole function, for given arguments.
import type { Code } from '../ir/code.js';
import type { Settings } from '../numbers/scalar.js';
import { LIMITS } from '../source/limits.js';
import { inline } from './calls.js';
import { type Compilation, Context, type Definition, type Purpose, StalePass } from './context.js';
import type { Value } from './values.js';

export interface Compiled {
  readonly context: Context;
  readonly body: Code;
  /** What the function returns. */
  readonly value: Value;
}

/** All passes together may compile this many nodes. Ordinary functions take under ten passes. */
const MAX_WORK = 25 * LIMITS.size;

export function compileFunction(
  definition: Definition,
  settings: Settings,
  purpose: Purpose,
  argumentsIn: (context: Context) => readonly Value[],
): Compiled {
  const compilation: Compilation = {
    settings,
    definition,
    purpose,
    slots: new Map(),
    arenas: new Map(),
    rolled: new Set(),
    loops: new Map(),
    inline,
  };
  const { root, uses } = definition;
  for (let work = 0; ; ) {
    const context = new Context(compilation);
    const body: Code = [];
    try {
      const value = context.builder.into(body, () =>
        inline(
          context,
          { form: 'function', ...root, uses, scope: undefined },
          argumentsIn(context),
          root.node,
        ),
      );
      if (!context.isStale) return { context, body, value };
    } catch (error) {
      if (!(error instanceof StalePass)) throw error;
    }
    work += context.size + context.unrolledSize / 10;
    if (work > MAX_WORK)
      throw context.error(
        root.node,
        'its variables depend on each other in too long a chain. Split it into several kernels.',
      );
  }
}
