// The pass over all pairs, in tasks that each have a group of queries and a range of rows.
#pragma once

#include <atomic>
#include <warpdock/tile_product.hpp>

#include "../search.hpp"

// What one task does with its pairs.
class Keeper {
 public:
  // The greatest cost that a query still wants. NaN wants all.
  virtual float bar(int query) const = 0;
  virtual void take(int query, int64_t row, float cost) = 0;
};

// int8 and bits are quick enough pair by pair, and never get one.
template <typename T>
using Tile = wd::TileProduct<std::conditional_t<kIsInteger<T>, float, T>>;

// The queries of a task with a tile, and of one without.
constexpr int64_t kTileQueries = Tile<float>::kRows, kCachedQueries = 16;

// These two are compiled once, in score.cpp. `tile` may be null.
template <typename T>
void scoreRows(const Search<T>& search, int64_t begin, int64_t end, Tile<T>* tile, Keeper& keeper);

template <typename T>
float scorePair(const Search<T>& search, int64_t query, int64_t row);

template <typename T>
class Scan {
 public:
  // About `wanted` pairs of each query will qualify.
  Scan(wd::Workspace& work, const Search<T>& search, int64_t wanted)
      : work_(work), cores_(work.call().device().processor_count) {
    // Packing the rows for a product costs about as much as scoring them against this many queries.
    constexpr int64_t kLeastQueries = sizeof(T) == 4 ? 10 : 3, kLeastTaskTerms = 1 << 18;
    const bool usesTiles = !kIsInteger<T> && search.dimension > 0 && search.queryCount >= kLeastQueries &&
                           search.rowCount > 4 * wanted + 8;
    taskQueries_ = usesTiles ? kTileQueries : kCachedQueries;
    const int64_t shares =
        search.rowCount * search.dimension * std::min(search.queryCount, taskQueries_) / kLeastTaskTerms;
    const int64_t groups = wd::divideUp(search.queryCount, taskQueries_);
    ranges = std::clamp<int64_t>(shares, 1, std::min<int64_t>(wd::divideUp(4 * cores_, groups), 256));
    cores_ = std::min(cores_, groups * ranges);
    if (usesTiles) tiles_ = work.take<Tile<T>>(cores_);
  }

  // Each task's pairs go to keeperFor(its first query, its count of queries, its range). No two ranges share
  // a word of PairBits.
  template <typename KeeperFor>
  void run(const Search<T>& search, int64_t firstRow, int64_t endRow, KeeperFor keeperFor) const {
    const int64_t tasks = wd::divideUp(search.queryCount, taskQueries_) * ranges;
    const int64_t rangeRows =
        wd::divideUp(endRow - firstRow, ranges * PairBits::kWordBits) * PairBits::kWordBits;
    std::atomic<int64_t> next = 0;
    work_.parallelFor(std::min(cores_, tasks), 1, [&](int64_t core, int64_t) {
      for (int64_t task; (task = next++) < tasks;) {
        const int64_t first = task / ranges * taskQueries_, range = task % ranges,
                      begin = firstRow + range * rangeRows;
        const Search<T> part = search.batch(first, taskQueries_);
        auto keeper = keeperFor(first, part.queryCount, range);
        scoreRows(part, begin, std::min(begin + rangeRows, endRow), tiles_ ? tiles_ + core : nullptr, keeper);
      }
    });
  }

  int64_t ranges;

 private:
  const wd::Workspace& work_;
  int64_t cores_, taskQueries_;
  Tile<T>* tiles_ = nullptr;
};
