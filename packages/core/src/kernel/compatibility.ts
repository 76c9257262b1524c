import { type CudaDevice, describeCudaVersion } from '../device/devices.js';
import { WarpdockError } from '../errors/error.js';
import type { LibraryTable } from '../native/addon.js';
import { loadAddon } from '../native/load.js';

const OLDEST_CAPABILITY = 75;
/** Code for earlier cards doesn't use tensor cores. */
const TENSOR_CAPABILITY = 80;
/** Machine code isn't shared between Jetson's chips and the cards of their generation. */
const JETSON_CAPABILITIES = [53, 62, 72, 87, 101];
/** The first driver series of each major version of CUDA. */
const FIRST_DRIVERS: Readonly<Record<number, number>> = { 12: 525, 13: 580 };

let hasWarnedOfOldCode = false;

/** Refuses, with a remedy, what would otherwise fail at the first launch with a bare error number. */
export function checkRunsOn(device: CudaDevice, table: LibraryTable, packageName: string): void {
  const { runtimeVersion, architectures } = table;
  const capability = device.computeCapability;
  const usable = usableOn(capability, architectures);
  if (usable.length === 0) {
    const remedy =
      capability < OLDEST_CAPABILITY
        ? `The card is older than sm_${OLDEST_CAPABILITY}, the oldest that CUDA 13 builds for. ` +
          `Use device: 'cpu', or rebuild the package with a CUDA 12 toolkit and CUDAARCHS=${capability}.`
        : `Rebuild it with \`CUDAARCHS=${capability} pnpm build\`.`;
    throw new WarpdockError(
      'ERR_KERNEL_LOAD',
      `${packageName} has no code for this card: it was built for ${architectures}, and ${device.name} is ` +
        `sm_${capability}. ${remedy}`,
    );
  }

  // Machine code runs on any driver of its major version. PTX needs one as new as its compiler.
  const major = Math.floor(runtimeVersion / 1000);
  const hasMachineCode = usable.some((architecture) => architecture.startsWith('sm_'));
  if (loadAddon().startDriver().version >= (hasMachineCode ? major * 1000 : runtimeVersion)) {
    warnOfOldCode(device, architectures, packageName);
    return;
  }
  const series = hasMachineCode && FIRST_DRIVERS[major] ? ` to ${FIRST_DRIVERS[major]} or later` : '';
  throw new WarpdockError(
    'ERR_DRIVER',
    `${packageName} was built with CUDA ${describeCudaVersion(runtimeVersion)}, and the driver supports ` +
      `CUDA ${device.driverVersion}. Update the driver${series}, or rebuild the package with an older toolkit.`,
  );
}

/** Whether the card has tensor cores, but can run only those of the `architectures` that are too old to use them. */
export function missesTensorCores(capability: number, architectures: string): boolean {
  const isOld = (architecture: string): boolean => parseArchitecture(architecture).built < TENSOR_CAPABILITY;
  return capability >= TENSOR_CAPABILITY && usableOn(capability, architectures).every(isOld);
}

/** A build that saw no card is for sm_75. It works on later cards, so without a warning it would just be slow. */
function warnOfOldCode(device: CudaDevice, architectures: string, packageName: string): void {
  const capability = device.computeCapability;
  if (hasWarnedOfOldCode || !missesTensorCores(capability, architectures)) return;
  hasWarnedOfOldCode = true;
  const usable = usableOn(capability, architectures);
  process.emitWarning(
    `${packageName} runs on ${device.name}, which is sm_${capability}, from code for ${usable.join(' ')}. ` +
      'Such code is slow to load and leaves the tensor cores unused. It is what a build makes when it sees no ' +
      `card. Rebuild or reinstall the kernel packages with CUDAARCHS=${capability}.`,
    'WarpdockWarning',
  );
}

function parseArchitecture(architecture: string): { form: string; built: number; suffix: string } {
  const [, form = '', digits, suffix = ''] = /^(sm|compute)_(\d+)([af]?)$/.exec(architecture) ?? [];
  return { form, built: Number(digits), suffix };
}

function usableOn(capability: number, architectures: string): string[] {
  return architectures.split(' ').filter((architecture) => runsOn(architecture, capability));
}

function runsOn(architecture: string, capability: number): boolean {
  const { form, built, suffix } = parseArchitecture(architecture);
  if (form === 'compute' && suffix === '') return built <= capability;
  const isJetson = JETSON_CAPABILITIES.includes(built) || JETSON_CAPABILITIES.includes(capability);
  if (suffix === 'a' || isJetson) return built === capability;
  return built <= capability && Math.floor(built / 10) === Math.floor(capability / 10);
}
