import type { DeviceBuffer } from '@warpdock/core';
import type { Group } from '@warpdock/nccl';
import { is } from './is.js';

declare const group: Group, halves: DeviceBuffer<'float16'>, flags: DeviceBuffer<'bool'>;

is<DeviceBuffer<'float16'>>()(await group.allReduce(halves, { op: 'mean' }));
is<DeviceBuffer<'bool'>>()(await group.allGather(flags));
is<DeviceBuffer<'int16'>>()(await group.receive('int16', [2, 3], { from: 1 }));
// @ts-expect-error: NCCL can't add bools
group.allReduce(flags);
// @ts-expect-error: a send needs its rank
group.send(halves, {});
