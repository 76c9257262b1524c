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

// A grid's blocks, or a block's threads, along one to three axes.
struct Extent {
  Extent(int64_t x, int64_t y = 1, int64_t z = 1) : x(x), y(y), z(z) {}
  Extent(dim3 lengths) : Extent(lengths.x, lengths.y, lengths.z) {}

  int64_t x, y, z;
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
void launch(const Call& call, bool early, Extent blocks, Extent threads, size_t sharedBytes,
            void (*kernel)(Parameters...), std::common_type_t<Parameters>... arguments) {
  if (blocks.x == 0 || blocks.y == 0 || blocks.z == 0) return;
  if (blocks.x > INT32_MAX) throw Error("a grid of more than 2^31 - 1 blocks");
  if (blocks.y > UINT16_MAX || blocks.z > UINT16_MAX)
    throw Error("a grid of more than 65,535 blocks along y or z");
  const Function& function = functionOf(call.device(), reinterpret_cast<const void*>(kernel));
  CUlaunchAttribute attribute{};
  attribute.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  attribute.value.programmaticStreamSerializationAllowed = 1;
  CUlaunchConfig config{};
  config.gridDimX = blocks.x;
  config.gridDimY = blocks.y;
  config.gridDimZ = blocks.z;
  config.blockDimX = threads.x;
  config.blockDimY = threads.y;
  config.blockDimZ = threads.z;
  config.sharedMemBytes = sharedBytes;
  config.hStream = call.stream();
  config.attrs = &attribute;
  config.numAttrs = early && function.canStartEarly;
  void* pointers[] = {&arguments..., nullptr};
  launchFunction(config, function, pointers);
}

}  // namespace detail

template <typename... Parameters, typename... Arguments>
void launch(const Call& call, Grid grid, void (*kernel)(Parameters...), Arguments... arguments) {
  detail::launch(call, false, grid.blocks, grid.threads, grid.sharedBytes, kernel, arguments...);
}

// For two or three dimensions, as in launch(call, {columns, rows}, {16, 16}, 0, kernel, …).
template <typename... Parameters, typename... Arguments>
void launch(const Call& call, Extent blocks, Extent threads, size_t sharedBytes,
            void (*kernel)(Parameters...), Arguments... arguments) {
  detail::launch(call, false, blocks, threads, sharedBytes, kernel, arguments...);
}

// Lets the kernel start while the one before it ends, which saves most of a microsecond.
template <typename... Parameters, typename... Arguments>
void launchEarly(const Call& call, Grid grid, void (*kernel)(Parameters...), Arguments... arguments) {
  detail::launch(call, true, grid.blocks, grid.threads, grid.sharedBytes, kernel, arguments...);
}

}  // namespace wd
#endif
