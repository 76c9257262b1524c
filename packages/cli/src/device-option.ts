import { InvalidArgumentError, Option } from 'commander';

export function deviceOption(): Option {
  return new Option(
    '--device <device>',
    'auto, cpu, cuda or cuda:N (default: WARPDOCK_DEVICE, else auto)',
  ).argParser((text) => {
    if (/^(auto|cpu|cuda(:\d+)?)$/.test(text)) return text;
    throw new InvalidArgumentError('Expected auto, cpu, cuda or cuda:N.');
  });
}
