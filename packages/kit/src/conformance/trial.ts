import { inspect } from 'node:util';
import type { BufferOf, Context, DeviceBuffer, DType, PinnedArray, Shape, Stream } from '@warpdock/core';
import { type ExportedKernel, type HostTensor, lengthOf } from '@warpdock/core/extend';
import { Arena } from './arena.js';
import { type Case, dtypesOf, type Expected, keysOf } from './cases.js';
import { adviceOnUlps, firstDifference } from './compare.js';
import { broadcastTo, positionOf, resultShapeOf } from './elements.js';
import { expectedResults, resultNames } from './expected.js';
import { type Fence, fencedCopy } from './fence.js';
import { checkGuardsUnread } from './guards.js';
import { Violation } from './report.js';
import { givenBytes, sampleBytes } from './values.js';

const BUSY_BYTES = 32 * 1024 * 1024;
const BUSY_COPIES = 6;

let busySource: PinnedArray<'uint8'> | undefined;

const withSign = (value: unknown): string => (Object.is(value, -0) ? '-0' : String(value));

/** One case, on one device. Make and run it inside a scope. */
export class Trial {
  readonly #hostInputs: Record<string, HostTensor> = {};
  readonly #arenas = new Map<string, Arena>();
  readonly #dtypes: Map<string, DType>;
  /** Copies of the inputs, for the check of their bounds on the CPU. */
  readonly #fenced = new Map<string, BufferOf<DType>>();
  readonly fences: Fence[] = [];

  constructor(
    private readonly context: Context,
    private readonly kernel: ExportedKernel,
    private readonly testCase: Case,
  ) {
    const { inputs, outputs = {}, reference } = kernel.descriptor.declaration;
    this.#dtypes = dtypesOf(kernel.descriptor, testCase);
    const { given } = testCase.known;
    [...this.#dtypes].forEach(([name, dtype], seed) => {
      const isNumber =
        testCase.number === name || inputs.some((input) => input.name === name && input.kind === 'scalar');
      const shape = isNumber ? [] : testCase.shapes[name];
      if (!shape || name in outputs) return;
      const length = lengthOf(shape);
      const valueAt = testCase.values[name] ?? testCase.values[name.replace(/\[.*/, '')];
      if (valueAt && !given.has(name)) given.set(name, givenBytes(context, dtype, length, valueAt));
      const bytes =
        given.get(name) ??
        sampleBytes(context, dtype, length, seed + testCase.size, reference?.each !== undefined);
      this.#hostInputs[name] = { data: context.fromBytes(bytes, dtype).readSync(), shape };
      if (!isNumber) this.#place(name, shape, bytes);
    });
    const [written, input = ''] = testCase.alias ?? [];
    if (written && !(written in outputs)) this.#hostInputs[written] = this.#hostInputs[input] as HostTensor;
    if (testCase.check !== 'input bounds' || context.device.kind !== 'cpu') return;
    for (const [name, arena] of this.#arenas) {
      const { view, fence } = fencedCopy(context, arena.view, name, this.fences.length);
      this.#fenced.set(name, view);
      this.fences.push(fence);
    }
  }

  get hostInputs(): Readonly<Record<string, HostTensor>> {
    return this.#hostInputs;
  }

