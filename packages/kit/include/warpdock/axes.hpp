#pragma once

#include <warpdock/arguments.hpp>

namespace wd {

// An array seen as [outer, length, inner], with the axis of interest in the middle.
struct Axes {
  // With no axis, the whole array is one.
  template <typename T>
  Axes(const Tensor<T>& tensor, std::optional<int64_t> axis) : length(tensor.size) {
    if (!axis) return;
    const int position = static_cast<int>(*axis < 0 ? *axis + tensor.ndim : *axis);
    length = tensor.shape[position];
    for (int other = 0; other < tensor.ndim; ++other) {
      if (other != position) (other < position ? outer : inner) *= tensor.shape[other];
    }
  }

  Axes(int64_t outer, int64_t length, int64_t inner) : outer(outer), length(length), inner(inner) {}

  int64_t outer = 1;
  int64_t length;
  int64_t inner = 1;
};

}  // namespace wd
