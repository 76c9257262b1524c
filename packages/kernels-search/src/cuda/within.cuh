// The two steps of `within` that differ by backend.
#pragma once

#include "layout.hpp"

template <typename T>
class Marker {
 public:
  Marker(wd::Workspace& work, const Search<T>& search, int64_t segmentRows)
      : work_(work),
        subtracts_(subtractsFreely(search)),
        layout_(layoutFor(work.call().device(), search, segmentRows, subtracts_)),
        splits_(work.take<char>(layout_.scratchBytes)) {
    if (search.dimension >= 1 << 30) throw wd::Error("vectors of 2^30 elements or more");
    // A dot product of floats needs them too, since they bound its error.
    const bool needsLengths =
        kIsInteger<T> ? search.metric == Metric::cosine || search.metric == Metric::l2 : !subtracts_;
    if (!needsLengths) return;
    queryTerms_ = work.take<Terms<T>>(search.queryCount);
    rowTerms_ = measuredRows(work, search);
  }

  void mark(const Search<T>& search, float mostCost, const PairBits& bits) const {
    if (queryTerms_) measure(work_, search.queryFactor(), search.metric, queryTerms_);
    const Pass<T> pass{
        search,     bits.firstRow, bits.endRow, Keep::bits, bits.words, static_cast<uint32_t>(bits.pitch()),
        subtracts_, queryTerms_,   rowTerms_,   0,          mostCost};
    scan(work_, pass, layout_, splits_);
  }

 private:
  const wd::Workspace& work_;
  bool subtracts_;
  Layout layout_;
  void* splits_;
  Terms<T>* queryTerms_ = nullptr;
  const Terms<T>* rowTerms_ = nullptr;
};

template <typename T>
__global__ void __launch_bounds__(kPairThreads, 4) scorePairs(Search<T> search, Found found) {
  wd::awaitEarlierWork();
  const int span = wd::kWarp / lanesFor(search.rowBytes()), lane = threadIdx.x % wd::kWarp;
  const int64_t given = found.given(), warp = blockIdx.x * kWarpsPerBlock + threadIdx.x / wd::kWarp;
  for (int64_t first = warp * span; first < given; first += gridDim.x * kWarpsPerBlock * span) {
    const int64_t at = first + lane;
    const bool asks = lane < span && at < given;
    const float cost = exactCosts(search, asks, asks ? found.queries[at] : 0, asks ? found.rows[at] : 0);
    if (asks) found.scores[at] = flipped(search.metric, cost);
  }
}

template <typename T>
void scoreFound(const wd::Workspace& work, const Search<T>& search, const Found& found) {
  const int64_t blocks =
      std::min<int64_t>(wd::divideUp(found.limit, kWarpsPerBlock), 4 * work.call().device().processor_count);
  work.launchEarly({blocks, kPairThreads}, scorePairs<T>, search, found);
}
