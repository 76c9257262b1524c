// The values of options whose default is 'unique'.
import { WarpdockError } from '../errors/error.js';
import type { Runtime } from '../runtime/runtime.js';

/** Odd, so that no value comes twice, and large, so that the values aren't those which people choose. */
const STEP = 0xd1342543de82ef95n;

let next = 0n;

/** The series starts at 0 and is the same in every run, so that a program is repeatable. */
export function uniqueValue(subject: string, runtime: Runtime): bigint {
  if (runtime.recorder) {
    throw new WarpdockError(
      'ERR_CAPTURE',
      `${subject} has another value at each call, but a graph would use one value at every launch. ` +
        'Make this call outside the graph, or give the option if that is what you want.',
    );
  }
  const value = next;
  next = BigInt.asUintN(64, next + STEP);
  return value;
}
