import type { PinnedArray } from '../api/values.js';
import { dtypeInfo } from '../dtype/dtype.js';
import { native } from '../native/load.js';
import type { Runtime } from '../runtime/runtime.js';
import { RESOURCE, type Resource } from '../scope/scope.js';
import { lengthOf, toShape } from '../shape/shape.js';
import { checkFitsOneArray } from './host-target.js';

const pinnedBuffers = new WeakSet<ArrayBufferLike>();

export function isPinned(array: ArrayBufferView): boolean {
  return pinnedBuffers.has(array.buffer);
}

export function createPinned(runtime: Runtime, dtype: unknown, length: unknown): PinnedArray {
  runtime.assertUsable('pinned');
  const type = dtypeInfo(dtype, 'pinned dtype');
  const bytes = lengthOf(toShape('pinned length', [length], type)) * type.HostArray.BYTES_PER_ELEMENT;
  checkFitsOneArray('pinned', bytes, 'bytes', 'Use several smaller arrays.');
  const buffer = native.allocatePinned(runtime.session, bytes);
  pinnedBuffers.add(buffer);
  const resource: Resource = {
    scope: undefined,
    dispose() {
      resource.scope?.remove(resource);
      native.freePinned(buffer);
    },
  };
  runtime.scopes.current?.add(resource);
  return Object.defineProperties(new type.HostArray(buffer), {
    [RESOURCE]: { value: resource },
    dispose: { value: resource.dispose },
    [Symbol.dispose]: { value: resource.dispose },
  }) as PinnedArray;
}
