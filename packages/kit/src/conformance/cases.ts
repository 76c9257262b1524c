// The calls that a declaration implies, smallest first.
import type { DType, Shape } from '@warpdock/core';
import {
  type Example,
  examplesOf,
  type InputDeclaration,
  type KernelDescriptor,
  sizeOf,
  type Variant,
} from '@warpdock/core/extend';
import type { CheckName } from './report.js';

export interface Case extends Example {
  /** What a wrong result or a crash is blamed on. */
  readonly check: CheckName;
  readonly variant: Variant;
  readonly size: number;
  /** In elements past an aligned address, by argument. */
  readonly offsets?: Readonly<Record<string, number>>;
  /** The input that is passed as a number. */
  readonly number?: string;
  /** A written argument, and the input whose memory it gets. */
  readonly alias?: readonly [string, string];
  /** Cases with the same inputs share it, since making those and the reference takes longer than the kernel. */
  readonly known: Known;
}

export type Expected = Readonly<Record<string, ArrayLike<number | bigint | boolean>>>;

interface Known {
  /** The bytes of each input whose values the example gives. */
  readonly given: Map<string, Uint8Array>;
  expected?: Expected;
}

const SIZES = [0, 1, 7, 64, 1031];
const VECTOR_BYTES = 16;
/** More than one block or thread's share of any loop in kit. */
const LARGE = 300_007;
const VIEW_SIZE = 331;
/** With more variants than this, not every combination of the inputs' own dtypes is tried. */
const MAX_COMBINED = 100;

/** The shape of a broadcast input, and that of the others: long and short runs, and axes on either side. */
const BROADCASTS: readonly (readonly [Shape, Shape])[] = [
  [
    [5, 1],
    [5, 137],
  ],
  [
    [211, 1],
    [211, 3],
  ],
  [
    [7, 1, 5],
    [7, 19, 5],
  ],
  [
    [1, 9, 1],
    [11, 9, 6],
  ],
  [
    [3, 1, 2, 1, 3],
    [2, 3, 4, 2, 2, 3],
  ],
];

export function* casesOf(descriptor: KernelDescriptor): Generator<Case> {
  const { declaration } = descriptor;
  const variants = variantsToTry(descriptor);
  const second = Object.entries(declaration.options ?? {}).find(([, option]) => option.type === 'dtype')?.[0];
  const calls = (check: CheckName, variant: Variant, size: number): Case[] =>
    examplesOf(declaration, size, variant.dtype).map((example) => {
      const options = { ...example.options, ...(second && { [second]: variant.secondDtype }) };
      return { ...example, options, check, variant, size, known: { given: new Map() } };
    });

  for (const variant of variants) {
    for (const size of SIZES) yield* calls('reference', variant, size);
    const examples = calls('view offsets', variant, VIEW_SIZE);
    const base = examples[0] as Case;
    for (const example of examples) yield* offsetCases(descriptor, example);
    // These come after the offsets, since an input that ends at a fence isn't aligned either.
    for (const size of SIZES) yield* calls('input bounds', variant, size);
    for (const form of [...operandForms(descriptor, base), ...aliasCases(descriptor, base)])
      yield { ...form, known: { given: new Map() } };
    for (const check of ['repeatability', 'graph replay'] as const) yield { ...base, check };
  }
  // Size and streams matter to the loop, not to the dtype, so these take one variant of each width.
  const byWidth = new Map(variants.map((variant) => [sizeOf(variant.dtype), variant]));
  for (const variant of byWidth.values()) {
    const large = calls('reference', variant, LARGE);
    yield* large;
    for (const example of large) yield { ...example, check: 'input bounds' };
    const base = calls('input bounds', variant, VIEW_SIZE)[0] as Case;
    for (const form of operandForms(descriptor, base))
      yield { ...form, check: base.check, known: { given: new Map() } };
    yield { ...(large[0] as Case), check: 'repeatability' };
    yield calls('busy stream', variant, VIEW_SIZE)[0] as Case;
  }
}

/** All of them, or else enough that each dtype of the call, the option and each input is tried at least once. */
function variantsToTry({ variants }: KernelDescriptor): readonly Variant[] {
  if (variants.length <= MAX_COMBINED || !variants[0]?.inputDtypes) return variants;
  const choicesOf = ({ dtype, secondDtype, inputDtypes = {} }: Variant): string[] =>
    [dtype, secondDtype, ...Object.values(inputDtypes)].map((choice, position) => `${position} ${choice}`);
  const untried = new Set(variants.flatMap(choicesOf));
  const gainOf = (variant: Variant): number =>
    choicesOf(variant).filter((choice) => untried.has(choice)).length;
  const chosen: Variant[] = [];
  while (untried.size > 0) {
    const best = variants.reduce((a, b) => (gainOf(b) > gainOf(a) ? b : a));
    for (const choice of choicesOf(best)) untried.delete(choice);
    chosen.push(best);
  }
  return chosen;
}

