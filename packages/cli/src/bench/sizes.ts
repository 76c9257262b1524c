// From the flag --size to the calls that are timed.
import type { DType, Shape } from '@warpdock/core';
import { type Example, examplesOf, type KernelDescriptor, lengthOf } from '@warpdock/core/extend';
import { UsageError } from '../failure.js';

export interface Size {
  /** Of the largest input. */
  readonly elements: number;
  /** That of the largest input, or one for each. It is absent for a plain count. */
  readonly shapes?: readonly Shape[];
}

export const spellShapes = (shapes: readonly Shape[]): string =>
  shapes.map((shape) => shape.join('x')).join(':');

export function parseSize(text: string): Size {
  const shapes = text.split(':').map((shape) => shape.split(/[x×]/i).map(parseLength));
  const elements = Math.max(...shapes.map(lengthOf));
  if (
    !shapes
      .flat()
      .concat(elements)
      .every((length) => Number.isSafeInteger(length) && length > 0)
  )
    throw new UsageError(
      `--size: expected counts of elements such as 1000, 1e6 or 2^24, or shapes such as 4096x768, got "${text}".`,
    );
  return shapes.flat().length > 1 ? { elements, shapes } : { elements };
}

function parseLength(text: string): number {
  const power = /^2\^(\d+)$/.exec(text)?.[1];
  return power ? 2 ** Number(power) : Number(text);
}

/** The inputs that are buffers, in order. A list has one key for each of its buffers. */
export function bufferKeysOf({ declaration }: KernelDescriptor, { shapes }: Example): string[] {
  return declaration.inputs.flatMap(({ name, kind }) =>
    kind === 'scalar' ? [] : Object.keys(shapes).filter((key) => key.replace(/\[.*/, '') === name),
  );
}

/**
 * The kernel's first example, at that size. A declaration doesn't say how its inputs' axes correspond, so for a shape there
 * are several guesses, and the first that the kernel accepts is timed.
 */
export function callsFor(descriptor: KernelDescriptor, dtype: DType, { elements, shapes }: Size): Example[] {
  const { declaration, runTime } = descriptor;
  const exampleOf = (size: number): Example => examplesOf(declaration, size, dtype)[0] as Example;
  let example = exampleOf(elements);
  if (!shapes) return [example];

  const keys = bufferKeysOf(descriptor, example);
  const isEach = shapes.length > 1;
  if (isEach && shapes.length !== keys.length) {
    throw new UsageError(
      `--size for ${declaration.name}: expected one shape${keys.length > 1 ? `, or one for each of ${keys.join(', ')}` : ''}, got ${shapes.length}.`,
    );
  }
  const lengths = keys.map((key) => lengthOf(example.shapes[key] as Shape));
  const at = lengths.indexOf(Math.max(...lengths));
  const largestOf = (call: Example): Shape =>
    call.shapes[keys[at] as string] ?? (call.options.shape as Shape);
  const wanted = shapes[isEach ? at : 0] as Shape;
  // An example's values may be indices of its rows, so it must have as many rows as were asked for, if it can.
  const resized = exampleOf((wanted[0] as number) * lengthOf(largestOf(example).slice(1)));
  if (largestOf(example).length > 1 && largestOf(resized)[0] === wanted[0]) example = resized;

  const largest = largestOf(example);
  const options = { ...example.options };
  if (runTime?.takesShape) {
    const fewerAxes = largest.length - (options.shape as Shape).length;
    options.shape = wanted.slice(0, wanted.length - fewerAxes);
  }
  const given = isEach ? keys.map((key, index) => [key, shapes[index]]) : [[keys[at], wanted]];
  return axisMappings(largest, wanted).map((axes) => {
    const mapped = Object.entries(example.shapes).map(([key, shape]) => [
      key,
      mapShape(shape, largest, axes),
    ]);
    return { ...example, options, shapes: Object.fromEntries([...mapped, ...given]) };
  });
}

/** For each guess, what each of the example's axes becomes. */
function axisMappings(example: Shape, wanted: Shape): Shape[][] {
  const extra = wanted.length - example.length;
  // The example's first axes may be a batch, which the shape leaves out.
  if (extra < 0)
    return [
      example.map((_, axis) => (axis + extra < 0 ? [] : [wanted[axis + extra] as number])),
      example.map((length) => [length]),
    ];
  const withFirst = (first: Shape): Shape[] => [first, ...wanted.slice(extra + 1).map((length) => [length])];
  const plain = withFirst(wanted.slice(0, extra + 1));
  // The other inputs may have a value for each row or column. A square example doesn't show which axis is which.
  if (extra > 0) return [plain, withFirst(wanted.slice(0, 1)), withFirst(wanted.slice(extra, extra + 1))];
  return new Set(example).size < example.length ? [plain, plain.toReversed()] : [plain];
}

/** An axis that was as long as one of the largest input's follows that one. Shapes are lined up at their ends. */
function mapShape(shape: Shape, largest: Shape, axes: readonly Shape[]): Shape {
  return shape.flatMap((length, axis) => {
    const linedUp = axis + largest.length - shape.length;
    return axes[largest[linedUp] === length ? linedUp : largest.indexOf(length)] ?? length;
  });
}
