// Launching __global__ functions on the call's stream. Empty when compiled for the CPU.
#pragma once

#include <warpdock/call.hpp>

#if WD_CUDA
#include <warpdock/cuda/function.cuh>

namespace wd {

constexpr int kWarp = 32;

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

template <typename... Parameters>
void launch(const Call& call, bool early, Grid grid, void (*kernel)(Parameters...),
            std::common_type_t<Parameters>... arguments) {
  if (grid.blocks == 0) return;
  if (grid.blocks > INT32_MAX) throw Error("a grid of more than 2^31 - 1 blocks");
  const Function& function = functionOf(call.device(), reinterpret_cast<const void*>(kernel));
  CUlaunchAttribute attribute{};
  attribute.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  attribute.value.programmaticStreamSerializationAllowed = 1;
  CUlaunchConfig config{};
  config.gridDimX = grid.blocks;
  config.blockDimX = grid.threads;
  config.gridDimY = config.gridDimZ = config.blockDimY = config.blockDimZ = 1;
  config.sharedMemBytes = grid.sharedBytes;
  config.hStream = call.stream();
  config.attrs = &attribute;
  config.numAttrs = early && function.canStartEarly;
  void* pointers[] = {&arguments..., nullptr};
  launchFunction(config, function, pointers);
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
