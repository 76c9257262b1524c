import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { isPlainObject } from '../errors/checks.js';
import { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Handle } from '../native/addon.js';
import { native } from '../native/load.js';
import type { Runtime } from '../runtime/runtime.js';
import { type Shape, toShape } from '../shape/shape.js';
import { checkExtent, type ForeignRange } from './adopt.js';
import { cardForIpc } from './share.js';

export function openShared(runtime: Runtime, handle: unknown): ForeignRange {
  runtime.assertImmediate('open');
  const device = cardForIpc('open', runtime);
  const { uuid, memory, offset, type, shape } = parseHandle(handle);
  // Reading the handle may have run a getter that disposed of the context.
  runtime.assertUsable('open');
  if (uuid !== device.uuid) {
    const remedy = 'Open it in a context on that card: devices() gives the UUIDs.';
    throw mismatch(
      'ERR_CONTEXT_MISMATCH',
      'open',
      `memory of ${device.id}, ${device.uuid}`,
      `of ${uuid}`,
      remedy,
    );
  }
  const block = runtime.foreign.blockOf(importMemory(runtime.session, memory));
  try {
    checkExtent('open', type, shape, block.size - offset);
  } catch (error) {
    runtime.pool.release(block);
    throw error;
  }
  return { block, offset, type, shape };
}

function importMemory(session: Handle, memory: string): Handle {
  try {
    return native.importMemory(session, Buffer.from(memory, 'hex'));
  } catch (cause) {
    if ((cause as WarpdockError).code !== 'ERR_DRIVER') throw cause;
    const message =
      'open: the driver refused the handle. It must come from another process on this machine, ' +
      'which is still running and still holds the buffer.';
    throw new WarpdockError('ERR_POINTER', message, { cause });
  }
}

function parseHandle(handle: unknown): {
  uuid: string;
  memory: string;
  offset: number;
  type: DTypeInfo;
  shape: Shape;
} {
  const malformed = (field: string, expected: string, value: unknown): WarpdockError =>
    mismatch('ERR_POINTER', `open handle${field}`, expected, describeValue(value));
  if (!isPlainObject(handle)) throw malformed('', 'the object that share() gives', handle);
  const { version, uuid, memory, offset, dtype, shape } = handle;
  if (version !== 1) throw malformed('.version', '1', version);
  if (typeof uuid !== 'string' || !/^GPU-[\da-f-]{36}$/.test(uuid))
    throw malformed('.uuid', "a card's UUID", uuid);
  if (typeof memory !== 'string' || !/^[\da-f]{128}$/i.test(memory)) {
    throw malformed('.memory', '128 hexadecimal digits', memory);
  }
  const type = dtypeInfo(dtype, 'open handle.dtype');
  if (typeof offset !== 'number' || !Number.isSafeInteger(offset) || offset < 0 || offset % type.size !== 0) {
    throw malformed('.offset', `a multiple of ${type.size}, 0 or more`, offset);
  }
  return { uuid, memory, offset, type, shape: toShape('open handle.shape', shape, type) };
}
