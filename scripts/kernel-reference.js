// node scripts/kernel-reference.js > docs/kernels.md, after a build.
import { readdirSync } from 'node:fs';
import { DTYPES, FLOAT_DTYPES, loadKernelPackage, NUMERIC_DTYPES } from '../packages/core/dist/extend.js';
import { inRoot } from './support.js';

/** @typedef {import('../packages/core/dist/extend.js').KernelDescriptor} Descriptor */

const INTRODUCTION = `# Kernels

Generated from the declarations by \`scripts/kernel-reference.js\`. Every kernel runs on both backends and takes
\`{ stream }\`; those that aren't in place take \`{ out }\` too, which for an elementwise kernel may be exactly an input.

- The inputs of an elementwise kernel [broadcast](arrays.md#broadcasting) as in NumPy, and all but one may be numbers. A
  number is first rounded to the buffer's dtype, or must fit it.
- Elementwise integer arithmetic wraps. 16-bit floats are computed in float32. NaN propagates through minima and
  maxima, where -0 is less than 0 and ties go to the lowest index. Those need at least one element.
- Sums are accumulated in 64-bit integers or in float64 (with compensation, for float64) and rounded once. Where
  terms cancel, the accumulator's own rounding can show. Nothing overflows on the way to a finite result.
  \`variance\` and \`histogram\` see 64-bit integers as float64.
- The same input on the same device gives the same bits. Elementwise kernels need no further memory, and
  reductions but \`quantile\` at most 64 MiB.
- Random numbers are Philox4x32-10 with the seed as its key. Element i depends only on the seed, \`offset + i\` and
  the dtype, so chunking changes nothing.
- [Arrays and matrix products](arrays.md), [Filters, groups and lookups](tables.md) and
  [Searching and sorting](search.md) have the rules of those kernels.
- Error is the most that the conformance suite allows from JavaScript's own result, in units in the last place.
  There is no fast math: its samples include subnormals and huge arguments. Those of \`knn\`, \`matmul\` and \`groupBy\` are
  whole numbers. On others, \`knn\` [rounds as float32 does](search.md#how-exact-the-searches-are), \`matmul\` rounds at each addition, and
  \`groupBy\` rounds as \`sum\` does.
`;

const GROUPS = new Map(
  [DTYPES, NUMERIC_DTYPES, FLOAT_DTYPES].map((group, index) => [
    String(group),
    ['all', 'all but bool', 'floats'][index],
  ]),
);

/** @param {readonly string[]} dtypes */
const describeDtypes = (dtypes) => GROUPS.get(String(dtypes)) ?? dtypes.join(', ');

/** @param {Descriptor} descriptor */
function describeResult({ declaration: { outputs = {} }, variants }) {
  if (Object.keys(outputs).length > 1) return `\`{ ${Object.keys(outputs).join(', ')} }\``;
  if (variants[0]?.outputDtypes.length === 0) return 'in place';
  if (variants[0]?.secondDtype) return 'as asked';
  const results = new Set(variants.map(({ outputDtypes }) => String(outputDtypes)));
  if (results.size === 1) return [...results].join();
  const changes = [...results].flatMap((result) => {
    const sources = variants.filter(
      ({ dtype, outputDtypes }) => String(outputDtypes) === result && dtype !== result,
    );
    return sources.length > 0 ? [`${result} for ${sources.map(({ dtype }) => dtype).join(', ')}`] : [];
  });
  return [...changes, changes.length > 0 ? 'else the same' : 'the same'].join('; ');
}

/** @param {Descriptor} descriptor */
function describeError({ declaration: { reference = {} } }) {
  const { ulps = 0, absolute } = reference;
  if (typeof ulps === 'function') return `${ulps('float32')}; ${ulps('float64')} for float64`;
  return absolute ? `${ulps}, plus ${absolute}` : String(ulps);
}

/** @param {Descriptor} descriptor */
function rowOf(descriptor) {
  const { name, summary, dtypes, inputs, options = {} } = descriptor.declaration;
  const keys = Object.keys(options);
  const call = `\`${name}(${[...inputs.map((input) => input.name), ...(keys.length > 0 ? [`{ ${keys.join(', ')} }`] : [])].join(', ')})\``;
  return `| ${[call, summary, describeDtypes(dtypes), describeResult(descriptor), describeError(descriptor)].join(' | ')} |`;
}

/** @param {Descriptor} descriptor */
function optionsOf({ declaration: { options = {} } }) {
  return Object.entries(options).map(([name, option]) => {
    const type = option.type === 'enum' ? option.values.join(', ') : option.type;
    const fallback = 'default' in option ? ` ${option.default} by default.` : '';
    return `- \`${name}\` (${type}): ${option.summary ?? ''}.${fallback}`;
  });
}

console.log(INTRODUCTION.trimEnd());
for (const folder of readdirSync(inRoot('packages'))
  .filter((name) => name.startsWith('kernels-'))
  .sort()) {
  const { name, kernels } = await loadKernelPackage(inRoot(`packages/${folder}`));
  const descriptors = kernels.map(({ descriptor }) => descriptor);
  const options = [...new Set(descriptors.flatMap(optionsOf))];
  const table = [
    '| Call | Does | Dtypes | Result | Error |',
    '|---|---|---|---|---|',
    ...descriptors.map(rowOf),
  ];
  console.log(['', `## ${name}`, '', ...table, ...(options.length > 0 ? ['', ...options] : [])].join('\n'));
}
