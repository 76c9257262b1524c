import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { checkOptions } from '../errors/checks.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Block } from '../memory/block.js';
import { native } from '../native/load.js';
import type { Runtime } from '../runtime/runtime.js';
import { describeShape, lengthOf, type Shape, toShape } from '../shape/shape.js';
import { checkPointer, findForeignExtent, findOwnBlock } from './pointer.js';

/** Memory from outside the pool, checked and ready to become a buffer. It brings one reference to its block. */
export interface ForeignRange {
  readonly block: Block;
  readonly offset: number;
  readonly type: DTypeInfo;
  readonly shape: Shape;
  readonly release?: (() => void) | undefined;
}

/** A refused pointer stays the caller's: `release` is not run. */
export function adopt(
  runtime: Runtime,
  given: unknown,
  dtype: unknown,
  shape: unknown,
  options: unknown,
): ForeignRange {
  runtime.assertImmediate('adopt');
  const { release } = checkOptions('adopt', options, ['release']);
  if (release !== undefined && typeof release !== 'function') {
    throw mismatch('ERR_ARGUMENT', 'adopt release', 'a function', describeValue(release));
  }
  const type = dtypeInfo(dtype, 'adopt dtype');
  const checked = toShape('adopt shape', shape, type);
  const pointer = checkPointer('adopt', given, type);
  // Reading the arguments may have run a getter that disposed of the context.
  runtime.assertUsable('adopt');

  const own = findOwnBlock('adopt', runtime, pointer);
  const { base, bytes } = own
    ? { base: own.address, bytes: own.usedBytes }
    : findForeignExtent('adopt', runtime, pointer);
  const offset = Number(pointer - base);
  checkExtent('adopt', type, checked, bytes - offset);
  if (own) own.references++;
  const block = own ?? runtime.foreign.blockOf(native.borrow(runtime.session, base, bytes));
  return { block, offset, type, shape: checked, release: release && (() => release(pointer)) };
}

export function checkExtent(subject: string, type: DTypeInfo, shape: Shape, available: number): void {
  const bytes = lengthOf(shape) * type.size;
  if (bytes <= available) return;
  const expected = `${bytes} bytes for ${type.name} ${describeShape(shape)}`;
  const got = `${Math.max(0, available)} before the allocation ends`;
  throw mismatch('ERR_POINTER', subject, expected, got, 'Check the dtype and the shape.');
}
