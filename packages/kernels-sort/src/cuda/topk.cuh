// The best k elements of a row lie in the k chunks whose own best are best. So one pass finds the best of
// each chunk, the same problem on those chooses k chunks, and only they are read again. How long that takes
// doesn't depend on the order of the data, or on ties.
#pragma once

#include <warpdock/select.hpp>
#include <warpdock/visit.hpp>

#include "../rows.hpp"
#include "each.cuh"

constexpr int kChunkThreads = 256;
constexpr int kLeastChunkBits = 4, kMostChunkBits = 7;
// One block selects from this many sooner than two more launches would.
constexpr int64_t kMostUnchunked = 8192;
// Rows this short leave most of a block's threads idle.
constexpr int64_t kMostSorted = 128;
constexpr int64_t kMostTurns = 10;

template <typename Bits>
__global__ void __launch_bounds__(kChunkThreads)
    bestOfChunks(Bits* best, Rows<Bits> rows, int64_t chunks, int chunkBits, int lanes) {
  wd::awaitEarlierWork();
  const int64_t task = (int64_t{blockIdx.x} * kChunkThreads + threadIdx.x) >> (__ffs(lanes) - 1);
  const int64_t row = rows.count == 1 ? 0 : task / chunks, begin = (task - row * chunks) << chunkBits;
  const int lane = threadIdx.x & (lanes - 1);
  const bool hasChunk = task < rows.count * chunks;
  std::common_type_t<Bits, uint32_t> least = rows.order.kAll;
  if (hasChunk) {
    wd::visitPart(
        rows.row(row), rows.length, begin, std::min(rows.length, begin + (1 << chunkBits)), lane, lanes,
        [&](Bits bits, int64_t) { least = std::min<decltype(least)>(least, rows.order.keyOf(bits)); });
  }
  for (int step = 1; step < lanes; step *= 2) least = std::min(least, __shfl_xor_sync(~0u, least, step));
  if (hasChunk && lane == 0) best[task] = least;
}

// The elements of each row that may be among its best: all, or those of k chunks.
struct Candidates {
  // May lie past the end of the row, in its last chunk.
  __device__ int64_t indexOf(int64_t row, int64_t candidate) const {
    if (!chunks) return candidate;
    return chunks[row * (count >> chunkBits) + (candidate >> chunkBits)] << chunkBits |
           (candidate & ((1 << chunkBits) - 1));
  }

  int64_t count;
  const int64_t* chunks = nullptr;
  int chunkBits = 0;
};

template <typename Item, typename Bits>
__global__ void __launch_bounds__(wd::kSelectThreads)
    selectInBlock(Rows<Bits> rows, Candidates candidates, Ranking<Bits> to) {
  wd::awaitEarlierWork();
  const int64_t row = blockIdx.x;
  const Item* best = wd::selectLeast<Item>(candidates.count, to.kept, [&](int candidate) {
    const int64_t index = candidates.indexOf(row, candidate);
    const Bits key = rows.order.keyOf(rows.row(row)[std::min(index, rows.length - 1)]);
    return index < rows.length ? Ranked<Item>::of(key, index) : wd::kNoItem<Item>;
  });
  for (int rank = threadIdx.x; rank < to.kept; rank += blockDim.x)
    to.put(rows, row, rank, Ranked<Item>::indexOf(best[rank]));
}

// For a small k of short rows: a few lanes go through a row k times, each time for the best that is left.
template <typename Item, typename Bits>
__global__ void __launch_bounds__(kChunkThreads) selectInTurn(Rows<Bits> rows, Ranking<Bits> to, int lanes) {
  wd::awaitEarlierWork();
  const int64_t row = (int64_t{blockIdx.x} * kChunkThreads + threadIdx.x) >> (__ffs(lanes) - 1);
  const int lane = threadIdx.x & (lanes - 1), length = row < rows.count ? rows.length : 0;
  Item floor = 0;
  for (int rank = 0; rank < to.kept; ++rank) {
    // What is under the floor wraps around, and loses.
    Item gap = wd::kNoItem<Item>;
#pragma unroll 8
    for (int i = lane; i < length; i += lanes)
      gap = std::min(gap, Ranked<Item>::of(rows.order.keyOf(rows.row(row)[i]), i) - floor);
    for (int step = 1; step < lanes; step *= 2) gap = std::min(gap, wd::stateOfLane(gap, threadIdx.x ^ step));
    floor += gap;
    if (lane == 0 && length > 0) to.put(rows, row, rank, Ranked<Item>::indexOf(floor));
    ++floor;
  }
}

