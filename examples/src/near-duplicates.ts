// node examples/dist/near-duplicates.js INPUT [COSINE] [COLUMNS]: lists the groups of rows that point almost the same way.
import { createContext } from '@warpdock/core';
import { readArray } from '@warpdock/io';
import { within } from '@warpdock/kernels-search';

const [input, cosine = '0.99', columns] = process.argv.slice(2);
if (!input) throw new Error('Name an input file.');

const ctx = createContext();
const vectors = await readArray(ctx, input, { dtype: 'float32', columns });
const [count = 0] = vectors.shape;

// Each row finds itself, and every other pair is found from both of its sides.
const limit = count + 2_000_000;
const found = await within(vectors, vectors, {
  threshold: Number(cosine),
  metric: 'cosine',
  limit,
}).trimmed();
const total = Number(await found.count.item());
if (total > limit)
  throw new Error(`About ${Math.round((total - count) / 2)} pairs are that close. Ask for a higher cosine.`);

/** Each row points to an earlier one of its group, and the first to itself. */
const earlier = Uint32Array.from({ length: count }, (_, row) => row);
function firstOf(row: number): number {
  let first = row;
  while (earlier[first] !== first) first = earlier[first] as number;
  earlier[row] = first;
  return first;
}

const [queries, rows] = await Promise.all([found.queries.read(), found.rows.read()]);
for (const [at, query] of queries.entries()) {
  const firsts = [firstOf(Number(query)), firstOf(Number(rows[at]))];
  earlier[Math.max(...firsts)] = Math.min(...firsts);
}

const groups = new Map<number, number[]>();
for (let row = 0; row < count; row++) {
  const first = firstOf(row);
  if (first === row) continue;
  if (!groups.has(first)) groups.set(first, [first]);
  groups.get(first)?.push(row);
}
for (const group of [...groups.values()].sort(([a = 0], [b = 0]) => a - b))
  console.log(`Rows ${group.join(', ')}`);
console.log(
  `${earlier.filter((first, row) => first !== row).length} of ${count} rows repeat an earlier one.`,
);
