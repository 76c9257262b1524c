// Some elements of each result, against the definition in float64.
import type { Call, Floats } from './call.js';

const PICKS = 4;

/** The first, the last, and some between them. */
const picksOf = (length: number): number[] =>
  Array.from({ length: PICKS }, (_, pick) => Math.floor((length - 1) * (pick / (PICKS - 1)) ** 1.5));

function sumOf(count: number, term: (index: number) => number): number {
  let total = 0;
  for (let index = 0; index < count; index++) total += term(index);
  return total;
}

function expectNear(actual: number, wanted: number, error: number): void {
  if (!(Math.abs(actual - wanted) <= error)) throw new Error(`an element is ${actual}, not ${wanted}`);
}

type At = (index: number) => number;

/** Beyond its ends, a buffer is zeros. */
function readerOf(buffer: unknown): At {
  const values = (buffer as Floats).readSync();
  return (index) => values[index] ?? 0;
}

/** The real part of one frequency of a matrix of complex numbers. */
function waveOf(re: At, im: At, [height, width]: [number, number], [down, across]: [number, number]): number {
  return sumOf(height * width, (index) => {
    const turns =
      ((Math.floor(index / width) * down) % height) / height + (((index % width) * across) % width) / width;
    return re(index) * Math.cos(2 * Math.PI * turns) + im(index) * Math.sin(2 * Math.PI * turns);
  });
}

function checkSignal(
  { kernel, shapes: [shape = [], taps = []], options = {} }: Call,
  x: At,
  weights: At,
  result: Floats,
): void {
  const out = readerOf(result);
  const { axes, size, hop, window } = options as Record<string, number> as Record<
    'axes' | 'size' | 'hop' | 'window',
    number
  >;
  const [length, bins] = [
    shape.at(kernel === 'fft' ? -2 : -1) as number,
    result.shape.at(kernel.endsWith('fft') ? -2 : -1) as number,
  ];
  for (const at of picksOf(kernel.endsWith('fft') ? result.length / 2 : result.length)) {
    const [row, k] = [Math.floor(at / bins), at % bins];
    if (kernel.endsWith('fft')) {
      const [height, start] = axes === 2 ? [shape[0] as number, 0] : [1, row * length];
      const [re, im]: At[] =
        kernel === 'fft'
          ? [(i) => x(2 * (start + i)), (i) => x(2 * (start + i) + 1)]
          : [(i) => x(start + i), () => 0];
      expectNear(
        out(2 * at),
        waveOf(re as At, im as At, [height, length], [row, k]),
        4e-6 * Math.sqrt(height * length),
      );
    } else if (kernel === 'spectrogram') {
      const sample: At = (i) => x(row * hop + i) * Math.sin((Math.PI * i) / size) ** 2;
      const parts = [waveOf(sample, () => 0, [1, size], [0, k]), waveOf(() => 0, sample, [1, size], [0, k])];
      expectNear(out(at), Math.hypot(...parts) ** 2, 1e-5 * size);
    } else if (kernel === 'convolve') {
      const [height, width] = taps.length === 2 ? (taps as [number, number]) : [1, taps[0] as number];
      const wanted = sumOf(height * width, (tap) => {
        const [down, across] = [
          row + (height >> 1) - Math.floor(tap / width),
          k + (width >> 1) - (tap % width),
        ];
        return across >= 0 && across < length ? weights(tap) * x(down * length + across) : 0;
      });
      expectNear(out(at), wanted, 1e-5 * Math.sqrt(height * width));
    } else if (at >= window) {
      const values = Array.from({ length: window }, (_, back) => x(at - back));
      expectNear(
        out(at),
        options.op === 'max' ? Math.max(...values) : sumOf(window, (i) => values[i] as number) / window,
        2e-7,
      );
    }
  }
}

/** Each sum of products must come out within a small share of the size of its terms. */
function expectSum(count: number, term: At, wanted: number): void {
  expectNear(sumOf(count, term), wanted, 1e-5 * sumOf(count, (index) => Math.abs(term(index))) + 1e-5);
}

function checkSolver({ kernel, shapes: [shape = []] }: Call, all: At, b: At, result: unknown): void {
  const [count, rows, n] = shape as [number, number, number];
  const { values = result, vectors = result } = result as Record<string, Floats>;
  const [own, basis] = [readerOf(values), readerOf(vectors)];
  for (const matrix of new Set(picksOf(count))) {
    const a = (i: number, j: number): number => all((matrix * rows + i) * n + j);
    const square = (i: number, j: number): number => basis((matrix * n + i) * n + j);
    const x: At = (j) => own(matrix * n + j);
    const residualOf: At = (i) => sumOf(n, (j) => a(i, j) * x(j)) - b(matrix * rows + i);
    const residuals =
      kernel === 'leastSquares' ? Float64Array.from({ length: rows }, (_, i) => residualOf(i)) : [];
    for (const i of picksOf(n)) {
      const j = i >> 1;
      if (kernel === 'solve') expectSum(n, (k) => a(i, k) * x(k), b(matrix * n + i));
      else if (kernel === 'cholesky') expectSum(n, (k) => square(i, k) * square(j, k), a(i, j));
      else if (kernel === 'eigh') expectSum(n, (k) => square(i, k) * x(k) * square(j, k), a(i, j));
      // The residual is at right angles to each column. A solution of zeros would miss that by the root of the rows.
      else
        expectNear(
          sumOf(rows, (k) => a(k, i) * (residuals[k] as number)),
          0,
          1e-4 * Math.sqrt(rows),
        );
    }
  }
}

export function checkCall(call: Call, inputs: readonly Floats[], result: unknown): void {
  const [first, second = () => 0] = inputs.map(readerOf) as [At, At?];
  if (/^(solve|cholesky|eigh|leastSquares)$/.test(call.kernel)) checkSolver(call, first, second, result);
  else checkSignal(call, first, second, result as Floats);
}
