import { createKernelCache } from '@warpdock/jit';

export const planned = createKernelCache();
