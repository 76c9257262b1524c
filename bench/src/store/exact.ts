// Plain loops in float64, which a store's answers are held to.

type Numbers = ArrayLike<number>;

export function cosine(a: Numbers, b: Numbers): number {
  let [ab, aa, bb] = [0, 0, 0];
  for (let axis = 0; axis < a.length; axis++) {
    const x = a[axis] as number;
    const y = b[axis] as number;
    ab += x * y;
    aa += x * x;
    bb += y * y;
  }
  return ab / Math.sqrt(aa * bb);
}

export function squaredDistance(a: Numbers, b: Numbers): number {
  let sum = 0;
  for (let axis = 0; axis < a.length; axis++) {
    const difference = (a[axis] as number) - (b[axis] as number);
    sum += difference * difference;
  }
  return sum;
}

/** Throws unless the rows found cost as little as the cheapest of all. A row that doesn't qualify costs Infinity. */
export function checkBest(
  found: readonly number[],
  k: number,
  rows: number,
  costOf: (row: number) => number,
): void {
  const costs = new Float64Array(rows).map((_, row) => costOf(row)).sort();
  const best = costs.subarray(0, k).filter(Number.isFinite);
  const isRight = (cost: number, rank: number): boolean =>
    Math.abs(costOf(found[rank] as number) - cost) <= 1e-5 * Math.max(1, Math.abs(cost));
  if (found.length !== best.length || new Set(found).size !== best.length || !best.every(isRight))
    throw new Error(`The rows ${found} are not the best ${k}.`);
}

/** The share of the true neighbours that were found. Any row that is as near as the last of them counts. */
export function recallOf(
  found: readonly number[][],
  truth: readonly number[][],
  costOf: (query: number, row: number) => number,
): number {
  const hits = found.map((rows, query) => {
    const most = Math.max(...(truth[query] as number[]).map((row) => costOf(query, row)));
    return rows.filter((row) => costOf(query, row) <= most).length / (truth[query] as number[]).length;
  });
  return hits.reduce((sum, share) => sum + share) / hits.length;
}
