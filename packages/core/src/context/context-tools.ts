// The functions on contexts that `core/extend` offers to libraries.
import type { Context } from '../api/objects.js';
import { WarpdockError } from '../errors/error.js';
import type { GraphHook } from '../runtime/recorder.js';
import { runtimeOf } from './create-context.js';

/**
 * Calls `start`, and keeps the context's memory until its promise settles, even if the context is disposed of
 * meanwhile. Errors reject the returned promise, except for ERR_CAPTURE, which is thrown at once.
 */
export function holdContext<T>(context: Context, subject: string, start: () => Promise<T>): Promise<T> {
  return runtimeOf(context).promise(subject, start);
}

/** The most bytes that the context may reserve. */
export function memoryLimitOf(context: Context): number {
  return runtimeOf(context).pool.limit;
}

export function isCapturing(context: Context): boolean {
  return runtimeOf(context).recorder !== undefined;
}

/** Gives a hook to the graph that is being captured. Its functions get the options of each launch. */
export function addGraphHook(context: Context, hook: GraphHook): void {
  const { recorder } = runtimeOf(context);
  if (!recorder) throw new WarpdockError('ERR_CAPTURE', 'addGraphHook: no graph is being captured.');
  recorder.hooks.push(hook);
}

/** Runs the calls that `fn` makes even while a graph is being captured. It is for a buffer that is made at its first use. */
export function outsideCapture<T>(context: Context, fn: () => T): T {
  const runtime = runtimeOf(context);
  const { recorder } = runtime;
  runtime.recorder = undefined;
  try {
    return fn();
  } finally {
    runtime.recorder = recorder;
  }
}
