// The two steps of `within` that differ by backend.
#pragma once

#include "scan.hpp"

class BitKeeper final : public Keeper {
 public:
  BitKeeper(const PairBits& bits, int64_t firstQuery, float mostCost)
      : bits_(bits), firstQuery_(firstQuery), mostCost_(mostCost) {}

  float bar(int) const override { return mostCost_; }
  void take(int query, int64_t row, float cost) override {
    const int64_t place = row - bits_.firstRow;
    uint32_t& word = bits_.words[(firstQuery_ + query) * bits_.pitch() + place / PairBits::kWordBits];
    if (cost <= mostCost_) word |= 1u << place % PairBits::kWordBits;
  }

 private:
  PairBits bits_;
  int64_t firstQuery_;
  float mostCost_;
};

template <typename T>
class Marker {
 public:
  Marker(wd::Workspace& work, const Search<T>& search, int64_t) : scan_(work, search, 0) {}

  void mark(const Search<T>& search, float mostCost, const PairBits& bits) const {
    std::fill_n(bits.words, search.queryCount * bits.pitch(), 0);
    scan_.run(search, bits.firstRow, bits.endRow,
              [&](int64_t first, int, int64_t) { return BitKeeper(bits, first, mostCost); });
  }

 private:
  Scan<T> scan_;
};

template <typename T>
void scoreFound(const wd::Workspace& work, const Search<T>& search, const Found& found) {
  work.parallelFor(
      found.given(), wd::divideUp(1 << 18, search.dimension + 16), [&](int64_t begin, int64_t end) {
        for (int64_t at = begin; at < end; ++at)
          found.scores[at] = flipped(search.metric, scorePair(search, found.queries[at], found.rows[at]));
      });
}
