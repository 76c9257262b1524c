// The best k elements of a row lie in the k chunks whose own best are best. So one pass finds the best of
// each chunk, the same problem on those chooses k chunks, and only they are read again. How long that takes
// doesn't depend on the order of the data, or on ties.
#pragma once

#include <warpdock/lanes.hpp>
#include <warpdock/visit.hpp>

#include "select_few.cuh"
#include "select_many.cuh"

constexpr int kChunkThreads = 256;
constexpr int kLeastChunkBits = 4, kMostChunkBits = 7;
// One block selects from this many sooner than two more launches would.
constexpr int64_t kMostUnchunked = 8192;
// Rows this short leave most of a block's threads idle.
constexpr int64_t kMostSorted = 128;
// Each turn reads the row again.
constexpr int64_t kMostTurns = 10;
// A lone row gives one block all the selecting, while a sort has the whole card. A sort makes a pass for each
// byte of the dtype, so it is quicker past this many candidates for each, or this k if the row is short.
constexpr int64_t kCandidatesPerByte = 24576, kKeptPerByte = 256, kMostSortedWhole = 1 << 20;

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
  least = wd::leastOfLanes(least, lanes);
  if (hasChunk && lane == 0) best[task] = least;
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
  const bool isLone = rows.count == 1 && rows.length > kMostUnchunked;
  if (isLone && rows.length <= kMostSortedWhole && to.kept >= kKeptPerByte * int64_t{sizeof(Bits)})
    return sortRows(work, rows, to);
  const Candidates candidates = findCandidates(work, rows, to.kept);
  const bool areMany = isLone && candidates.count > kCandidatesPerByte * int64_t{sizeof(Bits)};
  const bool isInTurn =
      to.kept <= kMostTurns && rows.length <= kMostUnchunked && rows.count >= rows.length / 8;
  if (to.kept > wd::kMostSelected || areMany || (rows.length <= kMostSorted && !isInTurn))
    return sortCandidates(work, rows, candidates, to);
  withItemType(rows, [&](auto item) {
    using Item = decltype(item);
    if (isInTurn) {
      const int lanes = wd::powerOfTwoFrom(wd::divideUp(rows.length, 8), 1, wd::kWarp);
      work.launchEarly({wd::divideUp(rows.count * lanes, kTurnThreads), kTurnThreads},
                       selectInTurn<Item, Bits>, rows, to, lanes);
    } else {
      work.launchEarly(wd::selectGrid<Item>(rows.count, candidates.count, to.kept), selectInBlock<Item, Bits>,
                       rows, candidates, to);
    }
  });
}
