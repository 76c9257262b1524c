// Prints the path of a shared library, as the dynamic loader finds it. It runs in a process of its own, since loading can crash.
import { realpathSync } from 'node:fs';
import { constants } from 'node:os';

export type Location = { readonly path: string } | { readonly reason: string };

/** Linux's flag, which Node doesn't name. It keeps the library listed after Node has closed it. */
const RTLD_NODELETE = 0x1000;

const loaded = (): string[] => (process.report.getReport() as { sharedObjects: string[] }).sharedObjects;

const before = loaded();
let reason = '';
try {
  process.dlopen({ exports: {} }, process.argv[2] as string, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
} catch (error) {
  // Node refuses whatever isn't an addon, but only after loading it.
  reason = (error as Error).message;
}
// The library comes before those that it needs.
const path = loaded().find((name) => !before.includes(name));
const location: Location = path ? { path: realpathSync(path) } : { reason };
console.log(JSON.stringify(location));
