import type { Context } from '../context/context.js';
import type { Runtime } from '../context/runtime.js';
import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { checkOptions } from '../errors/checks.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Queue } from '../stream/queue.js';
import { queueFromOptions, queueOf } from '../stream/stream.js';
import { bytesSource, convertedSource, type HostSource, naturalType } from '../transfer/host-source.js';
import { upload } from '../transfer/write.js';
import { allocate, type BufferHandle } from './buffer-handle.js';
import { type Shape, toShape, toShapeOfLength } from './shape.js';

export function createEmpty(
  context: Context,
  runtime: Runtime,
  dtype: unknown,
  shape: unknown,
  options: unknown,
): BufferHandle {
  runtime.assertUsable('empty');
  const type = dtypeInfo(dtype, 'empty dtype');
  const { stream, shareable = false } = checkOptions('empty', options, ['stream', 'shareable']);
  if (typeof shareable !== 'boolean') {
    throw mismatch('ERR_ARGUMENT', 'empty shareable', 'true or false', describeValue(shareable));
  }
  const queue = queueOf('empty', runtime, stream);
  return allocate({ context, runtime }, type, toShape('empty shape', shape, type), queue, shareable);
}

export function createFromValues(
  context: Context,
  runtime: Runtime,
  values: unknown,
  options: unknown,
): BufferHandle {
  runtime.assertImmediate('from');
  const { dtype, shape, stream } = checkOptions('from', options, ['dtype', 'shape', 'stream']);
  const type = dtype === undefined ? naturalType('from', values) : dtypeInfo(dtype, 'from dtype');
  const source = convertedSource('from', values, type);
  const checked = toShapeOfLength('from shape', shape ?? source.length, type, source.length);
  return uploadNew(context, runtime, type, checked, source, queueOf('from', runtime, stream));
}

export function createFromBytes(
  context: Context,
  runtime: Runtime,
  bytes: unknown,
  dtype: unknown,
  shape: unknown,
  options: unknown,
): BufferHandle {
  runtime.assertImmediate('fromBytes');
  const type = dtypeInfo(dtype, 'fromBytes dtype');
  const source = bytesSource('fromBytes', bytes);
  const length = source.length / type.size;
  if (!Number.isInteger(length)) {
    const expected = `a multiple of ${type.size} bytes for ${type.name}`;
    throw mismatch('ERR_SHAPE', 'fromBytes', expected, String(source.length));
  }
  const checked = toShapeOfLength('fromBytes shape', shape ?? length, type, length);
  return uploadNew(context, runtime, type, checked, source, queueFromOptions('fromBytes', runtime, options));
}

function uploadNew(
  context: Context,
  runtime: Runtime,
  type: DTypeInfo,
  shape: Shape,
  source: HostSource,
  queue: Queue,
): BufferHandle {
  const buffer = allocate({ context, runtime }, type, shape, queue);
  try {
    upload(buffer, source, queue);
    return buffer;
  } catch (error) {
    buffer.dispose();
    throw error;
  }
}
