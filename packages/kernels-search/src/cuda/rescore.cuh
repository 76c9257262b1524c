// Scoring again, exactly, the rows that may be among a query's best.
#pragma once

#include <warpdock/divisor.hpp>

#include "choose.cuh"

template <typename T>
struct Candidates {
  struct One {
    int query;
    uint32_t row;
    // As the pass ranked it, or kNoMatch if the row doesn't qualify.
    Match match;
  };

  __device__ One at(int index) const {
    const int query = perQuery.quotientOfSmall(index), rank = index - query * perQuery.value;
    const Match chunk = chosen.matches ? chosen.of(query)[rank >> chunkBits] : rank;
    const int64_t row = indexOf(chunk) << chunkBits | (rank & ((1 << chunkBits) - 1));
    const bool qualifies =
        chunk != kNoMatch && row < search.rowCount && !doubts.excludes(query) && search.admits(query, row);
    return {query, static_cast<uint32_t>(row), qualifies ? chunk : kNoMatch};
  }

  // A score from a dot product loses its last digits where the vectors are close for their length.
  __device__ bool needsRescoring(const One& one) const {
    if (one.match == kNoMatch || !nearOnly) return one.match != kNoMatch;
    const float cost = costOf(one.match);
    return !(search.metric == Metric::cosine ? fabsf(cost) < 0.875f
                                             : cost > nearOnly[one.query].squares / 4.f);
  }

  WD_FUNCTION int count() const { return search.queryCount * perQuery.value; }

  Search<T> search;
  // The chosen chunks. With none, every row is a candidate.
  Lists chosen;
  int chunkBits;
  wd::Divisor perQuery;
  // The queries' terms, if only the rows that are near them are scored again.
  const Terms<T>* nearOnly;
  Doubts doubts;
};

// A warp takes `span` candidates.
template <typename T>
__global__ void __launch_bounds__(kPairThreads, 4)
    rescore(Candidates<T> candidates, int span, Match* matches) {
  wd::awaitEarlierWork();
  const int lane = threadIdx.x % wd::kWarp,
            index = (blockIdx.x * kWarpsPerBlock + threadIdx.x / wd::kWarp) * span + lane;
  const bool isOwn = lane < span && index < candidates.count();
  const auto one = isOwn ? candidates.at(index) : typename Candidates<T>::One{0, 0, kNoMatch};
  const bool asks = candidates.needsRescoring(one);
  const float cost = exactCosts(candidates.search, asks, one.query, one.row);
  if (isOwn) matches[index] = asks ? matchOf(keyOf(cost), one.row) : one.match;
}

// A few long rows would leave the card idle, so their pairs are summed in pieces: [candidate][count].
template <typename T>
struct Pieces {
  Pieces(wd::Workspace& work, int64_t candidates, int64_t rowBytes) {
    constexpr int64_t kEnoughWarps = 8192, kLeastPieceBytes = 8192, kWarpBytes = 16 * wd::kWarp;
    count = candidates > 0 ? std::min(kEnoughWarps / candidates, rowBytes / kLeastPieceBytes) : 0;
    if (count < 2) return;
    bytes = wd::divideUp(rowBytes, count * kWarpBytes) * kWarpBytes;
    sums = work.take<Sums<Sum<T>>>(candidates * count);
  }

  int count;
  int64_t bytes = 0;
  Sums<Sum<T>>* sums = nullptr;
};

template <typename T>
__global__ void __launch_bounds__(kPairThreads) sumPieces(Candidates<T> candidates, Pieces<T> pieces) {
  wd::awaitEarlierWork();
  // Warps that share a piece of a query are neighbours, so that all but one find it in the cache.
  const int task = blockIdx.x * kWarpsPerBlock + threadIdx.x / wd::kWarp;
  const int index = task % candidates.count(), piece = task / candidates.count();
  const auto one = candidates.at(index);
  if (piece >= pieces.count || one.match == kNoMatch) return;
  const int64_t begin = piece * pieces.bytes,
                end = std::min(begin + pieces.bytes, candidates.search.rowBytes());
  const auto sums = wd::sumOfLanes(shareOf(candidates.search, one.query, one.row, begin, end, wd::kWarp));
  if (threadIdx.x % wd::kWarp == 0) pieces.sums[index * pieces.count + piece] = sums;
}

template <typename T>
__global__ void __launch_bounds__(wd::kWarp)
    addPieces(Candidates<T> candidates, Pieces<T> pieces, Match* matches) {
  wd::awaitEarlierWork();
  const auto one = candidates.at(blockIdx.x);
  Match match = kNoMatch;
  if (one.match != kNoMatch) {
    Sums<Sum<T>> share;
#pragma unroll 8
    for (int piece = threadIdx.x; piece < pieces.count; piece += wd::kWarp)
      share = share + pieces.sums[blockIdx.x * pieces.count + piece];
    match = matchOf(keyOf(costFromShares(candidates.search, one.query, one.row, share, wd::kWarp)), one.row);
  }
  if (threadIdx.x == 0) matches[blockIdx.x] = match;
}

template <typename T>
void launchRescore(const wd::Workspace& work, const Candidates<T>& candidates, const Pieces<T>& pieces,
                   Match* matches) {
  const int count = candidates.count();
  if (pieces.sums) {
    work.launchEarly({wd::divideUp(count * pieces.count, kWarpsPerBlock), kPairThreads}, sumPieces<T>,
                     candidates, pieces);
    return work.launchEarly({count, wd::kWarp}, addPieces<T>, candidates, pieces, matches);
  }
  // A warp takes its candidates in turns, and gets more than one turn only when the card is full anyway.
  constexpr int kEnoughWarps = 16384;
  const int span =
      wd::powerOfTwoFrom(count / kEnoughWarps, wd::kWarp / lanesFor(candidates.search.rowBytes()), wd::kWarp);
  work.launchEarly({wd::divideUp(count, span * kWarpsPerBlock), kPairThreads}, rescore<T>, candidates, span,
                   matches);
}
