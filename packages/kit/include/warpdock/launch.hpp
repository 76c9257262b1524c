// Launching __global__ functions on the call's stream. Empty when compiled for the CPU.
#pragma once

#include <atomic>
#include <warpdock/call.hpp>

#if WD_CUDA
namespace wd {

struct Grid {
  int64_t blocks;
  int threads;
  size_t sharedBytes = 0;
};

// The first statement of any kernel given to `launchEarly`, in every thread.
__device__ __forceinline__ void awaitEarlierWork() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

namespace detail {

// The wait exists only in code built for sm_90 or later, whichever card runs it. All of a library's
// kernels are built alike, so the first one answers for the rest.
inline bool hasEarlyLaunch(const Call& call, const void* kernel) {
  constexpr int kCards = 64;
  static std::atomic<int> ptxVersions[kCards];
  if (call.device().index >= kCards) return false;
  std::atomic<int>& version = ptxVersions[call.device().index];
  if (version == 0) {
    cudaFuncAttributes attributes;
    check(cudaFuncGetAttributes(&attributes, kernel));
    version = attributes.ptxVersion;
  }
  return version >= 90;
}

template <typename... Parameters>
void launch(const Call& call, bool early, Grid grid, void (*kernel)(Parameters...),
            std::common_type_t<Parameters>... arguments) {
  constexpr size_t kSharedBytesWithoutOptIn = 48 << 10;
  if (grid.blocks == 0) return;
  if (grid.blocks > INT32_MAX) throw Error("a grid of more than 2^31 - 1 blocks");
  const void* function = reinterpret_cast<const void*>(kernel);
  if (grid.sharedBytes > kSharedBytesWithoutOptIn) {
    // The most that fits rather than this call's need, since another thread may be launching it too.
    cudaFuncAttributes attributes;
    check(cudaFuncGetAttributes(&attributes, function));
    const int most = call.device().shared_memory_per_block - static_cast<int>(attributes.sharedSizeBytes);
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
  }
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(grid.blocks), dim3(grid.threads),
                                  grid.sharedBytes,  call.stream(),
                                  &attribute,        early && hasEarlyLaunch(call, function)};
  void* pointers[] = {&arguments..., nullptr};
  check(cudaLaunchKernelExC(&config, function, pointers));
}

}  // namespace detail

template <typename... Parameters, typename... Arguments>
void launch(const Call& call, Grid grid, void (*kernel)(Parameters...), Arguments... arguments) {
  detail::launch(call, false, grid, kernel, arguments...);
}

// Lets the kernel start while the one before it ends, which saves most of a microsecond.
template <typename... Parameters, typename... Arguments>
void launchEarly(const Call& call, Grid grid, void (*kernel)(Parameters...), Arguments... arguments) {
  detail::launch(call, true, grid, kernel, arguments...);
}

}  // namespace wd
#endif
