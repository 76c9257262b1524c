import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { KernelDeclaration } from '../declaration/declaration.js';
import type { KernelDescriptor } from '../declaration/descriptor.js';
import type { Device } from '../device/devices.js';
import { WarpdockError } from '../errors/error.js';
import type { Handle, LibraryTable } from '../native/addon.js';
import { loadAddon } from '../native/load.js';
import { findPackage, type PackageInfo } from '../package/find-package.js';
import { libraryFolder } from '../package/library-folder.js';
import type { Runtime } from '../runtime/runtime.js';
import { checkRunsOn } from './compatibility.js';
import type { Layout } from './layout.js';

/** WD_ABI_VERSION. */
const ABI_VERSION = 1;
const REBUILD = 'Rebuild the package (`pnpm build` in a checkout), or reinstall it.';

const tables = new Map<string, LibraryTable>();

export function kernelHandle(layout: Layout, { card, device }: Runtime): Handle {
  layout.handles[card + 1] ??= loadKernel(layout.descriptor, device);
  return layout.handles[card + 1] as Handle;
}

export const runsOn = ({ backends }: KernelDeclaration, { kind }: Device): boolean =>
  backends?.includes(kind) ?? true;

export function loadKernel({ declaration, module, signature }: KernelDescriptor, device: Device): Handle {
  if (!runsOn(declaration, device)) {
    const message = `${declaration.name} runs only on an NVIDIA card, and these buffers are on the CPU. \`warpdock doctor\` lists the devices.`;
    throw new WarpdockError('ERR_UNSUPPORTED', message);
  }
  const owner = findPackage(module);
  const table = openLibrary(owner, device.kind);
  if (device.kind === 'cuda') checkRunsOn(device, table, owner.name);
  const kernel = table.kernels.find(({ name }) => name === declaration.name);
  if (kernel?.signature === signature) return kernel.handle;
  throw new WarpdockError(
    'ERR_KERNEL_LOAD',
    `The ${device.kind} library of ${owner.name} is stale: expected the signature "${signature}", ` +
      `got ${kernel ? `"${kernel.signature}"` : 'no such kernel'}. ${REBUILD}`,
  );
}

export function libraryPath({ directory }: PackageInfo, backend: Device['kind']): string | undefined {
  const path = join(libraryFolder(directory), `${backend}.so`);
  // A cache that restores a CPU-only build leaves an older cuda.so in place, so the list has the last word.
  const list = join(libraryFolder(directory), 'backends.json');
  const isListed = !existsSync(list) || JSON.parse(readFileSync(list, 'utf8')).includes(backend);
  return isListed && existsSync(path) ? path : undefined;
}

export function openLibrary(owner: PackageInfo, backend: Device['kind']): LibraryTable {
  const path = libraryPath(owner, backend);
  if (!path) {
    const remedy = explainAbsence(owner, backend);
    const folder = libraryFolder(owner.directory);
    throw new WarpdockError('ERR_KERNEL_LOAD', `${owner.name} has no ${backend}.so in ${folder}. ${remedy}`);
  }
  const table = tables.get(path) ?? loadAddon().openLibrary(path);
  tables.set(path, table);
  if (table.abiVersion !== ABI_VERSION) {
    throw new WarpdockError(
      'ERR_KERNEL_LOAD',
      `${path} has ABI version ${table.abiVersion}, and this core has ${ABI_VERSION}. ` +
        'Update @warpdock/core, or rebuild the package against this one.',
    );
  }
  if (table.backend !== backend) {
    throw new WarpdockError('ERR_KERNEL_LOAD', `${path} holds the ${table.backend} backend. ${REBUILD}`);
  }
  return table;
}

function explainAbsence(owner: PackageInfo, backend: Device['kind']): string {
  const { arch } = process;
  if (backend === 'cuda' && libraryPath(owner, 'cpu')) {
    return arch === 'x64'
      ? "It was built without CUDA: build it with nvcc on the PATH, or choose the device 'cpu'."
      : `It was built without CUDA for ${arch}: build it on an ${arch} machine with nvcc on the PATH, or choose the device 'cpu'.`;
  }
  const [other, folder] = arch === 'x64' ? ['arm64', 'lib/arm64'] : ['x64', 'lib'];
  if (libraryPath(owner, 'cpu') || !existsSync(join(owner.directory, folder, 'cpu.so'))) return REBUILD;
  return `It was built for ${other} only, and this Node runs on ${arch}. Install a release that has ${arch}, or build the package on this machine.`;
}
