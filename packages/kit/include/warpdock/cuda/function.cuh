// Kernels as the driver knows them. Launching through the driver skips the runtime's look-ups, which
// are a tenth of a small call.
#pragma once

#include <cudaTypedefs.h>
#include <dlfcn.h>

#include <warpdock/call.hpp>

namespace wd::detail {

struct Function {
  const void* symbol;
  int card;
  CUfunction handle;
  // The wait for earlier work exists only in code built for sm_90 or later, whichever card runs it.
  bool canStartEarly;
};

inline Function loadFunction(const wd_device& device, const void* symbol) {
  Function function{symbol, device.index, nullptr, false};
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, symbol));
  function.canStartEarly = attributes.ptxVersion >= 90;
  // A limit, not a reservation: each launch still says how much it needs.
  const int sharedBytes = device.shared_memory_per_block - static_cast<int>(attributes.sharedSizeBytes);
  check(cudaFuncSetAttribute(symbol, cudaFuncAttributeMaxDynamicSharedMemorySize, sharedBytes));
  check(cudaGetFuncBySymbol(&function.handle, symbol));
  return function;
}

inline const Function& functionOf(const wd_device& device, const void* symbol) {
  constexpr uintptr_t kEntries = 509;
  static thread_local Function cache[kEntries];
  Function& entry = cache[(reinterpret_cast<uintptr_t>(symbol) + device.index) % kEntries];
  if (entry.symbol != symbol || entry.card != device.index) entry = loadFunction(device, symbol);
  return entry;
}

inline void launchFunction(const CUlaunchConfig& config, const Function& function, void** arguments) {
  // Core has loaded the driver before any kernel runs.
  static const auto launch = reinterpret_cast<PFN_cuLaunchKernelEx_v11060>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), "cuLaunchKernelEx"));
  // The runtime numbers its errors as the driver does.
  check(static_cast<cudaError_t>(launch(&config, function.handle, arguments, nullptr)));
}

}  // namespace wd::detail
