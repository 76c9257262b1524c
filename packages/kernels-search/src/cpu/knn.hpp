// Each task keeps the best k of a range of rows for a group of queries. Those lists are then merged.
#pragma once

#include <optional>

#include "scan.hpp"

constexpr int64_t kMostKept = (32 << 20) / sizeof(Match);

// It leaves each query's best at the start of its room.
template <int kMostQueries>
class BestKeeper {
 public:
  BestKeeper(Match* rooms, int64_t stride, int count, int k) : count_(count) {
    for (int query = 0; query < count; ++query) best_[query].emplace(rooms + query * stride, k);
  }

  float bar(int query) const { return costOf(best_[query]->bar()); }
  void take(int query, int64_t row, float cost) { best_[query]->offer(matchOf(keyOf(cost), row)); }
  void finish() {
    for (int query = 0; query < count_; ++query) best_[query]->sorted();
  }

 private:
  int count_;
  std::optional<wd::Least<Match>> best_[kMostQueries];
};

template <typename T>
void findNearest(wd::Workspace& work, const Search<T>& search, const Nearest& nearest) {
  const int k = nearest.k;
  const int64_t room = wd::Least<Match>::roomFor(k);
  const Scan<T> scan(work, search.batch(0, kMostKept / (2 * room)), k);
  // A query has a room for each range, and one for merging them.
  const int64_t ranges = scan.ranges, stride = (ranges + 1) * room;
  const int64_t batch = std::min(search.queryCount, kMostKept / stride);
  Match* const rooms = work.take<Match>(batch * stride);
  for (int64_t first = 0; first < search.queryCount && !work.isPlanning(); first += batch) {
    const Search<T> part = search.batch(first, batch);
    scan.run(part, 0, search.rowCount, [&](int64_t query, int count, int64_t range) {
      return BestKeeper<Scan<T>::kMostQueries>(rooms + query * stride + range * room, stride, count, k);
    });
    work.parallelFor(part.queryCount, wd::divideUp(1024, k), [&](int64_t begin, int64_t end) {
      for (int64_t query = begin; query < end; ++query) {
        Match* const own = rooms + query * stride;
        wd::Least<Match> least(own + ranges * room, k);
        for (int64_t range = 0; range < ranges; ++range)
          std::for_each_n(own + range * room, k, [&](Match match) { least.offer(match); });
        const Match* const best = least.sorted();
        for (int rank = 0; rank < k; ++rank) nearest.put(first + query, rank, best[rank]);
      }
    });
  }
}
