// The length from which `add` of float32 beats a plain JavaScript loop.
import { createContext } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { checkSums, randomFloats } from '../data.js';
import { addLoop } from '../loops.js';
import { millisecondsOf, type Table } from '../table.js';

/** Falling, so that the loop has been compiled by the time that it is short. */
const LENGTHS = [18, 16, 15, 14, 13, 12, 11, 10].map((power) => 2 ** power);

const microsecondsOf = (run: () => unknown): number => 1000 * millisecondsOf(1001, run);

export const CROSSOVER: Table = {
  id: 'crossover',
  measure() {
    using ctx = createContext();
    return LENGTHS.map((length) => {
      const [a, b, c] = [randomFloats(length, 'a'), randomFloats(length, 'b'), new Float32Array(length)];
      const [x, y, out] = [ctx.from(a), ctx.from(b), ctx.from(c)];
      const line = {
        Length: length,
        'A loop, µs': microsecondsOf(() => addLoop(a, b, c)),
        'Resident, and waited for': microsecondsOf(() => [add(x, y, { out }), ctx.synchronizeSync()]),
        'Uploaded and downloaded': microsecondsOf(() => [
          x.write(a),
          y.write(b),
          add(x, y, { out }).readSync({ into: c }),
        ]),
      };
      checkSums(c, a, b);
      return line;
    }).reverse();
  },
};
