// A call of a kernel whose declaration has a `run` function in place of a library.
import { Region } from '../buffer/region.js';
import { LAUNCH_AT_ONCE } from '../declaration/check-declaration.js';
import type { KernelDeclaration } from '../declaration/declaration.js';
import { mismatch } from '../errors/wording.js';
import type { Queue } from '../queue/queue.js';
import { currentRehearsal } from '../runtime/rehearsal.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Argument, Layout, ParameterList, Slot } from './layout.js';
import { hasEffect, recordUses } from './submit.js';

/** Takes the place of `submit`. `options` are the resolved ones, and `stream` is the caller's, whose queue is `queue`. */
export function callRun(
  layout: Layout,
  parameters: ParameterList,
  values: readonly Argument[],
  options: Readonly<Record<string, unknown>>,
  stream: unknown,
  runtime: Runtime,
  queue: Queue,
): void {
  if (!hasEffect(parameters, runtime, values)) return;
  const args = argumentsOf(layout, parameters.slots, values, options);
  const declaration = layout.descriptor.declaration as Required<KernelDeclaration>;
  runtime.scopes.run(() => checkReturned(layout, values, declaration.run(args, { stream: stream as never })));
  // Waiting for the caller's stream then waits for the results, even if `run` launched on another.
  if (!runtime.recorder && !currentRehearsal()) recordUses(parameters, runtime, values, queue);
}

function argumentsOf(
  layout: Layout,
  slots: readonly Slot[],
  values: readonly Argument[],
  options: Readonly<Record<string, unknown>>,
): Record<string, unknown> {
  const args: Record<string, unknown> = {};
  for (let index = 0; index < layout.slots.length; index++) {
    const { name, option, item } = slots[index] as Slot;
    args[name] = option ? options[name] : item ? [] : values[index];
  }
  // The items of lists come last, under their lists' names.
  for (let index = layout.slots.length; index < slots.length; index++) {
    const { name, option } = slots[index] as Slot;
    if (!option) (args[name] as Argument[]).push(values[index]);
  }
  return args;
}

/** Either mistake would give the caller outputs that nothing has written. */
function checkReturned({ name }: Layout, values: readonly Argument[], returned: unknown): void {
  if (returned instanceof Promise) {
    // The rest of it finds its buffers disposed of, which must not end the process.
    returned.catch(() => {});
    throw mismatch('ERR_ARGUMENT', `${name} run`, 'it to return nothing', 'a promise', LAUNCH_AT_ONCE);
  }
  if (!(returned instanceof Region)) return;
  if (values.some((value) => typeof value === 'object' && value.storage === returned.storage)) return;
  const remedy = 'Write to the outputs that it is given, such as with the option `out` of its last launch.';
  throw mismatch('ERR_ARGUMENT', `${name} run`, 'it to return nothing', 'a new buffer', remedy);
}
