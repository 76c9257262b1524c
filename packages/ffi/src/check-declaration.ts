import { DTYPES, describeValue, mismatch } from '@warpdock/core/extend';
import { C_INTEGERS, C_TYPES, type CInteger } from './c-types.js';
import type { FunctionDeclaration, Parameter } from './declaration.js';

/** What a key must hold: one of some values, or whatever passes a test. */
type Rule = readonly unknown[] | { readonly expected: string; test(value: unknown): boolean };
type Rules = Readonly<Record<string, Rule>>;

const TEXT = { expected: 'a name', test: (value: unknown) => typeof value === 'string' && value !== '' };
const FLAG = [undefined, true, false];
const HANDLE = {
  expected: 'a type of handle, such as { name, free }',
  test: (value: unknown) => typeof value === 'object',
};
const ACCESS = ['read', 'write', 'readwrite'];
const HOST_DTYPES = DTYPES.filter((dtype) => !dtype.endsWith('float16'));

function refuse(subject: string, expected: string, got: unknown): never {
  const described = Array.isArray(got) ? `[${got.map(describeValue).join(', ')}]` : describeValue(got);
  throw mismatch('ERR_ARGUMENT', `openLibrary ${subject}`, expected, described);
}

function checkObject(subject: string, value: unknown, rules: Rules): void {
  if (typeof value !== 'object' || value === null) refuse(subject, 'an object', value);
  const unknown = Object.keys(value).find((key) => !Object.hasOwn(rules, key));
  if (unknown !== undefined) refuse(subject, `only the keys ${Object.keys(rules).join(', ')}`, unknown);
  for (const [key, rule] of Object.entries(rules)) {
    const given: unknown = Reflect.get(value, key);
    if ('test' in rule ? rule.test(given) : rule.includes(given)) continue;
    refuse(
      `${subject}.${key}`,
      'test' in rule ? rule.expected : `one of ${rule.filter(Boolean).join(', ')}`,
      given,
    );
  }
}

export function checkDeclaration(name: string, declaration: FunctionDeclaration): void {
  checkObject(name, declaration, {
    parameters: { expected: 'an array', test: Array.isArray },
    returns:
      typeof declaration?.returns === 'object'
        ? [declaration.returns]
        : [undefined, 'void', 'status', 'string', ...C_TYPES],
    symbol: { expected: 'a name', test: (value) => value === undefined || TEXT.test(value) },
  });
  const { parameters, returns } = declaration;
  const namesOf = (isWanted: (parameter: Parameter) => boolean): unknown[] =>
    parameters.flatMap((parameter) =>
      parameter && isWanted(parameter) && 'name' in parameter ? [parameter.name] : [],
    );
  const counters = namesOf((parameter) =>
    parameter.kind === 'length'
      ? parameter.unit !== 'bytes'
      : (parameter.kind === 'scalar' || (parameter.kind === 'address' && parameter.access !== 'write')) &&
        C_INTEGERS.includes(parameter.type as CInteger),
  );
  const count = {
    expected:
      'a number of elements, the name of a parameter that holds one, an array of those, or a function such as ({ n }) => n + 1',
    test: (value: unknown) =>
      typeof value === 'function' ||
      [value]
        .flat()
        .every(
          (factor) => counters.includes(factor) || (Number.isSafeInteger(factor) && Number(factor) >= 0),
        ),
  };
  const allocation = {
    dtype: DTYPES,
    count,
    free: { ...TEXT, expected: "'core', 'never' or a function's name" },
  };
  const rules: Record<Parameter['kind'], Rules> = {
    device: { name: TEXT, dtype: DTYPES, access: ACCESS, count, atLeast: FLAG, nullable: FLAG },
    host: { name: TEXT, dtype: HOST_DTYPES, access: ACCESS, count, atLeast: FLAG, nullable: FLAG },
    scalar: { name: TEXT, type: C_TYPES },
    length: {
      name: TEXT,
      type: C_INTEGERS,
      of: namesOf(({ kind }) => kind === 'device' || kind === 'host'),
      unit: [undefined, 'elements', 'bytes'],
    },
    address: { name: TEXT, type: C_TYPES, access: ACCESS },
    string: { name: TEXT, nullable: FLAG },
    handle: { name: TEXT, handle: HANDLE, nullable: FLAG },
    null: {},
    stream: { byAddress: FLAG },
    context: { byAddress: FLAG },
    out: { name: TEXT, ...allocation },
  };

  parameters.forEach((parameter, index) => {
    const [subject, kinds] = [`${name}.parameters[${index}]`, Object.keys(rules)];
    if (!kinds.includes(parameter?.kind))
      refuse(`${subject}.kind`, `one of ${kinds.join(', ')}`, parameter?.kind);
    const makesHandle = parameter.kind === 'out' && 'handle' in parameter;
    checkObject(subject, parameter, {
      kind: kinds,
      ...(makesHandle ? { name: TEXT, handle: HANDLE } : rules[parameter.kind]),
    });
    if ('handle' in parameter) checkHandleType(`${subject}.handle`, parameter.handle);
  });
  if (typeof returns === 'object') checkReturns(`${name}.returns`, returns, allocation);
  const names = [...namesOf(() => true), ...(givesValue(declaration) ? ['result'] : [])];
  const repeated = names.find((candidate, index) => names.indexOf(candidate) !== index);
  if (repeated !== undefined)
    refuse(name, 'each name once, with "result" kept for the return value', repeated);
}

function checkHandleType(subject: string, handle: unknown): void {
  const free = { ...TEXT, expected: "'never' or a function's name" };
  checkObject(subject, handle, { name: TEXT, type: [undefined, 'pointer', ...C_INTEGERS], free });
}

function checkReturns(subject: string, returns: object | null, allocation: Rules): void {
  if (returns && 'handle' in returns) {
    checkObject(subject, returns, { handle: HANDLE });
    checkHandleType(`${subject}.handle`, returns.handle);
  } else if (returns && 'status' in returns) {
    const test = (names: unknown): boolean =>
      typeof names === 'object' && names !== null && Object.values(names).every(TEXT.test);
    checkObject(subject, returns, { status: { expected: 'the names of its codes, by number', test } });
  } else {
    checkObject(subject, returns, allocation);
  }
}

export function givesValue({ returns = 'void' }: FunctionDeclaration): boolean {
  return typeof returns === 'object' ? !('status' in returns) : returns !== 'void' && returns !== 'status';
}
