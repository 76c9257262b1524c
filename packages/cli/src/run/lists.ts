// On the command line, a list of buffers is several words in a row.
import type { InputDeclaration } from '@warpdock/core/extend';
import { UsageError } from '../failure.js';

/** One input for each word. If there are several lists, they have equally many. */
export function spreadLists(inputs: readonly InputDeclaration[], wordCount: number): InputDeclaration[] {
  const lists = inputs.filter(({ kind }) => kind === 'list');
  const length = 1 + (wordCount - inputs.length) / lists.length;
  if (lists.length > 0 && !Number.isInteger(length))
    throw new UsageError(`Give equally many inputs for ${lists.map(({ name }) => name).join(' and ')}.`);
  return inputs.flatMap((input) =>
    input.kind === 'list'
      ? Array.from({ length }, (_, item) => ({ ...input, name: `${input.name}[${item}]` }))
      : input,
  );
}

/** The arguments of a call, from values that are keyed by a name, or by `name[0]` and so on. */
export function gatherLists(
  inputs: readonly InputDeclaration[],
  values: ReadonlyMap<string, unknown>,
): unknown[] {
  return inputs.map(({ name, kind }) =>
    kind === 'list'
      ? [...values].flatMap(([key, value]) => (key.startsWith(`${name}[`) ? [value] : []))
      : values.get(name),
  );
}
