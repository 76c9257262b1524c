import type { Shape } from '@warpdock/core';
import { describeShape, mismatch } from '@warpdock/core/extend';

export function expectShape(subject: string, shape: Shape, isRight: boolean, expected: string): void {
  if (!isRight) throw mismatch('ERR_SHAPE', subject, expected, describeShape(shape));
}

/** Gives the number of spans. */
export function checkSpans(subject: string, spans: Shape): number {
  expectShape(`${subject} spans`, spans, spans.length === 2 && spans[1] === 2, 'the shape [n, 2]');
  return spans[0] as number;
}

export function checkValid(subject: string, valid: Shape | undefined, values: Shape): void {
  if (valid)
    expectShape(
      `${subject} valid`,
      valid,
      valid.length === 1 && valid[0] === values[0],
      'one flag for each row',
    );
}
