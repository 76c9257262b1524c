import { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { DriverReport } from '../native/addon.js';
import { loadAddon } from '../native/load.js';
import { cpuDevice, cudaDevice, type Device, describeCudaVersion } from './devices.js';

export type DeviceChoice = 'auto' | 'cpu' | 'cuda' | `cuda:${number}`;

const USE_THE_CPU = "or choose the device 'cpu'";

export function selectDevice(option: unknown): Device {
  const choice = option ?? (process.env.WARPDOCK_DEVICE || 'auto');
  if (typeof choice !== 'string' || !/^(auto|cpu|cuda(:\d+)?)$/.test(choice)) {
    const subject = option === undefined ? 'WARPDOCK_DEVICE' : 'device';
    throw mismatch('ERR_ARGUMENT', subject, 'auto, cpu, cuda or cuda:N', describeValue(choice));
  }
  if (choice === 'cpu') return cpuDevice();

  const driver = loadAddon().startDriver();
  if (choice === 'auto' && (driver.state === 'missing' || driver.state === 'no-device')) return cpuDevice();
  if (driver.state !== 'ready') throw unusable(driver);

  const index = Number(choice.split(':')[1] ?? 0);
  if (index >= driver.deviceCount) {
    throw mismatch('ERR_NO_DEVICE', 'device', `a card from cuda:0 to cuda:${driver.deviceCount - 1}`, choice);
  }
  return cudaDevice(index);
}

function unusable({ state, detail, version, leastVersion }: DriverReport): WarpdockError {
  switch (state) {
    case 'missing':
      return new WarpdockError(
        'ERR_NO_DEVICE',
        `No NVIDIA driver was found (${detail}). Install one, ${USE_THE_CPU}.`,
      );
    case 'no-device':
      return new WarpdockError(
        'ERR_NO_DEVICE',
        `The NVIDIA driver sees no card. Check \`nvidia-smi\` and CUDA_VISIBLE_DEVICES, ${USE_THE_CPU}.`,
      );
    case 'too-old':
      return new WarpdockError(
        'ERR_DRIVER',
        `The NVIDIA driver supports CUDA ${describeCudaVersion(version)}, and Warpdock needs ` +
          `${describeCudaVersion(leastVersion)} or later. Update the driver, ${USE_THE_CPU}.`,
      );
    default:
      return new WarpdockError(
        'ERR_DRIVER',
        `The NVIDIA driver is installed but unusable: ${detail}. Check \`nvidia-smi\`, ${USE_THE_CPU}.`,
      );
  }
}
