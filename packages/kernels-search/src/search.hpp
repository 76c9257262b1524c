// What both backends know about one search. A row's cost is its distance, or its negated similarity, so the
// least is always the best.
#pragma once

#include <kernels/knn.hpp>
#include <warpdock/order.hpp>
#include <warpdock/select.hpp>
#include <warpdock/workspace.hpp>

#include "range.hpp"

// Keys order as costs do, with NaN after them all, and then what the mask leaves out.
constexpr uint32_t kMaskedKey = UINT32_MAX, kNanKey = kMaskedKey - 1;

// Adding 0 makes -0 tie with 0.
WD_FUNCTION uint32_t keyOf(float cost) { return cost != cost ? kNanKey : wd::keyOf(cost + 0.0f); }

// A key above the index of a row or chunk, which breaks ties.
using Match = uint64_t;
constexpr Match kNoMatch = wd::kNoItem<Match>;

WD_FUNCTION Match matchOf(uint32_t key, int64_t index) {
  return key == kMaskedKey ? kNoMatch : Match{key} << 32 | index;
}
WD_FUNCTION int64_t indexOf(Match match) { return static_cast<uint32_t>(match); }

// A zero vector is at 0 to everything. It takes doubles, so that a vector is at exactly 1 to itself.
WD_FUNCTION float cosineOf(double dot, double squares, double otherSquares) {
  const double product = squares * otherSquares;
  const float cosine = product == 0 ? dot * 0 : dot / std::sqrt(product);
  // Rounding in the sums can take it just past 1. NaN passes through.
  return cosine > 1 ? 1 : cosine < -1 ? -1 : cosine;
}

// What a pair's score is made from: the dot product or the distance, and for a cosine the squared lengths.
template <typename Real>
struct Sums {
  WD_FUNCTION Sums operator+(Sums other) const {
    return {sum + other.sum, vectorSquares + other.vectorSquares, querySquares + other.querySquares};
  }

  WD_FUNCTION float cost(KnnMetric metric) const {
    if (metric == KnnMetric::cosine) return -cosineOf(sum, vectorSquares, querySquares);
    return metric == KnnMetric::l2 ? sum : -sum;
  }

  Real sum = 0, vectorSquares = 0, querySquares = 0;
};

// Whether float32 may have overflowed or vanished on the way to a score that it can hold. A distance only
// grows as it is summed, so it never does.
template <typename T>
WD_FUNCTION bool needsFloat64(KnnMetric metric, Sums<float> sums) {
  if (kSquaresAreModerate<T> || metric == KnnMetric::l2) return false;
  if (metric == KnnMetric::dot) return !std::isfinite(sums.sum);
  return !isModerate(sums.vectorSquares) || !isModerate(sums.querySquares);
}

// The dot product and the squares in float64, of the elements first, first + step, and so on.
template <typename T>
WD_FUNCTION Sums<double> float64Sums(const T* vector, const T* query, int64_t dimension, int first,
                                     int step) {
  Sums<double> sums;
  for (int64_t i = first; i < dimension; i += step) {
    const double a = wd::widen(vector[i]), b = wd::widen(query[i]);
    sums = sums + Sums<double>{a * b, a * a, b * b};
  }
  return sums;
}

template <typename T>
struct Search {
  explicit Search(const KnnKernel<T>& kernel)
      : vectors(kernel.vectors.data),
        queries(kernel.queries.data),
        mask(kernel.mask ? kernel.mask->data : nullptr),
        indices(kernel.indices.data),
        scores(kernel.scores.data),
        rowCount(kernel.vectors.extent(0)),
        queryCount(kernel.indices.size / kernel.k),
        dimension(kernel.vectors.extent(1)),
        maskStride(kernel.mask && kernel.mask->ndim > 1 ? rowCount : 0),
        k(kernel.k),
        metric(kernel.metric) {}

  // The same search, for at most `count` of the queries.
  Search batch(int64_t first, int64_t count) const {
    Search part = *this;
    part.queries += first * dimension;
    if (mask) part.mask += first * maskStride;
    part.indices += first * k;
    part.scores += first * k;
    part.queryCount = std::min(count, queryCount - first);
    return part;
  }

  WD_FUNCTION int64_t rowBytes() const { return dimension * sizeof(T); }
  WD_FUNCTION const T* vector(int64_t row) const { return vectors + row * dimension; }
  WD_FUNCTION const T* query(int64_t index) const { return queries + index * dimension; }
  WD_FUNCTION bool isSettled(int64_t query) const { return doubts && !doubts[query]; }
  WD_FUNCTION bool admits(int64_t query, int64_t row) const {
    return !mask || wd::widen(mask[query * maskStride + row]);
  }

  WD_FUNCTION void put(int64_t query, int rank, Match match) const {
    const float cost = match == kNoMatch ? INFINITY : wd::valueOf<float>(match >> 32);
    indices[query * k + rank] = match == kNoMatch ? -1 : indexOf(match);
    scores[query * k + rank] = metric == KnnMetric::l2 ? cost : 0 - cost;
  }

  const T *vectors, *queries;
  const wd::bool8* mask;
  int64_t* indices;
  float* scores;
  int64_t rowCount, queryCount, dimension, maskStride;
  int k;
  KnnMetric metric;
  // When a search is repeated, the queries that need it.
  const bool* doubts = nullptr;
  // For a cosine on a card, the queries that are too long or too short for float32.
  const bool* extremeQueries = nullptr;
};
