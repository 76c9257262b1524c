// Transposes through tiles in shared memory, so that both the reads and the writes of a warp are consecutive.
#pragma once

#include <warpdock/cuda/transpose_packed.cuh>

namespace wd::detail {

constexpr int kTransposeThreads = 256, kTransposeItems = 16;
constexpr int kTransposeArea = kTransposeThreads * kTransposeItems, kNarrowestTile = 4;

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
  const TransposedTile place(planes, down, across, kHeight, kWidth);
  const int rows = place.rows, columns = place.columns;
  const Word* const from = x + place.input;
  Word* const to = out + place.output;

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

// A narrow matrix gets tiles of its own proportions, so that few threads are idle.
inline int tileWidthFor(const Planes& planes) {
  int narrow = kNarrowestTile;
  for (; narrow * narrow < kTransposeArea; narrow *= 2) {
    if (planes.columns <= narrow) return narrow;
    if (planes.rows <= narrow) return kTransposeArea / narrow;
  }
  return narrow;
}

// Tiles that are mostly empty are slower than reading each element where it lies. But that is quick only if
// neighbours in the input are written soon after each other, while they are still in the cache.
template <typename Word>
bool suitsTiles(const Planes& planes) {
  constexpr int64_t kCachedBytes = 16 << 10, kMostPadding = sizeof(Word) < 4 ? 2 : 3;
  const int64_t width = tileWidthFor(planes), height = kTransposeArea / width;
  const int64_t tiles = divideUp(planes.rows, height) * divideUp(planes.columns, width);
  return planes.outputStride * planes.columns * sizeof(Word) > kCachedBytes ||
         tiles * kTransposeArea <= kMostPadding * planes.rows * planes.columns;
}

template <int kWidth = kNarrowestTile, typename Word>
void launchTransposeTiles(const Call& call, Word* out, const Word* x, const Planes& planes) {
  if constexpr (kWidth < kTransposeArea / kNarrowestTile) {
    if (kWidth < tileWidthFor(planes)) return launchTransposeTiles<2 * kWidth>(call, out, x, planes);
  }
  const Divisor down(divideUp(planes.rows, kTransposeArea / kWidth)),
      across(divideUp(planes.columns, kWidth));
  launchEarly(call, {planes.count * down.value * across.value, kTransposeThreads},
              transposeTiles<Word, kWidth>, out, x, planes, down, across);
}

template <typename Word>
void transposePlanes(const Call& call, Word* out, const Word* x, const Planes& planes) {
  if constexpr (sizeof(Word) < 4) {
    if (suitsPackedTiles<Word>(planes)) return transposePacked(call, out, x, planes);
  }
  launchTransposeTiles(call, out, x, planes);
}

}  // namespace wd::detail
