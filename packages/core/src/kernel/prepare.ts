// `prepare` goes through a call without queuing anything, so that the kernels on its way can compile their code.
import { rehearse } from '../runtime/rehearsal.js';
import { checkInputCount, findLead } from './arguments.js';
import { callKernel } from './call.js';
import type { Layout } from './layout.js';

export async function prepareKernel(layout: Layout, args: readonly unknown[]): Promise<void> {
  checkInputCount(layout, args);
  const { runtime } = findLead(layout, args).storage;
  runtime.assertNotCapturing(`${layout.name} prepare`);
  await rehearse(() => runtime.scopes.run(() => void callKernel(layout, args)));
}
