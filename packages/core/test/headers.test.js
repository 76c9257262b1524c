// Core declares the driver's API and DLPack's layout itself. These compile both against the originals.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const has = (program) => spawnSync(program, ['--version']).status === 0;

function diagnosticsOf(compiler, name, source, flags = []) {
  const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
  writeFileSync(join(folder, name), source);
  const args = [...flags, '-Iinclude', '-Inative', '-c', join(folder, name), '-o', join(folder, 'out.o')];
  const { status, stderr } = spawnSync(compiler, args, { cwd, encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  return { status, stderr };
}

const clean = { status: 0, stderr: '' };

test.skipIf(!has('cc'))('the ABI header is plain C', () => {
  const flags = ['-std=c99', '-pedantic', '-Wall', '-Wextra'];
  expect(diagnosticsOf('cc', 'abi.c', '#include <warpdock/abi.h>\n', flags)).toEqual(clean);
});

test.skipIf(!process.env.CI && !existsSync('/usr/include/dlpack/dlpack.h'))(
  'wd_tensor is laid out as DLTensor',
  () => {
    const source = `
    #include <dlpack/dlpack.h>
    #include <warpdock/abi.h>
    #define SAME(ours, theirs) static_assert(offsetof(wd_tensor, ours) == offsetof(DLTensor, theirs) && \\
      sizeof(wd_tensor{}.ours) == sizeof(DLTensor{}.theirs))
    static_assert(sizeof(wd_tensor) == sizeof(DLTensor));
    SAME(data, data); SAME(backend, device.device_type); SAME(device_index, device.device_id); SAME(ndim, ndim);
    SAME(dtype.code, dtype.code); SAME(dtype.bits, dtype.bits); SAME(dtype.lanes, dtype.lanes);
    SAME(shape, shape); SAME(strides, strides); SAME(byte_offset, byte_offset);
    static_assert(+WD_BACKEND_CPU == kDLCPU && +WD_BACKEND_CUDA == kDLCUDA && +WD_INT == kDLInt &&
      +WD_UINT == kDLUInt && +WD_FLOAT == kDLFloat && +WD_BFLOAT == kDLBfloat);`;
    expect(diagnosticsOf('c++', 'layout.cpp', source, ['-std=c++17'])).toEqual(clean);
  },
);

test.skipIf(!has('nvcc'))("the driver's API is declared as the toolkit declares it", () => {
  const source = `
    #include "cuda/api.h"
    #include <cudaTypedefs.h>
    #include <type_traits>
    using namespace warpdock::cu;
    template <class T> struct Ours { using type = std::conditional_t<std::is_enum_v<T>, int, T>; };
    template <class T> struct Ours<T*> { using type = typename Ours<T>::type*; };
    template <class R, class... A> struct Ours<R(A...)> { using type = int(typename Ours<A>::type...); };
    template <> struct Ours<CUipcMemHandle> { using type = IpcHandle; };
    static_assert(sizeof(IpcHandle) == sizeof(CUipcMemHandle));
    template <> struct Ours<CUuuid> { using type = Uuid; };
    template <> struct Ours<const CUmemPoolProps> { using type = const PoolProperties; };
    template <> struct Ours<const CUmemAccessDesc> { using type = const PoolAccess; };
    static_assert(sizeof(PoolAccess) == sizeof(CUmemAccessDesc) &&
      offsetof(PoolAccess, flags) == offsetof(CUmemAccessDesc, flags));
    template <> struct Ours<const CUlaunchConfig> { using type = const LaunchConfig; };
    static_assert(sizeof(LaunchConfig) == sizeof(CUlaunchConfig) && sizeof(LaunchAttribute) == sizeof(CUlaunchAttribute) &&
      offsetof(LaunchConfig, attributeCount) == offsetof(CUlaunchConfig, numAttrs) &&
      offsetof(LaunchAttribute, value) == offsetof(CUlaunchAttribute, value));
    #define X(name, suffix, version, parameters) \\
      static_assert(std::is_same_v<int(*) parameters, Ours<PFN_##name##_v##version>::type>, #name);
    WARPDOCK_CUDA_FUNCTIONS(X)
    #define Y(name, original, value) static_assert(name == original);
    WARPDOCK_CUDA_CONSTANTS(Y)
    #if CUDA_VERSION >= 13000
    WARPDOCK_CUDA_RECENT_CONSTANTS(Y)
    WARPDOCK_CUDA_RECENT_FUNCTIONS(X)
    #endif
    static_assert(sizeof(Uuid) == sizeof(CUuuid) && sizeof(PoolProperties) == sizeof(CUmemPoolProps));
    static_assert(offsetof(PoolProperties, locationId) == offsetof(CUmemPoolProps, location.id));`;
  expect(diagnosticsOf('nvcc', 'api.cpp', source, ['-std=c++17'])).toEqual(clean);
});
