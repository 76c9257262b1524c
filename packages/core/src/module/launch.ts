// The checks on a launch of a module's kernel. From there it takes the path of any other kernel.
import type { Context, StreamOptions } from '../api/objects.js';
import { checkBufferOf } from '../buffer/region.js';
import { runtimeOf } from '../context/create-context.js';
import { type DType, type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { fitScalar, unfitScalar } from '../dtype/scalar.js';
import { checkOptions } from '../errors/checks.js';
import { describeValue, mismatch } from '../errors/wording.js';
import { checkOverlap } from '../kernel/arguments.js';
import type { Argument, ParameterList, Slot } from '../kernel/layout.js';
import { submit } from '../kernel/submit.js';
import type { Handle } from '../native/addon.js';
import { MAX_ARGUMENTS } from '../native/command.js';
import type { Runtime } from '../runtime/runtime.js';
import { queueOf } from '../stream/stream.js';

export interface ModuleParameter {
  /** For errors. */
  readonly name: string;
  /** An `input` is a buffer that is only read, and an `output` is one that may be written. */
  readonly kind: 'input' | 'output' | 'scalar';
  readonly dtype: DType;
  /** The names of the buffers that may be this very memory. Any other overlap with an output is ERR_OVERLAP. */
  readonly mayAlias?: readonly string[] | undefined;
}

export interface LaunchOptions extends StreamOptions {
  /** One to three lengths each, and 1 by default. The CPU ignores them. */
  readonly grid?: number | readonly number[] | undefined;
  readonly block?: number | readonly number[] | undefined;
}

/** Takes one argument for each parameter. Undefined in the place of a buffer is a null pointer. */
export type ModuleKernel = (context: Context, args: readonly unknown[], options?: LaunchOptions) => void;

const OPTIONS = ['grid', 'block', 'stream'];
const UINT32 = dtypeInfo('uint32');

/** `handleFor` is called last, when none of the user's code can run any more. */
export function createLauncher(
  name: string,
  parameters: readonly ModuleParameter[],
  card: number,
  handleFor: (runtime: Runtime) => Handle,
): ModuleKernel {
  const count = parameters.length;
  if (count > MAX_ARGUMENTS)
    throw mismatch('ERR_RANGE', name, `at most ${MAX_ARGUMENTS} parameters`, String(count));
  const slots = parameters.map((parameter) => slotOf(name, parameter));
  const list: ParameterList = { name, slots, hasOtherEffects: true };

  return (context, args, options) => {
    const runtime = runtimeOf(context);
    runtime.assertUsable(name);
    if (runtime.card !== card)
      throw mismatch(
        'ERR_CONTEXT_MISMATCH',
        name,
        "a context on the module's device",
        `one on ${context.device.id}`,
      );
    if (args.length !== count)
      throw mismatch('ERR_ARGUMENT', name, `${count} arguments`, String(args.length));
    const { grid = 1, block = 1, stream } = checkOptions(name, options, OPTIONS);
    const dimensions = [1, 1, 1, 1, 1, 1];
    setLengths(name, 'grid', dimensions, 0, grid);
    setLengths(name, 'block', dimensions, 3, block);
    const values = new Array<Argument>(count);
    for (let index = 0; index < count; index++)
      values[index] = checkArgument(slots[index] as Slot, args[index], context);
    checkOverlap(list, values);
    const queue = queueOf(name, runtime, stream);
    submit(list, handleFor(runtime), 0, values, UINT32, runtime, queue, dimensions);
  };
}

function slotOf(kernel: string, { name, kind, dtype, mayAlias = [] }: ModuleParameter): Slot {
  const subject = `${kernel} ${name}`;
  return {
    name,
    subject,
    type: dtypeInfo(dtype, subject),
    takesBuffer: kind !== 'scalar',
    takesScalar: kind === 'scalar',
    isWritten: kind === 'output',
    mayAlias,
    option: undefined,
  };
}

function setLengths(
  kernel: string,
  option: string,
  dimensions: number[],
  first: number,
  given: unknown,
): void {
  const count = Array.isArray(given) && given.length >= 1 && given.length <= 3 ? given.length : 0;
  for (let axis = 0; axis < (count || 1); axis++) {
    const length: unknown = count ? (given as unknown[])[axis] : given;
    if (typeof length !== 'number' || length < 1 || length !== length >>> 0) {
      const expected = 'one to three whole numbers from 1 to 2^32 - 1';
      throw mismatch('ERR_RANGE', `${kernel} ${option}`, expected, describeValue(length));
    }
    dimensions[first + axis] = length;
  }
}

function checkArgument(slot: Slot, value: unknown, context: Context): Argument {
  const { subject } = slot;
  const type = slot.type as DTypeInfo;
  if (slot.takesScalar) {
    const scalar = fitScalar(value, type);
    if (scalar === undefined) throw unfitScalar(subject, value, type);
    return scalar;
  }
  if (value === undefined) return undefined;
  const buffer = checkBufferOf(subject, value, context);
  if (buffer.type === type) return buffer;
  throw mismatch(
    'ERR_DTYPE',
    subject,
    type.name,
    buffer.dtype,
    'Nothing is cast implicitly: convert it first.',
  );
}
