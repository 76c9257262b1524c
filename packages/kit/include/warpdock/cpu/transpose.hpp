// Transposes in tiles that stay in the cache.
#pragma once

#include <warpdock/call.hpp>
#include <warpdock/planes.hpp>

namespace wd::detail {

// These tiles are cut to the plane's size, so none is wasted.
template <typename Word>
bool suitsTiles(const Planes&) {
  return true;
}

template <typename Word>
void transposePlanes(const Call& call, Word* out, const Word* x, const Planes& planes) {
  constexpr int64_t kArea = 4096;
  const int64_t width = std::min(planes.columns, kArea / std::min<int64_t>(planes.rows, 64));
  const int64_t height = std::min(planes.rows, kArea / width);
  const int64_t across = divideUp(planes.columns, width), tiles = across * divideUp(planes.rows, height);
  call.parallelFor(planes.count * tiles, 16, [&](int64_t begin, int64_t end) {
    // Going through a copy keeps strides that are powers of two from crowding one set of the cache.
    Word copy[kArea];
    for (int64_t task = begin; task < end; ++task) {
      const int64_t plane = task / tiles, top = task % tiles / across * height, left = task % across * width;
      const int64_t rows = std::min(height, planes.rows - top),
                    columns = std::min(width, planes.columns - left);
      const Word* const from = x + planes.inputs.offsetOf(plane) + top * planes.inputStride + left;
      Word* const to = out + planes.outputs.offsetOf(plane) + left * planes.outputStride + top;
      for (int64_t row = 0; row < rows; ++row)
        std::copy_n(from + row * planes.inputStride, columns, copy + row * columns);
      for (int64_t column = 0; column < columns; ++column) {
        for (int64_t row = 0; row < rows; ++row)
          to[column * planes.outputStride + row] = copy[row * columns + column];
      }
    }
  });
}

}  // namespace wd::detail
