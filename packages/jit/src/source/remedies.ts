// What to say about JavaScript that a kernel can't have.

const ONLY_NUMBERS = 'A kernel has only numbers and booleans.';
const NO_FAILING = "A kernel can't fail. Return NaN, or another value that marks the element.";
const USE_LOOP = 'Write a loop such as for (let i = 0; i < x.length; i++).';

/** By the type of the syntax node. */
const SYNTAX: Readonly<Record<string, string>> = {
  ForInStatement: `for…in is not supported. ${USE_LOOP}`,
  ThrowStatement: `throw is not supported. ${NO_FAILING}`,
  TryStatement: 'try is not supported. Nothing in a kernel throws, so remove it.',
  ClassDeclaration: 'a class is not supported. Use functions and plain objects.',
  ClassExpression: 'a class is not supported. Use functions and plain objects.',
  ThisExpression: 'this is not supported. Pass the value as an argument, or in `uses`.',
  Literal: `a regular expression is not supported. ${ONLY_NUMBERS}`,
  TemplateLiteral: `a template with values in it is only for console.log. ${ONLY_NUMBERS}`,
  TaggedTemplateExpression: `text is not supported. ${ONLY_NUMBERS}`,
  SpreadElement: '... is not supported. Name each value.',
  RestElement: '... is not supported. Name each value.',
  DebuggerStatement: 'debugger is not supported. Use console.log.',
};

export function unsupportedSyntax(type: string): string {
  return (
    SYNTAX[type] ?? 'this is not supported. A kernel has arithmetic, variables, if, for, while and calls.'
  );
}

export const TEXT_AS_NUMBER = `text is only for dtypes and console.log. ${ONLY_NUMBERS}`;

export function unsupportedOperator(operator: string): string {
  return `${operator} is not supported. ${ONLY_NUMBERS} To test for a missing element, use ?? or === undefined.`;
}

const NAMES = new Map([
  ['Array', 'Make a typed array, as in new Float32Array(8).'],
  ['Atomics', 'A `kernel` has atomicAdd and the other atomics in its first parameter.'],
  ['arguments', 'Name each parameter.'],
  ['Date', 'Pass the time as an argument.'],
  ['parseInt', 'Use Math.trunc.'],
]);

/** `takesArguments` is whether the function could be given the value as an argument. */
export function unknownName(name: string, takesArguments = true): string {
  const remedy = NAMES.get(name);
  if (remedy) return `${name} is not supported. ${remedy}`;
  if (name.includes('.'))
    return `${name} does not exist in a kernel. Check the spelling, or write it as a helper in \`uses\`.`;
  if (/^((thread|block|grid|global)(Idx|Dim)|_*sync[Tt]hreads|shared|atomic[A-Z]\w+)$/.test(name))
    return `${name} is not defined. A \`kernel\` has positions, barriers and atomics in its first parameter, as in kernel(({ threadIdx, syncThreads }, x) => …).`;
  const ways = [
    ...(Object.hasOwn(Math, name) ? [`write Math.${name}`] : []),
    ...(takesArguments ? ['pass it as an argument'] : []),
  ];
  const advice = [...ways, `give it in the options: { uses: { ${name} } }. `].join(', or ');
  return (
    `${name} is not defined inside the function, and a kernel can't see outer variables. ` +
    `${advice[0]?.toUpperCase()}${advice.slice(1)}` +
    'If a minifier renamed it, write uses: () => ({ … }), or leave its package out of the bundle with `externals` or `serverExternalPackages`.'
  );
}

/** For a kernel that is given where a function of numbers belongs. */
export function notAFunctionOfNumbers(name: string): string {
  const instead =
    name === 'erf'
      ? "Import erf from '@warpdock/jit' instead."
      : Object.hasOwn(Math, name)
        ? `Use Math.${name} instead.`
        : 'Give a plain JavaScript function, or call the kernel first and pass its result as an argument.';
  return `${name} is a kernel, which takes whole buffers, and this needs a function of numbers. ${instead}`;
}

export function unknownMember(name: string): string {
  return `.${name} is not supported here. An array has only its elements, .length, .shape and .dtype. ${USE_LOOP}`;
}
