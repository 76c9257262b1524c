import type { Context, DeviceBuffer, DType, Shape } from '@warpdock/core';
import { viewBytes } from '@warpdock/core/extend';

/** Collects on the device an array whose size is known only at its end. */
export class Parts {
  readonly #parts: DeviceBuffer[] = [];

  add(part: DeviceBuffer): void {
    this.#parts.push(part);
  }

  join(context: Context, dtype: DType, shape: Shape): DeviceBuffer {
    const whole = context.empty(dtype, shape);
    let offset = 0;
    for (const part of this.#parts) {
      viewBytes(whole)
        .subarray(offset, offset + part.byteLength)
        .copyFrom(viewBytes(part));
      offset += part.byteLength;
    }
    return whole;
  }

  dispose(): void {
    for (const part of this.#parts.splice(0)) part.dispose();
  }
}
