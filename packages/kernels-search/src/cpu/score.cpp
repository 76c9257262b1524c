// One task's pairs. With a tile, a matrix product first rules out those that can't reach their query's bar.
// Every other pair is scored by itself, so the product never shows in a result.
#include "exact.hpp"
#include "scan.hpp"

namespace {

// These two are out of line, since a copy of their loops in each caller would take long to compile.
template <typename T>
__attribute__((noinline)) Sum<T> squaresOf(const Search<T>& search, const T* vector) {
  Sum<T> squares;
  wd::vectorised([&] { squares = dotOf(vector, vector, search.dimension); });
  return squares;
}

template <typename T>
__attribute__((noinline)) float costOfOne(const Search<T>& search, const T* vector, Sum<T> squares,
                                          const T* query, Sum<T> querySquares) {
  float cost;
  wd::vectorised([&] { cost = exactCost(search, vector, squares, query, querySquares); });
  return cost;
}

template <typename T>
__attribute__((noinline)) bool isZero(const T* vector, int64_t dimension) {
  return std::all_of(vector, vector + dimension, [](T element) { return wd::widen(element) == 0; });
}

// What `exactCost` needs to know of a vector. Only a cosine needs anything. A zero vector gets 1, which gives
// the same cosine and spares it the slow path in float64.
template <typename T>
Sum<T> squaresFor(const Search<T>& search, const T* vector) {
  if (search.metric != Metric::cosine) return 0;
  const Sum<T> squares = squaresOf(search, vector);
  return squares == 0 && isZero(vector, search.dimension) ? 1 : squares;
}

template <typename T>
void scoreAllPairs(const Search<T>& search, int64_t begin, int64_t end, Keeper& keeper) {
  Sum<T> querySquares[kCachedQueries];
  float bars[kCachedQueries];
  for (int query = 0; query < search.queryCount; ++query) {
    querySquares[query] = squaresFor(search, search.query(query));
    bars[query] = keeper.bar(query);
  }
  wd::vectorised([&] {
    for (int64_t row = begin; row < end; ++row) {
      const Sum<T> squares = squaresFor(search, search.vector(row));
      for (int query = 0; query < search.queryCount; ++query) {
        if (!search.admits(query, row)) continue;
        const float cost =
            exactCost(search, search.vector(row), squares, search.query(query), querySquares[query]);
        if (cost > bars[query]) continue;
        keeper.take(query, row, cost);
        bars[query] = keeper.bar(query);
      }
    }
  });
}

template <int kMost>
struct Lengths {
  template <typename T>
  Lengths(const Search<T>& search, const T* vector, int count) {
    const bool isCosine = search.metric == Metric::cosine;
    for (int i = 0; i < count; ++i, vector += search.dimension) {
      squares[i] = isCosine ? squaresFor(search, vector) : squaresOf(search, vector);
      const bool isSafe = isModerate(squares[i]) || (squares[i] == 0 && isZero(vector, search.dimension));
      const float length = std::sqrt(squares[i]);
      terms[i] = !isSafe ? NAN : isCosine ? 1 / length : search.metric == Metric::dot ? length : squares[i];
    }
  }

  float squares[kMost];
  // What the metric's bound needs. It is NaN where float32 can't be trusted, so that no pair is ruled out.
  float terms[kMost];
};

// The least that the exact costs of one query can be, given their dot products.
void findBounds(Metric metric, float error, float* __restrict bounds, const float* dots, const float* terms,
                float own, int rows) {
  if (metric == Metric::dot) {
    for (int i = 0; i < rows; ++i) bounds[i] = -dots[i] - error * own * terms[i];
  } else if (metric == Metric::cosine) {
    for (int i = 0; i < rows; ++i) bounds[i] = -dots[i] * terms[i] * own - error;
  } else {
    for (int i = 0; i < rows; ++i) bounds[i] = (1 - error) * (terms[i] + own) - 2 * dots[i];
  }
}

template <typename T>
void scoreLikelyPairs(const Search<T>& search, int64_t begin, int64_t end, Tile<T>& tile, Keeper& keeper) {
  constexpr int kRun = 32, kRows = Tile<T>::kColumns;
  const Lengths<kTileQueries> queries(search, search.queries, search.queryCount);
  const float error = 2 * roundingShare(search.dimension);
  float bounds[kRows] = {};
  for (int64_t first = begin; first < end; first += kRows) {
    const int rows = std::min<int64_t>(kRows, end - first);
    wd::Factor<T> factor = search.vectorFactor().from(first, 0, search.dimension);
    factor.side = rows;
    const Lengths<kRows> vectors(search, factor.data, rows);
    tile.multiply(search.queryFactor(), factor);
    wd::vectorised([&] {
      for (int query = 0; query < search.queryCount; ++query) {
        findBounds(search.metric, error, bounds, tile.sumsOf(query), vectors.terms, queries.terms[query],
                   rows);
        float bar = keeper.bar(query);
        for (int run = 0; run < rows; run += kRun) {
          int ruledOut = 0;
          // Unrolled, it would not be vectorised.
#pragma GCC unroll 1
          for (int i = 0; i < kRun; ++i) ruledOut += bounds[run + i] > bar;
          for (int i = run; ruledOut < kRun && i < std::min(run + kRun, rows); ++i) {
            if (bounds[i] > bar || !search.admits(query, first + i)) continue;
            keeper.take(query, first + i,
                        costOfOne(search, search.vector(first + i), vectors.squares[i], search.query(query),
                                  queries.squares[query]));
            bar = keeper.bar(query);
          }
        }
      }
    });
  }
}

}  // namespace

template <typename T>
void scoreRows(const Search<T>& search, int64_t begin, int64_t end, [[maybe_unused]] Tile<T>* tile,
               Keeper& keeper) {
  if constexpr (!kIsInteger<T>) {
    if (tile) return scoreLikelyPairs(search, begin, end, *tile, keeper);
  }
  scoreAllPairs(search, begin, end, keeper);
}

template <typename T>
float scorePair(const Search<T>& search, int64_t query, int64_t row) {
  const T *const vector = search.vector(row), *const other = search.query(query);
  return costOfOne(search, vector, squaresFor(search, vector), other, squaresFor(search, other));
}

#define INSTANTIATE(T)                                                            \
  template void scoreRows(const Search<T>&, int64_t, int64_t, Tile<T>*, Keeper&); \
  template float scorePair(const Search<T>&, int64_t, int64_t)
INSTANTIATE(float);
INSTANTIATE(wd::float16);
INSTANTIATE(wd::bfloat16);
INSTANTIATE(int8_t);
INSTANTIATE(uint8_t);
