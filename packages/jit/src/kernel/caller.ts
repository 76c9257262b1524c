// Calls a kernel's function, or one of its reductions.
import { type DeviceBuffer, type DType, type Shape, WarpdockError } from '@warpdock/core';
import { currentRehearsal, type ModuleKernel, overLaunchLimit, timeCompiling } from '@warpdock/core/extend';
import type { Launch } from '../layout/recipe.js';
import { tooMuchShared } from '../lower/arrays.js';
import { isCached } from './cache.js';
import { withExtras, withExtrasLater } from './extras.js';
import { type Code, type Plan, planOf } from './plan.js';
import { prebuild } from './prebuilt.js';
import { checkRequest, isBuffer, type Method, type Request } from './request.js';
import { hasTraits, type Traits, traitsOf } from './traits.js';
import { callOf, needsSeedBuffer } from './work.js';

/** A plan, with its entries once a call has needed them. */
interface Recent extends Plan {
  readonly traits: Traits;
  entries: readonly ModuleKernel[] | undefined;
}

/** A job often calls one kernel on a few shapes in turn. */
const RECENT_PLANS = 8;

export class Caller {
  /** The newest is first. */
  #recent: readonly Recent[] = [];

  constructor(private readonly method: Method) {}

  async prepare(given: readonly unknown[]): Promise<void> {
    await this.#prepare(checkRequest(this.method, given));
  }

  /** It looks at the buffers only before its first wait, so they may be disposed of meanwhile. */
  async #prepare(request: Request): Promise<void> {
    const { method } = this;
    const call = callOf(method, request);
    const building = prebuild(method, request, call);
    if (building) await building;
    const { code } = building ? planOf(method, request, call) : this.#planFor(request);
    if (code) await this.#compiling(() => code.module.load());
  }

  call(given: readonly unknown[]): unknown {
    const request = checkRequest(this.method, given);
    const rehearsal = currentRehearsal();
    rehearsal?.push(this.#prepare(request));
    return rehearsal && request.dimensions ? undefined : this.#run(request, !rehearsal);
  }

  /** For a checked run that doesn't hold the event loop. */
  async check(request: Request): Promise<void> {
    const code = this.#planFor(request).code as Code;
    const entries = this.#entriesOf(code);
    await withExtrasLater(code, request, (extras) => launch(request, code, entries, NONE, extras));
  }

  #run(request: Request, launches: boolean): unknown {
    const { context, outs, stream } = request;
    const plan = this.#planFor(request);
    const allocated: DeviceBuffer[] = [];
    try {
      const results = new Array<DeviceBuffer>(outs.length);
      for (let index = 0; index < outs.length; index++) {
        const result =
          outs[index] ?? context.empty(plan.dtypes[index] as DType, plan.shapes[index] as Shape, { stream });
        if (!outs[index]) allocated.push(result as DeviceBuffer);
        results[index] = result as DeviceBuffer;
      }
      const { code } = plan;
      if (code && launches) {
        plan.entries ??= this.#entriesOf(code);
        const { entries } = plan;
        if (code.extras.length === 0) launch(request, code, entries, results, NONE);
        else withExtras(code, request, (extras) => launch(request, code, entries, results, extras));
      }
      if (request.dimensions) return undefined;
      const { outputNames } = this.method.definition;
      return outputNames ? named(outputNames, results, allocated) : results[0];
    } catch (error) {
      for (const buffer of allocated) buffer.dispose();
      throw error;
    }
  }

  #planFor(request: Request): Recent {
    for (const plan of this.#recent) {
      const { code, traits } = plan;
      if (
        hasTraits(request, traits) &&
        (!code || (takesSeedAs(code, request) && isCached(code.moduleKey, code.module)))
      )
        return plan;
    }
    const { shapes, dtypes, classifier, code } = planOf(this.method, request);
    const plan = {
      shapes,
      dtypes,
      classifier,
      code,
      traits: traitsOf(request, classifier),
      entries: undefined,
    };
    this.#recent = [plan, ...this.#recent.slice(0, RECENT_PLANS - 1)];
    return plan;
  }

  /** This waits for the driver's compiler, unless `prepare` has. */
  #entriesOf(code: Code): ModuleKernel[] {
    return code.recipe.launches.map(({ entry, sharedBytes = 0 }, index) => {
      const lender = this.#recent.find(
        (other) => other.code?.module === code.module && other.entries?.[index],
      );
      const { subject, label } = this.method;
      const kernel =
        lender?.entries?.[index] ??
        this.#compiling(() =>
          code.module.kernel(
            entry,
            code.parametersOf(index),
            subject,
            index > 0 ? `${label}, merging` : label,
          ),
        );
      if (sharedBytes <= kernel.limits.sharedBytes) return kernel;
      const problem = tooMuchShared(sharedBytes, kernel.limits.sharedBytes, 'this card has');
      throw overLaunchLimit(new WarpdockError('ERR_RANGE', `kernel: ${problem}`));
    });
  }

  #compiling<T>(load: () => T): T {
    return timeCompiling(this.method.label, load, { isContinued: true });
  }
}

function takesSeedAs({ extras }: Code, request: Request): boolean {
  return extras.includes('seed')
    ? !needsSeedBuffer(request)
    : !extras.includes('seedBuffer') || needsSeedBuffer(request);
}

/** Disposing of named results leaves alone those that the caller gave. */
function named(
  names: readonly string[],
  results: readonly DeviceBuffer[],
  allocated: readonly DeviceBuffer[],
): object {
  const dispose = (): void => {
    for (const buffer of allocated) buffer.dispose();
  };
  return Object.defineProperties(Object.fromEntries(names.map((name, index) => [name, results[index]])), {
    dispose: { value: dispose },
    [Symbol.dispose]: { value: dispose },
  });
}

const NONE: readonly never[] = [];

function launch(
  { context, args, stream, dimensions }: Request,
  { recipe: { launches, temporaryLength }, hostValues, lengths, numbers }: Code,
  entries: readonly ModuleKernel[],
  results: readonly DeviceBuffer[],
  extras: readonly unknown[],
): void {
  if (dimensions?.grid.includes(0)) return;
  const computed = hostValues ? hostValues(args) : NONE;
  const temporary = temporaryLength ? context.empty('float64', temporaryLength, { stream }) : undefined;
  try {
    for (let index = 0; index < launches.length; index++) {
      const { grid = dimensions?.grid, block, sharedBytes } = launches[index] as Launch;
      const own = numbers[index] as Code['numbers'][number];
      // Filling an array is several times quicker than spreading into one, and this runs for every call.
      const values = new Array<unknown>(
        args.length + lengths.length + computed.length + extras.length + results.length + 1 + own.length,
      );
      let at = 0;
      // A second launch merges what the first has left in the temporary memory, and reads no input.
      for (const arg of args) values[at++] = index > 0 && isBuffer(arg) ? null : arg;
      for (const length of lengths) values[at++] = length;
      for (const value of computed) values[at++] = value;
      for (const extra of extras) values[at++] = extra;
      for (const result of results) values[at++] = result;
      values[at++] = temporary ?? null;
      for (const number of own) values[at++] = number;
      (entries[index] as ModuleKernel)(context, values, { grid, block, sharedBytes, stream });
    }
  } finally {
    temporary?.dispose();
  }
}
