// node scripts/kernel-reference.js > docs/kernels.md, after a build.
import { readdirSync } from 'node:fs';
import {
  DTYPES,
  FLOAT_DTYPES,
  INTEGER_DTYPES,
  loadKernelPackage,
  NUMERIC_DTYPES,
} from '../packages/core/dist/extend.js';
import { inRoot } from './support.js';

/** @typedef {import('../packages/core/dist/extend.js').KernelDescriptor} Descriptor */
/** @typedef {import('../packages/core/dist/extend.js').OptionDeclaration} Option */

const INTRODUCTION = `# Kernel reference

This page lists the packaged kernels, and is generated from their declarations. [Arrays](arrays.md), [Searching vectors](search.md) and
[Signals and solvers](signals.md) explain them, with examples.

## Rules for all kernels

- **Calls.** A call is \`kernel(...inputs, options)\`. It queues the work, on a card or on the CPU, and returns its result at once. Several
  outputs come in an object that has its own \`dispose\` method.
- **Options.** Every kernel takes \`stream\`. One that doesn't work in place also takes \`out\`, a buffer for its result. For an elementwise
  kernel, \`out\` may be one of the inputs, but it can't partly overlap one. A default is shown after \`=\`.
- **Preparing.** \`await kernel.prepare(...args)\` loads or compiles what a call with those arguments needs, and runs nothing.
- **Arithmetic.** Elementwise integer arithmetic wraps around. 16-bit floats are computed in float32.
- **Minima and maxima.** NaN propagates through them, -0 is less than 0, and ties go to the lowest index. A reduction to a
  minimum or a maximum needs at least one element.
- **Sums.** Outside matrix products, signals and solvers, they are accumulated in 64-bit integers or in float64, and are
  rounded once at the end. Sums of float64 use compensated summation. If the result is finite, no intermediate value overflows.
  \`histogram\` converts 64-bit integers to float64.
- **Repeatability.** The same input on the same device gives the same bits.
- **Temporary memory.** Elementwise kernels need none. Reductions need at most 64 MiB, except for \`quantile\`.
- **Random numbers.** The generator is Philox4x32-10, with the seed as its key. Element i depends only on the seed, the dtype
  and \`offset + i\`.

"Dtypes" lists those that the input may have, and an arrow gives the result's where it differs. "Error" is the largest difference from
JavaScript's own result that the [conformance suite](kernel-authors.md#the-conformance-suite) allows, in ulps (units in the last place).

The suite tests \`knn\`, \`matmul\` and \`groupBy\` on whole numbers, which is why their error is 0. On other inputs, \`knn\`
[rounds as float32 does](search.md#how-exact-the-searches-are), \`matmul\` rounds at each addition, and \`groupBy\` rounds as
\`sum\` does. The figures for signals and solvers hold only for the suite's examples.
`;

const GROUPS = new Map(
  [DTYPES, NUMERIC_DTYPES, FLOAT_DTYPES].map((group, index) => [
    String(group),
    ['all', 'all but bool', 'floats'][index],
  ]),
);

/** @param {readonly string[]} dtypes */
const describeDtypes = (dtypes) => GROUPS.get(String(dtypes)) ?? dtypes.join(', ');

/**
 * It is empty if the result has the input's dtype.
 * @param {Descriptor} descriptor
 */
function describeResult({ declaration: { outputs = {} }, variants }) {
  if (Object.keys(outputs).length > 1) return ` → \`{ ${Object.keys(outputs).join(', ')} }\``;
  if (variants[0]?.outputDtypes.length === 0) return ', in place';
  if (variants[0]?.secondDtype) return ' → its option';
  const changed = variants.filter(({ dtype, outputDtypes }) => String(outputDtypes) !== dtype);
  if (changed.length === 0) return '';
  const results = new Set(variants.map(({ outputDtypes }) => String(outputDtypes)));
  if (results.size === 1) return ` → ${[...results].join()}`;
  const changes = [...results].flatMap((result) => {
    const sources = changed.filter(({ outputDtypes }) => String(outputDtypes) === result);
    const names = sources.map(({ dtype }) => dtype).join(', ');
    return names ? [`; ${names.replace(INTEGER_DTYPES.join(', '), 'integers')} → ${result}`] : [];
  });
  return changes.join('');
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
  return `| ${[call, summary, describeDtypes(dtypes) + describeResult(descriptor), describeError(descriptor)].join(' | ')} |`;
}

/** @param {string} name @param {Option} option */
function describeOption(name, option) {
  const type = option.type === 'enum' ? `one of ${option.values.join(', ')}` : option.type;
  const fallback = 'default' in option ? `=${option.default}` : '';
  return `\`${name}${fallback}\` (${type}): ${option.summary ?? ''}.`;
}

/**
 * Each option is described once, under all the kernels that have it.
 * @param {Descriptor[]} descriptors
 */
function optionListsOf(descriptors) {
  /** @type {Map<string, string[]>} */
  const kernelsByOption = new Map();
  for (const { declaration } of descriptors) {
    for (const [name, option] of Object.entries(declaration.options ?? {})) {
      const line = describeOption(name, option);
      kernelsByOption.set(line, [...(kernelsByOption.get(line) ?? []), `\`${declaration.name}\``]);
    }
  }
  const names = new Intl.ListFormat('en-GB');
  /** @type {Map<string, string>} */
  const lists = new Map();
  for (const [line, kernels] of kernelsByOption) {
    const title = `Options of ${names.format(kernels)}:\n`;
    lists.set(title, `${lists.get(title) ?? title}\n- ${line}`);
  }
  return [...lists.values()];
}

console.log(INTRODUCTION.trimEnd());
for (const folder of readdirSync(inRoot('packages'))
  .filter((name) => name.startsWith('kernels-') && name !== 'kernels-decode')
  .sort()) {
  const { name, kernels } = await loadKernelPackage(inRoot(`packages/${folder}`));
  const descriptors = kernels.map(({ descriptor }) => descriptor);
  const table = ['| Call | What it does | Dtypes | Error |', '|---|---|---|---|', ...descriptors.map(rowOf)];
  console.log(`\n${[`## ${name}`, table.join('\n'), ...optionListsOf(descriptors)].join('\n\n')}`);
}
