import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { loadAddon } from '../native/load.js';

interface DeviceBase {
  readonly name: string;
  /** In bytes. */
  readonly memory: number;
}

export interface CudaDevice extends DeviceBase {
  readonly kind: 'cuda';
  /** What `createContext({ device })` takes. */
  readonly id: `cuda:${number}`;
  readonly index: number;
  /** As nvidia-smi prints it. */
  readonly uuid: string;
  /** 90 for compute capability 9.0. */
  readonly computeCapability: number;
  /** The newest CUDA version that the driver supports, such as '13.0'. */
  readonly driverVersion: string;
}

export interface CpuDevice extends DeviceBase {
  readonly kind: 'cpu';
  readonly id: 'cpu';
}

export type Device = CudaDevice | CpuDevice;

/** The cards of a working driver, then the CPU. `createContext` says why a card is missing. */
export function devices(): Device[] {
  const { deviceCount } = loadAddon().startDriver();
  return [...Array.from({ length: deviceCount }, (_, index) => cudaDevice(index)), cpuDevice()];
}

export function describeCudaVersion(version: number): string {
  return `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
}

export function cudaDevice(index: number): CudaDevice {
  const addon = loadAddon();
  const { name, uuid, memory, computeCapability } = addon.card(index);
  return Object.freeze({
    kind: 'cuda',
    id: `cuda:${index}`,
    index,
    name,
    memory,
    uuid: Buffer.from(uuid)
      .toString('hex')
      .replace(/^(.{8})(.{4})(.{4})(.{4})/, 'GPU-$1-$2-$3-$4-'),
    computeCapability,
    driverVersion: describeCudaVersion(addon.startDriver().version),
  });
}

let cpu: CpuDevice | undefined;

export function cpuDevice(): CpuDevice {
  cpu ??= Object.freeze({
    kind: 'cpu',
    id: 'cpu',
    name: processorName(),
    memory: Math.min(totalmem(), process.constrainedMemory() || Infinity),
  });
  return cpu;
}

// os.cpus() also reads each core's clock, which takes long on large machines.
function processorName(): string {
  try {
    return /^model name\s*: (.+)$/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))?.[1] ?? 'CPU';
  } catch {
    return 'CPU';
  }
}
