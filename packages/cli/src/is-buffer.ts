import type { DeviceBuffer } from '@warpdock/core';

/** By its tag, since a project's kernels may use another copy of core than the command's. */
export function isBuffer(value: unknown): value is DeviceBuffer {
  return Object.prototype.toString.call(value) === '[object DeviceBuffer]';
}
