import type { DType } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';

/** Of equally wide ones, the first. */
export const widestOf = (dtypes: readonly DType[]): DType =>
  dtypes.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
