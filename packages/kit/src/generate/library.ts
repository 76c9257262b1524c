import type { KernelDescriptor } from '@warpdock/core/extend';
import { entryName } from './names.js';

export const runsOn = ({ declaration }: KernelDescriptor, backend: 'cuda' | 'cpu'): boolean =>
  declaration.backends?.includes(backend) ?? true;

/** The source of the one exported symbol. */
export function librarySource(
  kernels: readonly KernelDescriptor[],
  architectures: readonly string[],
): string {
  const entryOf = ({ declaration }: KernelDescriptor): string => entryName(declaration.name);
  const entries = kernels.map(entryOf);
  // The null at the end keeps a table of no kernels from being an empty array.
  const tableOf = (some: readonly KernelDescriptor[]): string =>
    `static const wd_kernel* const kernels[] = {${some.map((kernel) => `&${entryOf(kernel)}, `).join('')}nullptr};`;
  return `// Generated from the package's declarations.
#include <warpdock/abi.h>

${entries.map((entry) => `extern const wd_kernel ${entry};`).join('\n')}

namespace wd {
// The package's own definition takes the place of this one.
__attribute__((weak)) const char* libraryNote() { return nullptr; }
}  // namespace wd

// Linked in place of __cxa_atexit, so that the library runs nothing at exit. The CUDA runtime's teardown
// waits for every queued kernel, and on the CPU a kernel may still be using its statics.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }

const wd_library* warpdock_library(void) {
#ifdef __CUDACC__
  ${tableOf(kernels.filter((kernel) => runsOn(kernel, 'cuda')))}
#else
  ${tableOf(kernels.filter((kernel) => runsOn(kernel, 'cpu')))}
#endif
  static const wd_library library = {sizeof(wd_library), WD_ABI_VERSION,
#ifdef __CUDACC__
                                     WD_BACKEND_CUDA, CUDART_VERSION, "${architectures.join(' ')}",
#else
                                     WD_BACKEND_CPU, 0, "",
#endif
                                     sizeof kernels / sizeof *kernels - 1, kernels, wd::libraryNote};
  return &library;
}
`;
}
