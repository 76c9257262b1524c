// The kernels that `prepare` has had built on another thread.
import { timeCompiling } from '@warpdock/core/extend';
import { LRUCache } from 'lru-cache';
import { multipleIn } from '../cuda/multiples.js';
import { type Build, portableDefinition } from './build.js';
import { buildElsewhere } from './builder-thread.js';
import { hasProgram, MAX_CODE_BYTES, MAX_ENTRIES, programKeyOf } from './cache.js';
import type { Method, Request } from './request.js';
import type { Call } from './work.js';

const builds = new LRUCache<string, Build>({
  max: MAX_ENTRIES,
  maxSize: MAX_CODE_BYTES,
  sizeCalculation: ({ source }) => source.image.length,
});
const underWay = new Map<string, Promise<void>>();

/** Without the program, there is no telling which alignments matter. */
function keyOf({ definition }: Method, { context }: Request, { signature, work }: Call): string {
  const alignments = work.rowLengths.flatMap(({ buffer, length }) => [
    work.inputOffsets[buffer] as number,
    length,
  ]);
  return `${programKeyOf(definition, signature)} ${context.device.id} ${alignments.map(multipleIn)}`;
}

export function prebuiltFor(method: Method, request: Request, call: Call): Build | undefined {
  return method.definition.isLong && builds.size > 0 ? builds.get(keyOf(method, request, call)) : undefined;
}

/** Undefined if it is quicker to compile the kernel here, or that has been done. */
export function prebuild(method: Method, request: Request, call: Call): Promise<void> | undefined {
  const { definition, label } = method;
  const { signature, work } = call;
  if (!definition.isLong || signature.isChecked || hasProgram(definition, signature)) return undefined;
  const key = keyOf(method, request, call);
  if (builds.has(key)) return undefined;
  if (!underWay.has(key)) {
    const order = {
      definition: portableDefinition(definition),
      signature,
      work,
      target: { ...request.context.device },
    };
    const stored = timeCompiling(label, () => buildElsewhere(order), { isContinued: true }).then((build) => {
      if (build) builds.set(key, build);
    });
    underWay.set(
      key,
      stored.finally(() => underWay.delete(key)),
    );
  }
  return underWay.get(key);
}
