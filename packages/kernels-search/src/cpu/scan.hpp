// The pass over a range of rows. With enough queries, a matrix product first rules out the pairs that can't
// reach their query's bar. Every other pair is scored by itself, so the product never shows in a result.
#pragma once

#include <atomic>
#include <warpdock/tile_product.hpp>

#include "exact.hpp"

template <typename T>
class Scan {
  // int8 and bits are quick enough pair by pair.
  using Tile = wd::TileProduct<std::conditional_t<kIsInteger<T>, float, T>>;

 public:
  // The queries whose rooms `run` may be asked to fill at once. Its ranges of rows begin at multiples of
  // kRowStep.
  static constexpr int64_t kMostQueries = Tile::kRows, kRowStep = PairBits::kWordBits;

  // About `wanted` pairs of each query will qualify.
  Scan(wd::Workspace& work, const Search<T>& search, int64_t wanted)
      : work_(work), cores_(work.call().device().processor_count) {
    // Packing the rows for a product costs about as much as scoring them against this many queries.
    constexpr int64_t kLeastQueries = sizeof(T) == 4 ? 12 : 4;
    const bool usesTiles = !kIsInteger<T> && search.dimension > 0 && search.queryCount >= kLeastQueries &&
                           search.rowCount > 2 * wd::Least<Match>::roomFor(wanted);
    taskQueries_ = usesTiles ? kMostQueries : kQueriesInCache;
    const int64_t shares =
        search.rowCount * search.dimension * std::min(search.queryCount, taskQueries_) / kLeastTaskTerms;
    const int64_t groups = wd::divideUp(search.queryCount, taskQueries_);
    ranges = std::clamp<int64_t>(shares, 1, std::min<int64_t>(wd::divideUp(4 * cores_, groups), 256));
    cores_ = std::min(cores_, groups * ranges);
    if (usesTiles) tiles_ = work.take<Tile>(cores_);
  }

  // For each group of queries and each range, calls keeperFor(first query, count, range). What that returns
  // has bar(query), the greatest cost that it still wants, take(query, row, cost) and finish().
  template <typename KeeperFor>
  void run(const Search<T>& search, int64_t firstRow, int64_t endRow, KeeperFor keeperFor) const {
    const int64_t tasks = wd::divideUp(search.queryCount, taskQueries_) * ranges;
    const int64_t rangeRows = wd::divideUp(endRow - firstRow, ranges * kRowStep) * kRowStep;
    std::atomic<int64_t> next = 0;
    work_.parallelFor(std::min(cores_, tasks), 1, [&](int64_t core, int64_t) {
      for (int64_t task; (task = next++) < tasks;) {
        const int64_t first = task / ranges * taskQueries_, range = task % ranges;
        const int64_t begin = firstRow + range * rangeRows, end = std::min(begin + rangeRows, endRow);
        const Search<T> part = search.batch(first, taskQueries_);
        auto keeper = keeperFor(first, part.queryCount, range);
        if constexpr (!kIsInteger<T>) {
          if (tiles_) scoreLikelyPairs(part, begin, end, tiles_[core], keeper);
        }
        if (!tiles_) scoreAllPairs(part, begin, end, keeper);
        keeper.finish();
      }
    });
  }

  int64_t ranges;

 private:
  static constexpr int64_t kQueriesInCache = 16, kLeastTaskTerms = 1 << 18;

  template <typename Keeper>
  static void scoreAllPairs(const Search<T>& search, int64_t begin, int64_t end, Keeper& keeper) {
    wd::vectorised([&] {
      Sum<T> querySquares[kQueriesInCache];
      for (int query = 0; query < search.queryCount; ++query)
        querySquares[query] = squaresFor(search, search.query(query));
      for (int64_t row = begin; row < end; ++row) {
        const Sum<T> squares = squaresFor(search, search.vector(row));
        for (int query = 0; query < search.queryCount; ++query) {
          if (!search.admits(query, row)) continue;
          keeper.take(
              query, row,
              exactCost(search, search.vector(row), squares, search.query(query), querySquares[query]));
        }
      }
    });
  }

  template <int kCount>
  struct Lengths {
    void measure(const Search<T>& search, const T* vector, int64_t count) {
      for (int i = 0; i < count; ++i, vector += search.dimension) {
        const bool isCosine = search.metric == Metric::cosine;
        squares[i] = isCosine ? squaresFor(search, vector) : dotOf(vector, vector, search.dimension);
        const bool isSafe = isModerate(squares[i]) || (squares[i] == 0 && isZero(vector, search.dimension));
        const float length = std::sqrt(squares[i]);
        terms[i] = !isSafe ? NAN : isCosine ? 1 / length : search.metric == Metric::dot ? length : squares[i];
      }
    }

    float squares[kCount];
    // What the metric's bound needs. It is NaN where float32 can't be trusted, so that no pair is ruled out.
    float terms[kCount];
  };

  // The least that the exact costs of one query can be, given their dot products.
  static void findBounds(const Search<T>& search, float* __restrict bounds, const float* dots,
                         const float* terms, float own, int rows) {
    const float error = 2 * roundingShare(search.dimension);
    if (search.metric == Metric::dot) {
      for (int i = 0; i < rows; ++i) bounds[i] = -dots[i] - error * own * terms[i];
    } else if (search.metric == Metric::cosine) {
      for (int i = 0; i < rows; ++i) bounds[i] = -dots[i] * terms[i] * own - error;
    } else {
      for (int i = 0; i < rows; ++i) bounds[i] = (1 - error) * (terms[i] + own) - 2 * dots[i];
    }
  }

  template <typename Keeper>
  static void scoreLikelyPairs(const Search<T>& search, int64_t begin, int64_t end, Tile& tile,
                               Keeper& keeper) {
    constexpr int kRun = 32;
    Lengths<Tile::kRows> queries;
    Lengths<Tile::kColumns> vectors;
    float bounds[Tile::kColumns] = {};
    wd::vectorised([&] { queries.measure(search, search.queries, search.queryCount); });
    for (int64_t first = begin; first < end; first += Tile::kColumns) {
      const int rows = std::min(Tile::kColumns, end - first);
      wd::Factor<T> factor = search.vectorFactor().from(first, 0, search.dimension);
      factor.side = rows;
      wd::vectorised([&] { vectors.measure(search, factor.data, rows); });
      tile.multiply(search.queryFactor(), factor);
      wd::vectorised([&] {
        for (int query = 0; query < search.queryCount; ++query) {
          findBounds(search, bounds, tile.sumsOf(query), vectors.terms, queries.terms[query], rows);
          float bar = keeper.bar(query);
          for (int run = 0; run < rows; run += kRun) {
            int ruledOut = 0;
#pragma GCC unroll 1
            for (int i = 0; i < kRun; ++i) ruledOut += bounds[run + i] > bar;
            for (int i = run; ruledOut < kRun && i < std::min(run + kRun, rows); ++i) {
              if (bounds[i] > bar || !search.admits(query, first + i)) continue;
              keeper.take(query, first + i,
                          exactCost(search, search.vector(first + i), vectors.squares[i], search.query(query),
                                    queries.squares[query]));
              bar = keeper.bar(query);
            }
          }
        }
      });
    }
  }

  const wd::Workspace& work_;
  int64_t cores_, taskQueries_;
  Tile* tiles_ = nullptr;
};
