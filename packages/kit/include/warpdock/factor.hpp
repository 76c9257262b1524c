// One of the two matrices of a product. Its depth is the axis that is summed over, and its side is the other.
#pragma once

#include <warpdock/types.hpp>

namespace wd {

// The axis along which a factor's elements are consecutive in memory.
enum class Along { depth, side };

template <typename T>
struct Factor {
  WD_FUNCTION int64_t sideStride() const { return along == Along::depth ? pitch : 1; }
  WD_FUNCTION int64_t depthStride() const { return along == Along::depth ? 1 : pitch; }

  // The part that begins at these positions, and is at most this deep.
  WD_FUNCTION Factor from(int64_t sideFirst, int64_t depthFirst, int64_t mostDepth) const {
    const int64_t left = depth - depthFirst;
    return {data + sideFirst * sideStride() + depthFirst * depthStride(), side - sideFirst,
            left < mostDepth ? left : mostDepth, pitch, along};
  }

  // Whether every line of consecutive elements begins at a multiple of `bytes`.
  WD_FUNCTION bool isAlignedTo(int bytes) const {
    return (reinterpret_cast<uintptr_t>(data) | pitch * sizeof(T)) % bytes == 0;
  }

  const T* data;
  int64_t side, depth;
  int64_t pitch;  // From one line to the next.
  Along along;
};

}  // namespace wd
