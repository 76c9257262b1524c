// A pass whose length is a prime that is too large for registers. It sums the waves directly, from shared memory.
import { sizeOf } from '@warpdock/core/extend';
import { deviceFunction, fma } from '@warpdock/jit';
import { type FloatArray, LOCALS } from '../floats.js';
import { type Complex, rootsOf, times } from './complex.js';
import { type Body, type Launch, launchOf, type Pass, stridesOf } from './launch.js';

const THREADS = 256;
/** Separate sums keep the rounding of a long one down. */
const SUMS = 2;

export function primePassOf(pass: Pass): Launch {
  const { dtype, length, done, columns, read, write } = pass;
  const { linesPerRow, outStride } = stridesOf(pass);
  const pairs = (length + 1) / 2;
  const lines = 64 / sizeOf(dtype);
  const [root, twiddle, Floats] = [rootsOf(length, dtype), rootsOf(done * length, dtype), LOCALS[dtype]];

  const body = deviceFunction<Body>(
    ({ threadIdx, blockIdx, shared, syncThreads }, lineCount, arrays) => {
      // The elements j and length - j have the same cosines and opposite sines, so only their sum and difference are needed.
      const [folded, roots] = [shared(dtype, [lines, pairs | 1, 4]), shared(dtype, [length, 2])];
      if (threadIdx.x < length) [roots[threadIdx.x][0], roots[threadIdx.x][1]] = root(threadIdx.x);
      const each = (
        stride: number,
        visit: (own: FloatArray<2>, j: number, row: number, inRow: number) => void,
      ): void => {
        for (let item = threadIdx.x; item < lines * pairs; item += THREADS) {
          const [slot, j] =
            stride > 1 ? [item % lines, Math.floor(item / lines)] : [Math.floor(item / pairs), item % pairs];
          const line = blockIdx.x * lines + slot;
          if (line < lineCount) visit(folded[slot], j, Math.floor(line / linesPerRow), line % linesPerRow);
        }
      };

      each(linesPerRow, (own, j, row, inRow) => {
        const elementAt = (index: number): Complex => {
          const value = read(arrays, row, inRow + index * linesPerRow);
          return done > 1 ? times(value, twiddle(index * Math.floor((inRow % outStride) / columns))) : value;
        };
        const [a, b] = [elementAt(j), j > 0 ? elementAt(length - j) : [0, 0]];
        [own[j][0], own[j][1], own[j][2], own[j][3]] = [a[0] + b[0], a[1] + b[1], a[0] - b[0], a[1] - b[1]];
      });
      syncThreads();

      each(outStride, (own, k, row, inRow) => {
        const totals = new Floats(4 * SUMS);
        let power = 0;
        for (let start = 0; start < pairs; start += SUMS) {
          for (let sum = 0; sum < SUMS; sum++) {
            for (let part = 0; part < 4; part++)
              totals[4 * sum + part] = fma(
                own[start + sum]?.[part] ?? 0,
                roots[power][part >> 1] ?? 0,
                totals[4 * sum + part],
              );
            power = (power + k - (power + k < length ? 0 : length)) & 255;
          }
        }
        const [re, im, oddRe, oddIm] = [
          totals[0] + totals[4],
          totals[1] + totals[5],
          totals[2] + totals[6],
          totals[3] + totals[7],
        ];
        const place = Math.floor(inRow / outStride) * outStride * length + (inRow % outStride);
        write(arrays, row, place + k * outStride, [re - oddIm, im + oddRe]);
        if (k > 0) write(arrays, row, place + (length - k) * outStride, [re + oddIm, im - oddRe]);
      });
    },
    {
      uses: {
        ...{ dtype, length, done, columns, linesPerRow, outStride, pairs, lines, Floats, THREADS, SUMS },
        ...{ root, twiddle, read, write, times, fma },
      },
    },
  );
  return launchOf(pass, body, THREADS, lines);
}
