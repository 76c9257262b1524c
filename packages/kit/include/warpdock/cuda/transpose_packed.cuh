// Transposes elements of one or two bytes four bytes at a time, since one at a time takes more instructions
// than the memory leaves time for. A thread turns small squares in its registers, and the tile does the rest.
#pragma once

#include <warpdock/cuda/transposed_tile.cuh>
#include <warpdock/launch.hpp>
#include <warpdock/pack.hpp>

namespace wd::detail {

template <typename Word>
struct PackedTile {
  static constexpr int kThreads = 256, kWarps = kThreads / kWarp, kPerPack = 4 / sizeof(Word);
  static constexpr int kSide = kWarp * kPerPack, kSquares = kWarp / kWarps;

  // A column's packs, and one of padding that keeps the columns in different banks.
  __device__ uint32_t* column(int index) { return packs[index % kPerPack][index / kPerPack]; }

  uint32_t packs[kPerPack][kWarp][kWarp + 1];
};

inline __device__ void turnSquare(uint32_t (&rows)[2]) {
  const uint32_t a = rows[0], b = rows[1];
  rows[0] = __byte_perm(a, b, 0x5410);
  rows[1] = __byte_perm(a, b, 0x7632);
}

inline __device__ void turnSquare(uint32_t (&rows)[4]) {
  uint32_t low[] = {__byte_perm(rows[0], rows[1], 0x5140), __byte_perm(rows[2], rows[3], 0x5140)},
           high[] = {__byte_perm(rows[0], rows[1], 0x7362), __byte_perm(rows[2], rows[3], 0x7362)};
  turnSquare(low);
  turnSquare(high);
  rows[0] = low[0], rows[1] = low[1], rows[2] = high[0], rows[3] = high[1];
}

// For a warp. It writes whole packs wherever the output is aligned, and single elements at both ends.
template <bool kIsAligned, typename Word>
__device__ void storeColumn(Word* to, const uint32_t* column, int length) {
  constexpr int kPerPack = PackedTile<Word>::kPerPack;
  const int lane = threadIdx.x % kWarp;
  const int head =
      kIsAligned ? 0 : min(static_cast<int>(-reinterpret_cast<uintptr_t>(to) % 4 / sizeof(Word)), length);
  const int packs = static_cast<uint32_t>(length - head) / kPerPack;
  if (lane < packs)
    reinterpret_cast<uint32_t*>(to + head)[lane] =
        kIsAligned ? column[lane] : __funnelshift_r(column[lane], column[lane + 1], 8 * sizeof(Word) * head);
  const int single = lane < head ? lane : lane + packs * kPerPack;
  if (!kIsAligned && single < length) to[single] = reinterpret_cast<const Word*>(column)[single];
}

template <typename Word, bool kIsAligned>
__global__ void __launch_bounds__(PackedTile<Word>::kThreads, 4)
    transposePackedTiles(Word* out, const Word* x, int64_t size, const __grid_constant__ Planes planes,
                         Divisor down, Divisor across) {
  awaitEarlierWork();
  using Tile = PackedTile<Word>;
  constexpr int kPerPack = Tile::kPerPack;
  __shared__ Tile tile;
  const TransposedTile place(planes, down, across, Tile::kSide, Tile::kSide);
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  // Past the tile's edges a thread reads its last row or pack again.
  const int64_t first = place.input + min(lane, (place.columns - 1) / kPerPack) * kPerPack;
  uint32_t squares[Tile::kSquares][kPerPack];
  const auto loadSquares = [&](auto load) {
#pragma unroll
    for (int i = 0; i < Tile::kSquares * kPerPack; ++i) {
      const int row = min(warp * Tile::kSquares * kPerPack + i, place.rows - 1);
      squares[i / kPerPack][i % kPerPack] = load(first + row * planes.inputStride);
    }
  };
  const int64_t last = place.input + (place.rows - 1) * planes.inputStride + place.columns;
  if constexpr (kIsAligned) {
    loadSquares([&](int64_t at) { return *reinterpret_cast<const uint32_t*>(x + at); });
  } else if (place.input >= kPerPack && last + 2 * kPerPack <= size) {
    loadSquares([&](int64_t at) {
      const uintptr_t address = reinterpret_cast<uintptr_t>(x + at);
      const auto* const aligned = reinterpret_cast<const uint32_t*>(address - address % 4);
      return __funnelshift_r(__ldg(aligned), __ldg(aligned + 1), 8 * address);
    });
  } else {
    loadSquares([&](int64_t at) { return bitCast<uint32_t>(loadPack<kPerPack>(x, size, at)); });
  }
#pragma unroll
  for (int i = 0; i < Tile::kSquares; ++i) {
    turnSquare(squares[i]);
#pragma unroll
    for (int j = 0; j < kPerPack; ++j) tile.packs[j][lane][warp * Tile::kSquares + i] = squares[i][j];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < Tile::kSide / Tile::kWarps; ++i) {
    const int column = warp * (Tile::kSide / Tile::kWarps) + i;
    if (column < place.columns)
      storeColumn<kIsAligned>(out + place.output + column * planes.outputStride, tile.column(column),
                              place.rows);
  }
}

template <typename Word>
bool suitsPackedTiles(const Planes& planes) {
  return 2 * std::min(planes.rows, planes.columns) > PackedTile<Word>::kSide;
}

template <typename Word>
void transposePacked(const Call& call, Word* out, const Word* x, const Planes& planes) {
  using Tile = PackedTile<Word>;
  const Divisor down(divideUp(planes.rows, Tile::kSide)), across(divideUp(planes.columns, Tile::kSide));
  // Every stride of the input is a multiple of its last axis, and likewise for the output.
  const bool isAligned = (reinterpret_cast<uintptr_t>(out) | reinterpret_cast<uintptr_t>(x) |
                          (planes.rows | planes.columns) * sizeof(Word)) %
                             4 ==
                         0;
  launchEarly(call, {planes.count * down.value * across.value, Tile::kThreads},
              isAligned ? transposePackedTiles<Word, true> : transposePackedTiles<Word, false>, out, x,
              planes.count * planes.rows * planes.columns, planes, down, across);
}

}  // namespace wd::detail
