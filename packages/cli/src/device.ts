import { type Context, createContext, type DeviceChoice } from '@warpdock/core';
import { warn } from './failure.js';

export function openDevice(device: DeviceChoice | undefined): Context {
  const context = createContext({ device });
  const wasChosen = (device ?? (process.env.WARPDOCK_DEVICE || 'auto')) !== 'auto';
  if (context.device.kind === 'cpu' && !wasChosen) warn('no GPU was found, so this runs on the CPU.');
  return context;
}
