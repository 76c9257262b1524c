// Transposes through tiles in shared memory, so that both the reads and the writes of a warp are consecutive.
#pragma once

#include <warpdock/launch.hpp>
#include <warpdock/planes.hpp>

namespace wd::detail {

constexpr int kTransposeThreads = 256, kTransposeItems = 16;
constexpr int kTransposeArea = kTransposeThreads * kTransposeItems;

// Calls use(row, column) for this thread's part of a tile whose rows are kWidth long, in the order of memory.
template <int kWidth, typename Use>
__device__ void forPartOfTile(Use use) {
  const int row = threadIdx.x / kWidth, column = threadIdx.x % kWidth;
#pragma unroll
  for (int i = 0; i < kTransposeItems; ++i)
    use(i, row + i * kTransposeThreads / kWidth, column + i * kTransposeThreads % kWidth);
}

template <typename Word, int kWidth>
__global__ void __launch_bounds__(kTransposeThreads)
    transposeTiles(Word* out, const Word* x, const __grid_constant__ Planes planes, Divisor down,
                   Divisor across) {
  awaitEarlierWork();
  constexpr int kHeight = kTransposeArea / kWidth;
  // The padding puts the elements of a column into different banks.
  __shared__ Word tile[kHeight][kWidth + (sizeof(Word) < 4 ? 4 / sizeof(Word) : 1)];
  // Neighbouring blocks write neighbouring memory.
  const auto [strip, tileRow] = down.divide(blockIdx.x);
  const auto [plane, tileColumn] = across.divide(strip);
  const int64_t top = tileRow * kHeight, left = tileColumn * kWidth;
  const int rows = std::min<int64_t>(kHeight, planes.rows - top);
  const int columns = std::min<int64_t>(kWidth, planes.columns - left);
  const Word* const from = x + planes.inputs.offsetOf(plane) + top * planes.inputStride + left;
  Word* const to = out + planes.outputs.offsetOf(plane) + left * planes.outputStride + top;

  Word loaded[kTransposeItems];
  forPartOfTile<kWidth>([&](int i, int row, int column) {
    loaded[i] = row < rows && column < columns ? from[row * planes.inputStride + column] : Word{};
  });
  forPartOfTile<kWidth>([&](int i, int row, int column) { tile[row][column] = loaded[i]; });
  __syncthreads();
  forPartOfTile<kHeight>([&](int, int column, int row) {
    if (row < rows && column < columns) to[column * planes.outputStride + row] = tile[row][column];
  });
}

template <int kWidth, typename Word>
void launchTranspose(const Call& call, Word* out, const Word* x, const Planes& planes) {
  const Divisor down(divideUp(planes.rows, kTransposeArea / kWidth)),
      across(divideUp(planes.columns, kWidth));
  launchEarly(call, {planes.count * down.value * across.value, kTransposeThreads},
              transposeTiles<Word, kWidth>, out, x, planes, down, across);
}

// A narrow matrix gets tiles of its own proportions, so that few threads are idle.
template <int kNarrow = 4, typename Word>
void transposePlanes(const Call& call, Word* out, const Word* x, const Planes& planes) {
  if constexpr (kNarrow * kNarrow == kTransposeArea) {
    launchTranspose<kNarrow>(call, out, x, planes);
  } else {
    if (planes.columns <= kNarrow) return launchTranspose<kNarrow>(call, out, x, planes);
    if (planes.rows <= kNarrow) return launchTranspose<kTransposeArea / kNarrow>(call, out, x, planes);
    transposePlanes<2 * kNarrow>(call, out, x, planes);
  }
}

}  // namespace wd::detail
