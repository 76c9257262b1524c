import { type Context, createContext, type DeviceChoice } from '@warpdock/core';
import type { ExportedKernel } from '@warpdock/core/extend';
import { warn } from './failure.js';

const contexts = new Map<string, Context>();

/** A project's kernels may use another copy of core than the command's, and then take only its buffers. */
export async function contextFor(
  { descriptor: { core } }: ExportedKernel,
  device: DeviceChoice | undefined,
): Promise<Context> {
  const theirs: { createContext: typeof createContext } = await import(core);
  if (!contexts.has(core)) contexts.set(core, theirs.createContext({ device }));
  return contexts.get(core) as Context;
}

export async function usesOwnCore({ descriptor: { core } }: ExportedKernel): Promise<boolean> {
  return (await import(core)).createContext === createContext;
}

/** Says so if auto took the CPU. */
export function announced(context: Context, device: DeviceChoice | undefined): Context {
  const wasChosen = (device ?? (process.env.WARPDOCK_DEVICE || 'auto')) !== 'auto';
  if (context.device.kind === 'cpu' && !wasChosen) warn('no GPU was found, so this runs on the CPU.');
  return context;
}
