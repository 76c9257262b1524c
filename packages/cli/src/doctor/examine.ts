// Examines one package in a process of its own, since loading a damaged library can crash.
import { devices } from '@warpdock/core';
import { checkLoads, inspectLibraries, type LibraryReport, loadKernelPackage } from '@warpdock/core/extend';

export interface Examination {
  version?: string;
  libraries: readonly LibraryReport[];
  /** The ids of the devices that it loads on. */
  readonly loadsOn: string[];
  /** The ids of those whose tensor cores its code is too old to use. */
  readonly missesTensorCoresOn: string[];
  readonly problems: string[];
}

const result: Examination = { libraries: [], loadsOn: [], missesTensorCoresOn: [], problems: [] };
const note = (error: unknown): void => void result.problems.push((error as Error).message);

try {
  const owner = await loadKernelPackage(process.argv[2] as string);
  result.version = owner.version;
  result.libraries = inspectLibraries(owner);
  for (const device of devices()) {
    try {
      if (checkLoads(owner, device).missesTensorCores) result.missesTensorCoresOn.push(device.id);
      result.loadsOn.push(device.id);
    } catch (error) {
      note(error);
    }
  }
} catch (error) {
  note(error);
}
process.send?.(result, () => process.exit());