template <typename Bits>
struct CollectKeys {
  __device__ Bits load(int64_t at) const {
    const int64_t row = at / candidates.count, index = candidates.indexOf(row, at % candidates.count);
    return index < rows.length ? rows.order.keyOf(rows.row(row)[index]) : rows.order.kAll;
  }
  __device__ void store(int64_t at, Bits key) const { keys[at] = key; }

  Bits* keys;
  Rows<Bits> rows;
  Candidates candidates;
};

template <typename Bits>
struct PutCandidates {
  __device__ int64_t load(int64_t at) const { return candidates.indexOf(at / to.kept, best[at]); }
  __device__ void store(int64_t at, int64_t index) const { to.put(rows, at / to.kept, at % to.kept, index); }

  Rows<Bits> rows;
  Candidates candidates;
  Ranking<Bits> to;
  const int64_t* best;
};

// For a k too great for one block. The chunks are put in order first, so that the stable sort settles ties.
template <typename Bits>
void sortCandidates(wd::Workspace& work, const Rows<Bits>& rows, Candidates candidates,
                    const Ranking<Bits>& to) {
  if (!candidates.chunks) return sortRows(work, rows, to);
  uint64_t* const ordered = work.take<uint64_t>(rows.count * to.kept);
  sortRows<uint64_t>(work, {reinterpret_cast<const uint64_t*>(candidates.chunks), rows.count, to.kept, {}},
                     {ordered, nullptr, to.kept});
  candidates.chunks = reinterpret_cast<const int64_t*>(ordered);
  Bits* const keys = work.take<Bits>(rows.count * candidates.count);
  forEach(work, rows.count * candidates.count, CollectKeys<Bits>{keys, rows, candidates});
  int64_t* const best = work.take<int64_t>(rows.count * to.kept);
  sortRows<Bits>(work, {keys, rows.count, candidates.count, {}}, {nullptr, best, to.kept});
  forEach(work, rows.count * to.kept, PutCandidates<Bits>{rows, candidates, to, best});
}

template <typename Bits>
void selectRows(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to);

template <typename Bits>
Candidates findCandidates(wd::Workspace& work, const Rows<Bits>& rows, int64_t k) {
  if (rows.length <= kMostUnchunked || rows.length < 4 * k << kLeastChunkBits) return {rows.length};
  // About as many chunks as candidates.
  int chunkBits = kLeastChunkBits;
  while (chunkBits < kMostChunkBits && k << 2 * (chunkBits + 1) <= rows.length) ++chunkBits;
  const int64_t chunks = wd::divideUp(rows.length, 1 << chunkBits);
  const int lanes = std::max<int>(1, (sizeof(Bits) << chunkBits) / 64);
  Bits* const best = work.take<Bits>(rows.count * chunks);
  work.launchEarly({wd::divideUp(rows.count * chunks * lanes, kChunkThreads), kChunkThreads},
                   bestOfChunks<Bits>, best, rows, chunks, chunkBits, lanes);
  int64_t* const chosen = work.take<int64_t>(rows.count * k);
  selectRows<Bits>(work, {best, rows.count, chunks, {}}, {nullptr, chosen, k});
  return {k << chunkBits, chosen, chunkBits};
}

template <typename Bits>
void selectRows(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  if (rows.count == 0 || to.kept == 0) return;
  const Candidates candidates = findCandidates(work, rows, to.kept);
  const bool isInTurn =
      to.kept <= kMostTurns && rows.length <= kMostUnchunked && rows.count >= rows.length / 8;
  if (to.kept > wd::kMostSelected || (rows.length <= kMostSorted && !isInTurn))
    return sortCandidates(work, rows, candidates, to);
  withItemType(rows, [&](auto item) {
    using Item = decltype(item);
    if (isInTurn) {
      int lanes = 1;
      while (lanes < wd::kWarp && 8 * lanes < rows.length) lanes *= 2;
      work.launchEarly({wd::divideUp(rows.count * lanes, kChunkThreads), kChunkThreads},
                       selectInTurn<Item, Bits>, rows, to, lanes);
    } else {
      work.launchEarly(wd::selectGrid<Item>(rows.count, candidates.count, to.kept), selectInBlock<Item, Bits>,
                       rows, candidates, to);
    }
  });
}
