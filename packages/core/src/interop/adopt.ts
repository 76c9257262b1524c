import { type BufferHandle, ownerOf } from '../buffer/buffer-handle.js';
import { describeShape, lengthOf, type Shape, toShape } from '../buffer/shape.js';
import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { checkOptions } from '../errors/checks.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Block } from '../memory/block.js';
import { type Home, Storage } from '../memory/storage.js';
import { native } from '../native/load.js';
import { checkPointer, findForeignExtent, findOwnBlock } from './pointer.js';

/** A refused pointer stays the caller's: `release` is not run. */
export function adopt(
  home: Home,
  given: unknown,
  dtype: unknown,
  shape: unknown,
  options: unknown,
): BufferHandle {
  const { runtime } = home;
  runtime.assertImmediate('adopt');
  const { release } = checkOptions('adopt', options, ['release']);
  if (release !== undefined && typeof release !== 'function') {
    throw mismatch('ERR_ARGUMENT', 'adopt release', 'a function', describeValue(release));
  }
  const type = dtypeInfo(dtype, 'adopt dtype');
  const checked = toShape('adopt shape', shape, type);
  const pointer = checkPointer('adopt', given, type);

  const own = findOwnBlock('adopt', runtime, pointer);
  const { base, bytes } = own
    ? { base: own.address, bytes: own.usedBytes }
    : findForeignExtent('adopt', runtime, pointer);
  const offset = Number(pointer - base);
  checkExtent('adopt', type, checked, bytes - offset);
  if (own) own.holds++;
  const block = own ?? runtime.foreign.blockOf(native.borrow(runtime.session, base, bytes));
  return bufferOver(home, block, offset, type, checked, release && (() => release(pointer)));
}

export function checkExtent(subject: string, type: DTypeInfo, shape: Shape, available: number): void {
  const bytes = lengthOf(shape) * type.size;
  if (bytes <= available) return;
  const expected = `${bytes} bytes for ${type.name} ${describeShape(shape)}`;
  const got = `${Math.max(0, available)} before the allocation ends`;
  throw mismatch('ERR_POINTER', subject, expected, got, 'Check the dtype and the shape.');
}

/** Takes over one hold on the block. The memory isn't the pool's, so it doesn't count as used. */
export function bufferOver(
  { context, runtime }: Home,
  block: Block,
  offset: number,
  type: DTypeInfo,
  shape: Shape,
  release?: () => void,
): BufferHandle {
  const onRelease = release && runtime.foreign.releaseOnce(block, release);
  return ownerOf(new Storage(context, runtime, block, 0, onRelease), type, shape, lengthOf(shape), offset);
}
