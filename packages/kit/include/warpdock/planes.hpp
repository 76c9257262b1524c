// A transposition as a batch of matrices. Their columns are the input's last axis, and their rows the
// output's.
#pragma once

#include <warpdock/strided.hpp>

namespace wd::detail {

struct Planes {
  // `from` gives the input's offset of each of the output's elements.
  explicit Planes(const Strides& from) : rows(from.axes[0].length.value), inputStride(from.axes[0].stride) {
    int64_t stride = rows;
    for (int axis = 1; axis < from.rank; ++axis) {
      const int64_t length = from.axes[axis].length.value;
      if (from.axes[axis].stride == 1) {
        columns = length;
        outputStride = stride;
      } else {
        inputs.addOuterAxis(length, from.axes[axis].stride);
        outputs.addOuterAxis(length, stride);
        count *= length;
      }
      stride *= length;
    }
  }

  int64_t rows, columns = 1, count = 1;
  int64_t inputStride, outputStride = 0;  // Between the input's rows, and between the output's columns.
  Strides inputs, outputs;                // The offset of each plane.
};

}  // namespace wd::detail
