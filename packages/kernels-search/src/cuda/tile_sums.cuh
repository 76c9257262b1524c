// A tile in shared memory, once its sums are complete.
#pragma once

#include "pass.cuh"

// What every kind of tile has. Each adds sumsOf(sums, query, lane), which gives the sums of a lane's rows.
template <typename T, int kTileRows, int kTileQueries>
struct TileTerms {
  static constexpr int kRows = kTileRows, kQueries = kTileQueries, kLanes = kRows / kLaneRows;
  // In a line with a value for each row, the first four rows of every lane lie together, and after a gap the
  // other four. So neither the lanes' reads nor the writes from the tensor cores' registers meet in a bank.
  static constexpr int kSecondHalf = kRows / 2 + 4, kPitch = kRows + 4;

  static __device__ int placeOf(uint32_t row) { return row / 8 * 4 + row % 4 + row / 4 % 2 * kSecondHalf; }

  static __device__ void readLine(Sum<T> (&to)[kLaneRows], const Sum<T>* line, int lane) {
    const uint4* const first = reinterpret_cast<const uint4*>(line) + lane;
    const uint4 halves[] = {first[0], first[kSecondHalf / 4]};
    memcpy(to, halves, sizeof halves);
  }

  // They lie so that the lanes read neighbouring ones.
  __device__ Terms<T>& termsOfRow(uint32_t row) {
    return rowTerms[row % kLaneRows * kLanes + row / kLaneRows];
  }

  Terms<T> rowTerms[kRows], queryTerms[kQueries];
};

template <typename T, int kRows, int kQueries>
struct TileSums : TileTerms<T, kRows, kQueries> {
  __device__ Sum<T>& at(int query, int row) { return sums[query][this->placeOf(row)]; }
  __device__ void sumsOf(Sum<T> (&to)[kLaneRows], int query, int lane) const {
    this->readLine(to, sums[query], lane);
  }

  alignas(16) Sum<T> sums[kQueries][TileTerms<T, kRows, kQueries>::kPitch];
};
