import { type CudaDevice, describeCudaVersion } from '../device/devices.js';
import { WarpdockError } from '../errors/error.js';
import type { LibraryTable } from '../native/addon.js';
import { loadAddon } from '../native/load.js';

const OLDEST_CAPABILITY = 75;
/** The first driver series of each major version of CUDA. */
const FIRST_DRIVERS: Readonly<Record<number, number>> = { 12: 525, 13: 580 };

/** Refuses, with a remedy, what would otherwise fail at the first launch with a bare error number. */
export function checkRunsOn(device: CudaDevice, table: LibraryTable, packageName: string): void {
  const { runtimeVersion, architectures } = table;
  const capability = device.computeCapability;
  const usable = architectures.split(' ').filter((architecture) => runsOn(architecture, capability));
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
  if (loadAddon().startDriver().version >= (hasMachineCode ? major * 1000 : runtimeVersion)) return;
  const series = hasMachineCode && FIRST_DRIVERS[major] ? ` to ${FIRST_DRIVERS[major]} or later` : '';
  throw new WarpdockError(
    'ERR_DRIVER',
    `${packageName} was built with CUDA ${describeCudaVersion(runtimeVersion)}, and the driver supports ` +
      `CUDA ${device.driverVersion}. Update the driver${series}, or rebuild the package with an older toolkit.`,
  );
}

function runsOn(architecture: string, capability: number): boolean {
  const [, form, digits, suffix] = /^(sm|compute)_(\d+)([af]?)$/.exec(architecture) ?? [];
  const built = Number(digits);
  if (suffix === 'a') return built === capability;
  const isPortable = form === 'compute' && suffix === '';
  return built <= capability && (isPortable || Math.floor(built / 10) === Math.floor(capability / 10));
}
