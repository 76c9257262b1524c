import { type HostTensor, type KernelDeclaration, lengthOf, type Reference } from '@warpdock/core/extend';
import { type Case, type Expected, keysOf } from './cases.js';
import { broadcastTo, resultShapeOf } from './elements.js';
import { Violation } from './report.js';

/** The outputs, or else the inputs that are written in place. */
export function resultNames({ inputs, outputs = {} }: KernelDeclaration): string[] {
  return [...Object.keys(outputs), ...inputs.filter(({ kind }) => kind === 'inout').map(({ name }) => name)];
}

export function expectedResults(
  declaration: KernelDeclaration,
  testCase: Case,
  inputs: Readonly<Record<string, HostTensor>>,
): Expected {
  const reference: Reference = declaration.reference ?? {};
  const name = resultNames(declaration)[0] as string;
  const { dtype } = testCase.variant;
  const options = resolvedOptions(declaration, testCase);
  if (reference.all) {
    const lists = declaration.inputs.flatMap((input) =>
      input.kind === 'list' ? [[input.name, keysOf(input, testCase).map((key) => inputs[key])]] : [],
    );
    const result = reference.all({ ...inputs, ...Object.fromEntries(lists) }, options, dtype);
    return typeof result.length === 'number' ? { [name]: result as Expected[string] } : (result as Expected);
  }
  if (!reference.each) throw new Violation('reference', 'its declaration has no reference to compare with.');

  const shape = resultShapeOf(inputs);
  const columns = Object.entries(inputs).map(([key, input]) => ({ key, values: broadcastTo(input, shape) }));
  const element: Record<string, number | bigint> = {};
  const results = new Array<number | bigint | boolean>(lengthOf(shape));
  for (let index = 0; index < results.length; index++) {
    for (const { key, values } of columns) element[key] = values[index] as number | bigint;
    results[index] = reference.each(element, options, dtype);
  }
  return { [name]: results };
}

function resolvedOptions({ options = {} }: KernelDeclaration, testCase: Case): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(options).map(([name, option]) => {
      if (option.type === 'buffer') return [name, testCase.shapes[name]];
      const value = testCase.options[name] ?? option.default;
      return [name, option.type === 'uint64' ? BigInt(value as number) : value];
    }),
  );
}
