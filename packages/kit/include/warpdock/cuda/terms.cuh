#pragma once

#include <warpdock/types.hpp>

namespace wd {

// What a tile adds up for each pair of elements.
enum class Terms {
  products,
  // For float32 on the tensor cores of sm_80 and later. Each element is split into two halves of 11 digits,
  // and a product is the sum of three. That is as accurate as float32, except for elements under 1e-34, but
  // an infinity gives NaN.
  splitProducts,
  // For floats. These never use the tensor cores.
  squaredDifferences,
  // For uint8.
  differingBits,
};

// What the terms of T are added in.
template <typename T>
using TileSum = std::conditional_t<sizeof(T) == 1, int32_t, Wide<T>>;

}  // namespace wd
