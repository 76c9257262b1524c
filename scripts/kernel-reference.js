// node scripts/kernel-reference.js > docs/kernels.md, after a build.
import { readdirSync } from 'node:fs';
import { DTYPES, FLOAT_DTYPES, loadKernelPackage, NUMERIC_DTYPES } from '../packages/core/dist/extend.js';
import { inRoot } from './support.js';

/** @typedef {import('../packages/core/dist/extend.js').KernelDescriptor} Descriptor */
/** @typedef {import('../packages/core/dist/extend.js').OptionDeclaration} Option */

const INTRODUCTION = `# Kernels

This page lists every packaged kernel, apart from those with which [io](files.md) decodes files. To use one, import it from
its package and call it with buffers. The call queues the work and returns its result at once, as a buffer that you can
pass to the next kernel or read.

\`\`\`js
import { createContext } from '@warpdock/core';
import { multiply } from '@warpdock/kernels-math';
import { sum } from '@warpdock/kernels-sum';

const x = createContext().from(Float32Array.of(1, 2, 3));
console.log(await sum(multiply(x, x)).item()); // 14
\`\`\`

[Arrays and matrix products](arrays.md), [Queries](tables.md#kernels-for-tables), [Searching and sorting](search.md),
[Signals](signals.md) and [Solvers](solvers.md) explain those kernels, with examples. \`scripts/kernel-reference.js\`
generates this page from the kernels' declarations.

## Rules for all kernels

- **Calls.** Every kernel runs on a card and on the CPU, and takes the option \`stream\`. A kernel that doesn't work in place
  also takes \`out\`, a buffer for its result. For an elementwise kernel, \`out\` may be one of the inputs, but it can't partly
  overlap one.
- **Preparing.** \`await kernel.prepare(...args)\` loads or compiles what a call with those arguments needs, and runs nothing.
  Without it, the first call does that work. It matters most for signals and solvers, whose kernels are compiled at run time.
- **Inputs.** The inputs of an elementwise kernel [broadcast](arrays.md#broadcasting) as in NumPy, and all but one of them
  may be numbers. A number is rounded to the buffer's dtype if that is a float dtype, and must fit it otherwise.
- **Arithmetic.** Elementwise integer arithmetic wraps around. 16-bit floats are computed in float32.
- **Minima and maxima.** NaN propagates through them, -0 is less than 0, and ties go to the lowest index. A reduction to a
  minimum or a maximum needs at least one element.
- **Sums.** Outside matrix products, signals and solvers, they are accumulated in 64-bit integers or in float64, and are
  rounded once at the end. Sums of float64 use compensated summation. If terms cancel, the accumulator's own rounding error
  can show in the result. If the result is finite, no intermediate value overflows. \`histogram\` converts 64-bit
  integers to float64.
- **Repeatability.** The same input on the same device gives the same bits.
- **Temporary memory.** Elementwise kernels need none. Reductions need at most 64 MiB, except for \`quantile\`.
- **Random numbers.** The generator is Philox4x32-10, with the seed as its key. Element i depends only on the seed, the dtype
  and \`offset + i\`. So you get the same numbers whether you fill one large buffer or several small ones at the right offsets.

## How to read the tables

"Dtypes" lists the dtypes that the input may have. "Result" gives the result's dtype, where "the same" means the input's
dtype. For a kernel with several outputs, it gives their names.

"Error" is the largest difference from JavaScript's own result that the
[conformance suite](kernel-authors.md#the-conformance-suite) allows, in ulps (units in the last place). The kernels aren't
compiled with fast math, and the suite's inputs include subnormal and very large numbers.

The suite tests \`knn\`, \`matmul\` and \`groupBy\` on whole numbers, which is why their error is 0. On other inputs, \`knn\`
[rounds as float32 does](search.md#how-exact-the-searches-are), \`matmul\` rounds at each addition, and \`groupBy\` rounds as
\`sum\` does. The figures for signals and solvers hold for the suite's examples. In general, a transform's error follows the
size of its whole row, and a solver's follows the condition of its matrix.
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
  if (variants[0]?.secondDtype) return 'the dtype in its option';
  const results = new Set(variants.map(({ outputDtypes }) => String(outputDtypes)));
  if (results.size === 1) return [...results].join();
  const changes = [...results].flatMap((result) => {
    const sources = variants.filter(
      ({ dtype, outputDtypes }) => String(outputDtypes) === result && dtype !== result,
    );
    return sources.length > 0 ? [`${result} for ${sources.map(({ dtype }) => dtype).join(', ')}`] : [];
  });
  return [...changes, changes.length > 0 ? 'otherwise the same' : 'the same'].join('; ');
}

/** @param {Descriptor} descriptor */
function describeError({ declaration: { reference = {} } }) {
  const { ulps = 0, absolute } = reference;
  if (typeof ulps === 'function') return `${ulps('float32')}; ${ulps('float64')} for float64`;
  return absolute ? `${ulps}, plus an absolute ${absolute}` : String(ulps);
}

/** @param {Descriptor} descriptor */
function rowOf(descriptor) {
  const { name, summary, dtypes, inputs, options = {} } = descriptor.declaration;
  const keys = Object.keys(options);
  const call = `\`${name}(${[...inputs.map((input) => input.name), ...(keys.length > 0 ? [`{ ${keys.join(', ')} }`] : [])].join(', ')})\``;
  return `| ${[call, summary, describeDtypes(dtypes), describeResult(descriptor), describeError(descriptor)].join(' | ')} |`;
}

/** @param {string} name @param {Option} option */
function describeOption(name, option) {
  const type = option.type === 'enum' ? `one of ${option.values.join(', ')}` : option.type;
  const fallback = 'default' in option ? ` The default is \`${option.default}\`.` : '';
  return `- \`${name}\` (${type}): ${option.summary ?? ''}.${fallback}`;
}

/**
 * One list for each kernel that has options. Kernels whose options are all the same share a list.
 * @param {Descriptor[]} descriptors
 */
function optionListsOf(descriptors) {
  /** @type {Map<string, string[]>} */
  const kernelsByList = new Map();
  for (const { declaration } of descriptors) {
    const options = Object.entries(declaration.options ?? {});
    const list = options.map(([name, option]) => describeOption(name, option)).join('\n');
    if (list) kernelsByList.set(list, [...(kernelsByList.get(list) ?? []), `\`${declaration.name}\``]);
  }
  const names = new Intl.ListFormat('en-GB');
  return [...kernelsByList].map(([list, kernels]) => `Options of ${names.format(kernels)}:\n\n${list}`);
}

console.log(INTRODUCTION.trimEnd());
for (const folder of readdirSync(inRoot('packages'))
  .filter((name) => name.startsWith('kernels-') && name !== 'kernels-decode')
  .sort()) {
  const { name, kernels } = await loadKernelPackage(inRoot(`packages/${folder}`));
  const descriptors = kernels.map(({ descriptor }) => descriptor);
  const table = [
    '| Call | What it does | Dtypes | Result | Error |',
    '|---|---|---|---|---|',
    ...descriptors.map(rowOf),
  ];
  console.log(`\n${[`## ${name}`, table.join('\n'), ...optionListsOf(descriptors)].join('\n\n')}`);
}
