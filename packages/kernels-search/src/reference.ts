// What knn should give, in plain JavaScript, and the calls that it is checked on.
import { type Example, type HostTensor, lanesOf } from '@warpdock/core/extend';

type Metric = 'dot' | 'cosine' | 'l2';
type Floats = HostTensor<'float16' | 'bfloat16' | 'float32'>;
type Vector = readonly number[];

const dot = (a: Vector, b: Vector): number =>
  a.reduce((sum, value, at) => sum + value * (b[at] as number), 0);

const SCORES: Record<Metric, (a: Vector, b: Vector) => number> = {
  dot,
  cosine: (a, b) => dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1),
  l2: (a, b) => a.reduce((sum, value, at) => sum + (value - (b[at] as number)) ** 2, 0),
};

export function nearest(
  { vectors, queries, mask }: { vectors: Floats; queries: Floats; mask?: HostTensor },
  k: number,
  metric: Metric,
): { indices: number[]; scores: number[] } {
  const rows = lanesOf(vectors, -1);
  const direction = metric === 'l2' ? 1 : -1;
  const matches = lanesOf(queries, -1).flatMap((query, at) => {
    const best = rows
      .map((row, index) => ({ index, score: Math.fround(SCORES[metric](row, query)) }))
      .filter(({ index }) => !mask || mask.data[(at * rows.length + index) % mask.data.length])
      .sort((a, b) => direction * (a.score - b.score));
    return Array.from({ length: k }, (_, rank) => best[rank] ?? { index: -1, score: direction * Infinity });
  });
  return { indices: matches.map(({ index }) => index), scores: matches.map(({ score }) => score) };
}

/** Small whole numbers, whose sums are exact in any order: otherwise rounding could swap two rows. */
function smallInteger(index: number): number {
  const mixed = Math.imul(index ^ (index >>> 7), 0x9e3779b1);
  return ((Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) % 15) - 7;
}

export function knnExamples(size: number): Partial<Example>[] {
  const example = (
    metric: Metric,
    most: number,
    queries: number,
    k: number,
    maskAxes = 0,
  ): Partial<Example> => {
    const [rows, dimension] = [Math.ceil(size / most), Math.min(size, most)];
    return {
      shapes: {
        vectors: [rows, dimension],
        queries: [queries, dimension],
        ...(maskAxes > 0 && { mask: [queries, rows].slice(-maskAxes) }),
      },
      options: { k, metric },
      values: { vectors: smallInteger, queries: (index) => smallInteger(-1 - index) },
    };
  };
  return [example('dot', 768, 1, 10), example('l2', 7, 9, 100, 1), example('cosine', 66, 33, 3, 2)];
}
