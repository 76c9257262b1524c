import { inspect } from 'node:util';
import type { HostTensor, KernelDescriptor } from '@warpdock/core/extend';
import { type Case, dtypesOf, keysOf } from './cases.js';

const SHOWN_VALUES = 16;

const variableOf = (key: string): string => key.replace(/[[\]]/g, '');

/** A case as the lines of a program. */
export function reproductionOf(
  descriptor: KernelDescriptor,
  testCase: Case,
  hostInputs: Readonly<Record<string, HostTensor>>,
): string {
  const { name: kernel, inputs } = descriptor.declaration;
  const { offsets = {}, alias, shapes, options } = testCase;
  const dtypes = dtypesOf(descriptor, testCase);
  const lines = Object.entries(hostInputs).map(([name, { data, shape }]) => {
    const first = Array.from({ length: Math.min(data.length, SHOWN_VALUES) }, (_, index) =>
      inspect(data[index]),
    );
    if (!shapes[name] || testCase.number === name) return `const ${name} = ${first[0]};`;
    const rest = data.length > SHOWN_VALUES ? ` /* and ${data.length - SHOWN_VALUES} more */` : '';
    return `const ${variableOf(name)} = ctx.from([${first.join(', ')}${rest}], { dtype: '${dtypes.get(name)}', shape: [${shape.join(', ')}] });`;
  });
  const notes = [
    ...Object.entries(offsets).map(([name, offset]) => `${name} is a view at offset ${offset}`),
    ...(alias ? [`${alias[0]} is ${alias[1]} itself`] : []),
  ];
  const args = [
    ...inputs.map((input) =>
      input.kind === 'list' ? `[${keysOf(input, testCase).map(variableOf).join(', ')}]` : input.name,
    ),
    ...(Object.keys(options).length > 0 ? [inspect(options)] : []),
  ];
  return [
    ...lines,
    `${kernel}(${args.join(', ')});${notes.length > 0 ? ` // ${notes.join('; ')}` : ''}`,
  ].join('\n');
}
