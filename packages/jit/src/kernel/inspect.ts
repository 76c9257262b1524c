// The code that a call would run, and what the driver's compiler made of it.
import { WarpdockError } from '@warpdock/core';
import { type KernelResources, mismatch } from '@warpdock/core/extend';
import { cudaRecipe } from '../cuda/backend.js';
import { wasBuiltWithCuda } from '../cuda/library.js';
import { planOf } from './plan.js';
import { checkRequest, type Method } from './request.js';
import type { Inspection } from './types.js';
import { callOf, programOf } from './work.js';

/** The CPU shows the PTX for the oldest card that Warpdock runs on. */
const OLDEST_CARD = 75;

export async function inspect(method: Method, given: readonly unknown[]): Promise<Inspection> {
  const request = { ...checkRequest(method, given), isChecked: false };
  const call = callOf(method, request);
  const { code } = planOf(method, request, call);
  if (!code) {
    const remedy = 'Such a call runs no code. Pass buffers that have elements.';
    throw mismatch(
      'ERR_SHAPE',
      `${method.subject} inspect`,
      'a result with elements',
      'an empty one',
      remedy,
    );
  }
  if (request.context.device.kind === 'cpu') {
    if (!wasBuiltWithCuda()) {
      throw new WarpdockError(
        'ERR_UNSUPPORTED',
        `${method.subject} inspect: @warpdock/jit was built without CUDA, so it can't write PTX. Build it with nvcc on the PATH.`,
      );
    }
    const { program } = programOf(method, request, call);
    const ptx = String(cudaRecipe({ ...call.work, program }, OLDEST_CARD).source().image);
    return { ptx, registers: undefined, sharedBytes: undefined, localBytes: undefined };
  }
  const { module, recipe } = code;
  await module.load();
  const launches = recipe.launches.map(({ entry, sharedBytes = 0 }, index): KernelResources => {
    const { resources } = module.kernel(entry, code.parametersOf(index), method.subject);
    return { ...resources, sharedBytes: resources.sharedBytes + sharedBytes };
  });
  const most = (key: keyof KernelResources): number => Math.max(...launches.map((launch) => launch[key]));
  return {
    ptx: String(recipe.source().image),
    registers: most('registers'),
    sharedBytes: most('sharedBytes'),
    localBytes: most('localBytes'),
  };
}
