import { createContext } from '@warpdock/core';
import { GroupHandle } from '../../../packages/nccl/dist/group.js';
import { GroupThread } from '../../../packages/nccl/dist/group-thread.js';
import { settingsOf } from '../../../packages/nccl/dist/settings.js';

export async function joinGroup(onStandIn, options) {
  const settings = settingsOf(options);
  const thread = new GroupThread(settings);
  await thread.ask('joinGroup', () => ({
    kind: 'join',
    settings,
    context: onStandIn.external({}, (_, own) => own),
  }));
  return new GroupHandle(createContext({ device: 'cpu' }), settings, thread);
}
