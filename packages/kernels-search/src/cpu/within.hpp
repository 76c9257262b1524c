// The two steps of `within` that differ by backend.
#pragma once

#include "scan.hpp"

template <typename T>
class Marker {
 public:
  Marker(wd::Workspace& work, const Search<T>& search, int64_t) : scan_(work, search, 0) {}

  void mark(const Search<T>& search, float mostCost, const PairBits& bits) const {
    std::fill_n(bits.words, search.queryCount * bits.pitch(), 0);
    scan_.run(search, bits.firstRow, bits.endRow, [&](int64_t first, int, int64_t) {
      return Keeper{{bits.words + first * bits.pitch(), bits.firstRow, bits.endRow}, mostCost};
    });
  }

 private:
  struct Keeper {
    float bar(int) const { return mostCost; }
    void take(int query, int64_t row, float cost) const {
      const int64_t bit = query * bits.pitch() * bits.kWordBits + row - bits.firstRow;
      if (cost <= mostCost) bits.words[bit / bits.kWordBits] |= 1u << bit % bits.kWordBits;
    }
    void finish() const {}

    PairBits bits;
    float mostCost;
  };

  Scan<T> scan_;
};

template <typename T>
void scoreFound(const wd::Workspace& work, const Search<T>& search, const Found& found) {
  work.parallelFor(
      found.given(), wd::divideUp(1 << 18, search.dimension + 16), [&](int64_t begin, int64_t end) {
        wd::vectorised([&] {
          for (int64_t at = begin; at < end; ++at) {
            const T *const vector = search.vector(found.rows[at]), *const query =
                                                                       search.query(found.queries[at]);
            const float cost =
                exactCost(search, vector, squaresFor(search, vector), query, squaresFor(search, query));
            found.scores[at] = flipped(search.metric, cost);
          }
        });
      });
}
