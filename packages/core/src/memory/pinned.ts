import { lengthOf, toShape } from '../buffer/shape.js';
import type { Runtime } from '../context/runtime.js';
import { OWNED, type Owned } from '../context/scope.js';
import { type DType, dtypeInfo, type HostArray } from '../dtype/dtype.js';
import { native } from '../native/load.js';
import { checkFitsOneArray } from '../transfer/host-target.js';

/** A typed array in page-locked memory. Disposing of it leaves it, and its subarrays, empty. */
export type PinnedArray<D extends DType = DType> = HostArray<D> & Disposable & { dispose(): void };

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
  const owned: Owned = {
    scope: undefined,
    dispose() {
      owned.scope?.remove(owned);
      native.freePinned(buffer);
    },
  };
  runtime.scope?.add(owned);
  return Object.defineProperties(new type.HostArray(buffer), {
    [OWNED]: { value: owned },
    dispose: { value: owned.dispose },
    [Symbol.dispose]: { value: owned.dispose },
  }) as PinnedArray;
}
