import { type Context, createContext, type DeviceChoice } from '@warpdock/core';
import { InvalidArgumentError, Option } from 'commander';
import { warn } from './failure.js';

export function deviceOption(): Option {
  return new Option(
    '--device <device>',
    'auto, cpu, cuda or cuda:N (default: WARPDOCK_DEVICE, else auto)',
  ).argParser((text) => {
    if (/^(auto|cpu|cuda(:\d+)?)$/.test(text)) return text;
    throw new InvalidArgumentError('Expected auto, cpu, cuda or cuda:N.');
  });
}

export function openDevice(device: DeviceChoice | undefined): Context {
  const context = createContext({ device });
  const wasChosen = (device ?? (process.env.WARPDOCK_DEVICE || 'auto')) !== 'auto';
  if (context.device.kind === 'cpu' && !wasChosen) warn('no GPU was found, so this runs on the CPU.');
  return context;
}
