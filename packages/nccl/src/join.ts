import { type Context, WarpdockError } from '@warpdock/core';
import { describeValue, holdContext, mismatch } from '@warpdock/core/extend';
import type { Group, JoinOptions } from './api.js';
import { GroupHandle } from './group.js';
import { GroupThread } from './group-thread.js';
import { settingsOf } from './settings.js';

/** Resolves once every rank has joined. Each rank is a process with a card of its own. */
export function joinGroup(context: Context, options: JoinOptions): Promise<Group> {
  if (typeof context?.external !== 'function')
    return Promise.reject(mismatch('ERR_ARGUMENT', 'joinGroup', 'a Context', describeValue(context)));
  return holdContext(context, 'joinGroup', async () => {
    const settings = settingsOf(options);
    if (context.device.kind !== 'cuda') {
      const message = 'joinGroup: NCCL needs an NVIDIA card, and this context is on the CPU.';
      throw new WarpdockError('ERR_UNSUPPORTED', `${message} \`warpdock doctor\` lists the devices.`);
    }
    const cudaContext = context.external({}, (_, handle) => handle);
    const thread = new GroupThread(settings);
    const group = new GroupHandle(context, settings, thread);
    try {
      await thread.ask('joinGroup', () => ({ kind: 'join', settings, context: cudaContext }));
    } catch (error) {
      await group.dispose();
      throw error;
    }
    return group as unknown as Group;
  });
}
