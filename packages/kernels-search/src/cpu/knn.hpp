// Each task keeps the best k of a range of rows for a group of queries. Those lists are then merged.
#pragma once

#include "scan.hpp"

constexpr int64_t kMostKept = (32 << 20) / sizeof(Match);

// Each list is a heap with its worst match first, so that the bar is always as low as it can be.
class BestKeeper final : public Keeper {
 public:
  BestKeeper(Match* lists, int64_t stride, int count, int k) : lists_(lists), stride_(stride), k_(k) {
    for (int query = 0; query < count; ++query) std::fill_n(lists + query * stride, k, kNoMatch);
  }

  float bar(int query) const override { return costOf(lists_[query * stride_]); }

  void take(int query, int64_t row, float cost) override {
    Match* const heap = lists_ + query * stride_;
    const Match match = matchOf(keyOf(cost), row);
    if (match >= heap[0]) return;
    std::pop_heap(heap, heap + k_);
    heap[k_ - 1] = match;
    std::push_heap(heap, heap + k_);
  }

 private:
  Match* lists_;
  int64_t stride_;
  int k_;
};

template <typename T>
void findNearest(wd::Workspace& work, const Search<T>& search, const Nearest& nearest) {
  const int k = nearest.k;
  const Scan<T> scan(work, search.batch(0, kMostKept / k), k);
  const int64_t stride = scan.ranges * k, batch = std::min(search.queryCount, kMostKept / stride);
  Match* const lists = work.take<Match>(batch * stride);
  for (int64_t first = 0; first < search.queryCount && !work.isPlanning(); first += batch) {
    const Search<T> part = search.batch(first, batch);
    scan.run(part, 0, search.rowCount, [&](int64_t query, int count, int64_t range) {
      return BestKeeper(lists + query * stride + range * k, stride, count, k);
    });
    work.parallelFor(part.queryCount, wd::divideUp(4096, stride), [&](int64_t begin, int64_t end) {
      for (int64_t query = begin; query < end; ++query) {
        Match* const own = lists + query * stride;
        std::nth_element(own, own + k - 1, own + stride);
        std::sort(own, own + k);
        for (int rank = 0; rank < k; ++rank) nearest.put(first + query, rank, own[rank]);
      }
    });
  }
}
