// The exact cost of one row for one query, by a warp. The order of the sums doesn't depend on the alignment,
// so equal rows tie.
#pragma once

#include <warpdock/lanes.hpp>

#include "../search.hpp"
#include "tile.cuh"

constexpr int kPairThreads = 256, kPairsPerBlock = kPairThreads / wd::kWarp;

using PairSums = Sums<float>;

// This lane's share of the bytes from `begin`, a multiple of 16, to `end`.
template <int kAlignment, typename T>
__device__ PairSums sumsOf(const Search<T>& search, int64_t query, int64_t row, int64_t begin, int64_t end) {
  PairSums sums;
#pragma unroll 4
  for (int64_t offset = begin + threadIdx.x % wd::kWarp * 16; offset < end; offset += wd::kWarp * 16) {
    const int bytes = std::min<int64_t>(end - offset, 16);
    const Widened<T> a(
        loadUnit<kAlignment>(reinterpret_cast<const char*>(search.vector(row)) + offset, bytes));
    const Widened<T> b(
        loadUnit<kAlignment>(reinterpret_cast<const char*>(search.query(query)) + offset, bytes));
#pragma unroll
    for (int i = 0; i < a.kCount; ++i) {
      const float x = a.values[i], y = b.values[i];
      sums.sum = search.metric == KnnMetric::l2 ? fmaf(x - y, x - y, sums.sum) : fmaf(x, y, sums.sum);
      if (search.metric != KnnMetric::cosine) continue;
      sums.vectorSquares = fmaf(x, x, sums.vectorSquares);
      sums.querySquares = fmaf(y, y, sums.querySquares);
    }
  }
  return sums;
}

// For a whole warp. It is rarely needed, and out of line so that it costs its callers no registers.
template <typename T>
__device__ __noinline__ Sums<double> float64SumsOfWarp(const T* vector, const T* query, int64_t dimension) {
  return wd::sumOfLanes(float64Sums(vector, query, dimension, threadIdx.x % wd::kWarp, wd::kWarp));
}

// From each lane's share.
template <typename T>
__device__ float costOf(const Search<T>& search, int64_t query, int64_t row, PairSums share) {
  const PairSums sums =
      search.metric == KnnMetric::cosine ? wd::sumOfLanes(share) : PairSums{wd::sumOfLanes(share.sum)};
  if (!needsFloat64<T>(search.metric, sums)) return sums.cost(search.metric);
  return float64SumsOfWarp(search.vector(row), search.query(query), search.dimension).cost(search.metric);
}

template <typename T>
bool hasAlignedRows(const Search<T>& search) {
  return (reinterpret_cast<uintptr_t>(search.vectors) | reinterpret_cast<uintptr_t>(search.queries) |
          search.rowBytes()) %
             16 ==
         0;
}

// A few long rows would leave the card idle, so their pairs are summed in pieces first: [pair][count].
struct Pieces {
  __device__ PairSums shareOf(int pair) const {
    PairSums share;
#pragma unroll 8
    for (int piece = threadIdx.x % wd::kWarp; piece < count; piece += wd::kWarp)
      share = share + sums[pair * count + piece];
    return share;
  }

  PairSums* sums = nullptr;
  int count = 0;
};

template <int kAlignment, typename T>
__global__ void __launch_bounds__(kPairThreads)
    sumPieces(Search<T> search, Pieces pieces, int64_t pieceBytes) {
  wd::awaitEarlierWork();
  // Warps that share a piece of a query are neighbours, so that all but one find it in the cache.
  const int rows = search.rowCount, pairs = search.queryCount * rows;
  const int task = blockIdx.x * kPairsPerBlock + threadIdx.x / wd::kWarp, pair = task % pairs,
            piece = task / pairs;
  if (piece >= pieces.count) return;
  const int64_t begin = piece * pieceBytes, end = std::min(begin + pieceBytes, search.rowBytes());
  const PairSums sums = wd::sumOfLanes(sumsOf<kAlignment>(search, pair / rows, pair % rows, begin, end));
  if (threadIdx.x % wd::kWarp == 0) pieces.sums[pair * pieces.count + piece] = sums;
}

// For every pair of the search, or none if that gains nothing.
template <typename T>
Pieces sumInPieces(wd::Workspace& work, const Search<T>& search) {
  constexpr int64_t kEnoughWarps = 8192, kLeastPieceBytes = 16384, kWarpBytes = 16 * wd::kWarp;
  const int64_t pairs = search.queryCount * search.rowCount;
  const int count = pairs > 0 ? std::min(kEnoughWarps / pairs, search.rowBytes() / kLeastPieceBytes) : 0;
  if (count < 2) return {};
  const Pieces pieces{work.take<PairSums>(pairs * count), count};
  work.launchEarly({wd::divideUp(pairs * count, kPairsPerBlock), kPairThreads},
                   hasAlignedRows(search) ? sumPieces<16, T> : sumPieces<sizeof(T), T>, search, pieces,
                   wd::divideUp(search.rowBytes(), count * kWarpBytes) * kWarpBytes);
  return pieces;
}