/** The keys of an input's buffers in a case: its name, or for a list `name[0]` and so on. */
export function keysOf({ name, kind }: InputDeclaration, { shapes }: Example): string[] {
  return kind === 'list' ? Object.keys(shapes).filter((key) => key.startsWith(`${name}[`)) : [name];
}

export function dtypesOf({ declaration }: KernelDescriptor, testCase: Case): Map<string, DType> {
  const { variant } = testCase;
  const { inputs, options = {}, outputs = {} } = declaration;
  return new Map([
    ...inputs.flatMap((input) =>
      keysOf(input, testCase).map(
        (key) => [key, input.dtype ?? variant.inputDtypes?.[key] ?? variant.dtype] as const,
      ),
    ),
    ...Object.entries(options).flatMap(([name, option]) =>
      option.type === 'buffer' ? [[name, option.dtype ?? variant.dtype] as const] : [],
    ),
    ...Object.keys(outputs).map((name, index) => [name, variant.outputDtypes[index] as DType] as const),
  ]);
}

function* offsetCases(descriptor: KernelDescriptor, base: Case): Generator<Case> {
  const buffers = [...dtypesOf(descriptor, base)].filter(
    ([name]) => base.shapes[name] ?? descriptor.declaration.outputs?.[name],
  );
  for (const [name, dtype] of buffers) {
    for (let offset = 1; offset < VECTOR_BYTES / sizeOf(dtype); offset++)
      yield { ...base, offsets: { [name]: offset } };
  }
  yield { ...base, offsets: Object.fromEntries(buffers.map(([name]) => [name, 1])) };
}

const buffersBeside = (name: string, inputs: readonly InputDeclaration[]): InputDeclaration[] =>
  inputs.filter((other) => other.name !== name && other.kind !== 'scalar');

const allOfShape = (inputs: readonly InputDeclaration[], shape: Shape): Case['shapes'] =>
  Object.fromEntries(inputs.map(({ name }) => [name, shape]));

function* operandForms(descriptor: KernelDescriptor, base: Case): Generator<Case> {
  yield* repeatedCases(descriptor, base);
  yield* broadcastCases(descriptor, base);
}

function* repeatedCases({ declaration }: KernelDescriptor, base: Case): Generator<Case> {
  const check = 'operand forms';
  const { inputs } = declaration;
  for (const { name, dtype } of inputs.filter(({ kind }) => kind === 'broadcast')) {
    const others = buffersBeside(name, inputs);
    const withShape = (shape: Shape): Case['shapes'] => ({ ...allOfShape(others, [5, 37]), [name]: shape });
    if (others.length === 0) continue;
    yield { ...base, check, shapes: withShape([]) };
    yield { ...base, check, shapes: withShape([37]) };
    if (dtype || others.some((other) => !other.dtype && !other.dtypes))
      yield { ...base, check, shapes: withShape([]), number: name };
  }
}

function* broadcastCases({ declaration: { inputs } }: KernelDescriptor, base: Case): Generator<Case> {
  const check = 'operand forms';
  for (const { name } of inputs.filter(({ kind }) => kind === 'broadcast')) {
    const others = buffersBeside(name, inputs);
    if (others.length === 0) continue;
    for (const [own, whole] of BROADCASTS)
      yield { ...base, check, shapes: { ...allOfShape(others, whole), [name]: own }, offsets: { [name]: 1 } };
    // Here no input has the result's shape.
    if (others.every(({ kind }) => kind === 'broadcast'))
      yield { ...base, check, shapes: { ...allOfShape(others, [41]), [name]: [13, 1] } };
  }
}

function* aliasCases(descriptor: KernelDescriptor, base: Case): Generator<Case> {
  const { inputs, outputs = {} } = descriptor.declaration;
  const dtypes = dtypesOf(descriptor, base);
  for (const [written, { mayAlias = [] }] of [
    ...inputs.map((input) => [input.name, input] as const),
    ...Object.entries(outputs),
  ]) {
    for (const input of mayAlias) {
      if (dtypes.get(written) === dtypes.get(input))
        yield { ...base, check: 'aliasing', alias: [written, input] };
    }
  }
}
