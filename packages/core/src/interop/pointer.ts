// What is known of a pointer that comes from outside.
import { readFileSync } from 'node:fs';
import type { CudaDevice } from '../device/devices.js';
import type { DTypeInfo } from '../dtype/dtype.js';
import { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Block } from '../memory/block.js';
import type { Allocation } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Runtime } from '../runtime/runtime.js';

export interface Extent {
  readonly base: bigint;
  readonly bytes: number;
}

const hex = (pointer: bigint): string => `0x${pointer.toString(16)}`;

export function checkPointer(subject: string, pointer: unknown, type: DTypeInfo): bigint {
  if (typeof pointer !== 'bigint' || pointer < 0n || pointer >= 2n ** 64n) {
    const remedy = 'A number can lose the bits of a 64-bit pointer: keep it a bigint from where it is made.';
    throw mismatch('ERR_POINTER', subject, 'a pointer as a bigint', describeValue(pointer), remedy);
  }
  if (pointer === 0n) {
    throw mismatch('ERR_POINTER', subject, 'a pointer', 'null', 'The allocation failed, or never set it.');
  }
  if (pointer % BigInt(type.size) !== 0n) {
    throw mismatch('ERR_POINTER', subject, `a multiple of ${type.size} for ${type.name}`, hex(pointer));
  }
  return pointer;
}

/** The block, if the pointer is into this context's own pool. */
export function findOwnBlock(subject: string, runtime: Runtime, pointer: bigint): Block | undefined {
  for (const other of runtime.runtimesOnDevice()) {
    const block = other.pool.blockAround(pointer);
    if (!block) continue;
    if (other !== runtime) {
      const message = `${subject}: ${hex(pointer)} is another Context's buffer. Bring it over with copyFrom().`;
      throw new WarpdockError('ERR_CONTEXT_MISMATCH', message);
    }
    if (block.references > 0) return block;
    throw new WarpdockError('ERR_POINTER', `${subject}: ${hex(pointer)} is a buffer that has been disposed.`);
  }
  return undefined;
}

export function findForeignExtent(subject: string, runtime: Runtime, pointer: bigint): Extent {
  const { device, session } = runtime;
  const extent: Allocation | Extent | undefined =
    device.kind === 'cuda' ? native.findAllocation(session, pointer) : findMapping(pointer);
  if (!extent) {
    const cause =
      pointer < 2n ** 32n
        ? 'Its upper half is zero, so it was probably truncated to 32 bits: pass it as a 64-bit type all the way.'
        : 'It may have been freed, or be a host address, or the address of the pointer rather than its value.';
    throw new WarpdockError(
      'ERR_POINTER',
      `${subject}: ${hex(pointer)} is not memory of ${device.id}. ${cause}`,
    );
  }
  if (device.kind === 'cuda') checkOwner(subject, device, extent as Allocation);
  return extent;
}

function checkOwner(subject: string, device: CudaDevice, extent: Allocation): void {
  if (extent.isHostMemory) {
    throw mismatch('ERR_POINTER', subject, 'device memory', 'page-locked host memory', 'Upload it instead.');
  }
  if (extent.card !== device.index) {
    throw mismatch(
      'ERR_CONTEXT_MISMATCH',
      subject,
      `memory of ${device.id}`,
      `memory of cuda:${extent.card}`,
    );
  }
  if (extent.isOfAnotherContext) {
    const remedy = "Have its owner use the card's primary context instead of creating one.";
    throw mismatch(
      'ERR_CONTEXT_MISMATCH',
      subject,
      'memory of the primary context',
      'memory of another',
      remedy,
    );
  }
}

/** The CPU has no driver to ask, so the limit is the writable mapping around the pointer. */
function findMapping(pointer: bigint): Extent | undefined {
  for (const [, start, end] of readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) rw/gm)) {
    const [base, limit] = [BigInt(`0x${start}`), BigInt(`0x${end}`)];
    if (pointer >= base && pointer < limit) return { base, bytes: Number(limit - base) };
  }
  return undefined;
}
