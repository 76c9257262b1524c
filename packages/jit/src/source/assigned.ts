import type { Function as FunctionNode, Node } from 'acorn';

const known = new WeakMap<FunctionNode, ReadonlySet<string>>();

/** Every name that might be assigned to or declared again in a function, also in the functions inside it. */
export function assignedIn(fn: FunctionNode): ReadonlySet<string> {
  const found = known.get(fn);
  if (found) return found;
  const names = new Set<string>();
  // A list in place of recursion, since the source may be nested more deeply than the stack allows.
  const waiting: [object | null, boolean][] = [
    [fn.body, false],
    [fn.params, false],
  ];
  for (const [node, isTarget] of waiting) {
    if (node === null) continue;
    const { type, name, kind } = node as Node & { name: string; kind?: string };
    if (isTarget && type === 'Identifier') names.add(name);
    const target =
      type === 'UpdateExpression'
        ? 'argument'
        : /^(AssignmentExpression|ForOfStatement)$/.test(type)
          ? 'left'
          : kind === 'var' && 'declarations';
    for (const [key, part] of Object.entries(node))
      if (typeof part === 'object')
        waiting.push([part, key === target || (isTarget && type !== 'MemberExpression' && key !== 'init')]);
  }
  known.set(fn, names);
  return names;
}