  run(): void {
    const { context, testCase } = this;
    const { declaration } = this.kernel.descriptor;
    const inputs = [...this.#arenas.values()];
    this.#placeOutputs();
    if (testCase.check === 'input bounds') {
      this.#checkBounds(inputs);
      return;
    }
    testCase.known.expected ??= expectedResults(declaration, testCase, this.#hostInputs);
    const { expected } = testCase.known;
    if (testCase.check === 'graph replay') {
      const graph = context.capture(() => this.#call());
      for (let replay = 0; replay < 2; replay++) {
        this.#restore();
        graph.launch();
        this.#verify(expected);
      }
      return;
    }
    const stream = testCase.check === 'busy stream' ? this.#busyStream() : undefined;
    this.#restore(stream);
    if (stream) this.#call(stream);
    else this.#callInOrder();
    const first = this.#verify(expected);
    if (testCase.check !== 'repeatability') return;
    this.#restore();
    this.#callInOrder();
    if (first.equals(this.#verify(expected)) || declaration.deterministic === false) return;
    throw new Violation(
      undefined,
      'two runs gave different bits. If that is meant, declare `deterministic: false`.',
    );
  }

  #checkBounds(inputs: readonly Arena[]): void {
    if (this.#fenced.size > 0) {
      this.#call(undefined, this.#fenced);
      this.context.synchronizeSync();
    }
    if (this.kernel.descriptor.declaration.deterministic === false) return;
    checkGuardsUnread(inputs, () => {
      this.#restore();
      this.#callInOrder();
      return Buffer.concat(this.#results().map((valid) => valid.readBytesSync()));
    });
  }

  /** What the kernel wrote, without opaque inputs and the rows past a count, which may hold anything. */
  #results(): BufferOf<DType>[] {
    const { declaration } = this.kernel.descriptor;
    const viewOf = (name: string): BufferOf<DType> => (this.#arenas.get(name) as Arena).view;
    return resultNames(declaration).flatMap((name) => {
      if (declaration.inputs.some((input) => input.name === name && input.isOpaque)) return [];
      const count = declaration.outputs?.[name]?.count;
      return count ? viewOf(name).subarray(0, Number(viewOf(count).itemSync())) : viewOf(name);
    });
  }

  #place(name: string, shape: Shape, contents?: Uint8Array): void {
    const dtype = this.#dtypes.get(name) as DType;
    this.#arenas.set(
      name,
      new Arena(this.context, name, dtype, shape, this.testCase.offsets?.[name] ?? 0, contents),
    );
  }

  /** A capture that is never launched gives the outputs' shapes and dtypes without running the kernel unguarded. */
  #placeOutputs(): void {
    const { outputs = {} } = this.kernel.descriptor.declaration;
    const names = Object.keys(outputs);
    if (names.length > 0) {
      const { result } = this.context.capture(() => this.#call());
      const whole = Object.values(outputs).some(({ count }) => count) ? Object(result).padded : result;
      for (const name of names) {
        const { dtype, shape } = (names.length > 1 ? whole[name] : whole) as DeviceBuffer;
        this.#dtypes.set(name, dtype);
        this.#place(name, shape);
      }
    }
    const [written, input = ''] = this.testCase.alias ?? [];
    const shared = this.#arenas.get(input);
    if (written && shared && String(shared.view.shape) === String(this.#arenas.get(written)?.view.shape))
      this.#arenas.set(written, shared);
  }

  #call(stream?: Stream, replaced?: ReadonlyMap<string, BufferOf<DType>>): unknown {
    const { inputs, options = {}, outputs = {} } = this.kernel.descriptor.declaration;
    const viewsOf = (declared: object): Record<string, BufferOf<DType>> =>
      Object.fromEntries(
        [...this.#arenas]
          .filter(([name]) => Object.hasOwn(declared, name))
          .map(([name, { view }]) => [name, replaced?.get(name) ?? view]),
      );
    const [only, ...others] = Object.values(viewsOf(outputs));
    return this.kernel.call(
      ...inputs.map((input) => {
        const values = keysOf(input, this.testCase).map(
          (key) => replaced?.get(key) ?? this.#arenas.get(key)?.view ?? this.#hostInputs[key]?.data[0],
        );
        return input.kind === 'list' ? values : values[0];
      }),
      {
        ...this.testCase.options,
        ...viewsOf(options),
        ...(only && { out: others.length > 0 ? viewsOf(outputs) : only }),
        stream,
      },
    );
  }

  /** In order with the default stream too, so that ignoring the stream fails the check named for it alone. */
  #callInOrder(): void {
    this.context.external({}, () => this.#call());
  }

  #restore(stream?: Stream): void {
    for (const arena of this.#arenas.values()) arena.restore({ stream });
  }

  /** The inputs arrive only behind slow work, so a kernel on any other stream finds them zeroed. */
  #busyStream(): Stream {
    const { context } = this;
    // Once beforehand, since loading a kernel may wait for all other work.
    this.#callInOrder();
    for (const arena of this.#arenas.values()) arena.scramble();
    const [stream, ballast] = [context.createStream(), context.empty('uint8', BUSY_BYTES)];
    busySource ??= context.keep(context.pinned('uint8', BUSY_BYTES));
    context.synchronizeSync();
    for (let copy = 0; copy < BUSY_COPIES; copy++)
      ballast.writePinned(busySource, { stream }).catch(() => {});
    return stream;
  }

  /** The inputs of an elementwise kernel's element, or else its position. */
  #whereAt(shape: Shape, index: number): string {
    if (this.kernel.descriptor.declaration.reference?.each) {
      const inputs = Object.entries(this.#hostInputs).map(
        ([name, input]) =>
          `${name} is ${inspect(broadcastTo(input, resultShapeOf(this.#hostInputs))[index])}`,
      );
      return ` There ${inputs.join(' and ')}.`;
    }
    return shape.length > 1 ? ` That is the position [${positionOf(shape, index).join(', ')}].` : '';
  }

  /** Returns the arguments' bytes, without the rows past a count, which may hold anything. */
  #verify(expected: Expected): Buffer {
    const { declaration } = this.kernel.descriptor;
    const results = resultNames(declaration).map((name) => [name, this.#arenas.get(name) as Arena] as const);
    const bytes = new Map(
      [...this.#arenas.values()].map((arena) => [
        arena,
        arena.checkedBytes(results.some(([, written]) => written === arena)),
      ]),
    );
    for (const [name, arena] of results) {
      if (declaration.inputs.some((input) => input.name === name && input.isOpaque)) {
        bytes.delete(arena);
        continue;
      }
      const count = declaration.outputs?.[name]?.count;
      const valid = count ? arena.view.subarray(0, Number(expected[count]?.[0])) : arena.view;
      bytes.set(arena, (bytes.get(arena) as Buffer).subarray(0, valid.byteLength));
      const actual = valid.readSync();
      const wanted = expected[name];
      if (wanted?.length !== actual.length) {
        throw new Violation(
          'reference',
          `${name} has ${actual.length} elements, and the reference gave ${wanted?.length ?? 'none'}.`,
        );
      }
      const index = firstDifference(arena.view.dtype, actual, wanted, declaration.reference ?? {});
      if (index < 0) continue;
      if (this.testCase.check === 'reference' && arena.isPoisonedAt(bytes.get(arena) as Buffer, index)) {
        throw new Violation('poisoned outputs', `it never wrote ${name}[${index}].`);
      }
      const [got, right] = [actual[index] as number | bigint, wanted[index] as number | bigint | boolean];
      const advice = adviceOnUlps(arena.view.dtype, got, right, declaration.reference ?? {});
      throw new Violation(
        undefined,
        `${name}[${index}] is ${withSign(got)}, and the reference gives ${withSign(right)}.${this.#whereAt(arena.view.shape, index)}${advice}`,
      );
    }
    return Buffer.concat([...bytes.values()]);
  }
}
