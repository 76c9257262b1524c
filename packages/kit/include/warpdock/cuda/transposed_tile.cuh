#pragma once

#include <warpdock/planes.hpp>

namespace wd::detail {

// A block's tile of a transposition. Neighbouring blocks write neighbouring memory.
struct TransposedTile {
  __device__ TransposedTile(const Planes& planes, Divisor down, Divisor across, int height, int width) {
    const auto [strip, tileRow] = down.divide(blockIdx.x);
    const auto [plane, tileColumn] = across.divide(strip);
    const int64_t top = tileRow * height, left = tileColumn * width;
    rows = std::min<int64_t>(height, planes.rows - top);
    columns = std::min<int64_t>(width, planes.columns - left);
    input = planes.inputs.offsetOf(plane) + top * planes.inputStride + left;
    output = planes.outputs.offsetOf(plane) + left * planes.outputStride + top;
  }

  int rows, columns;
  int64_t input, output;  // The offsets of its first element.
};

}  // namespace wd::detail
