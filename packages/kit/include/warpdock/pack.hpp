// For raw kernels: several elements that move in one memory access. Empty when compiled for the CPU.
#pragma once

#include <warpdock/types.hpp>

#if WD_CUDA
#include <warpdock/cuda/fetch.cuh>

namespace wd {

// It has `elements`, `load(aligned)` and `store(aligned)`. N elements are 1, 2, 4, 8 or 16 bytes.
template <typename T, int N>
using Pack = detail::Pack<T, N>;

// data[position] and the elements after it, at any alignment. Past the array's end they go on from its start.
template <int N, typename T>
__device__ Pack<T, N> loadPack(const T* data, int64_t size, int64_t position) {
  return detail::fetchAt<N>(data, size, position).pack();
}

}  // namespace wd
#endif
