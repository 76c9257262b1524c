// What both backends know about one search.
#pragma once

#include <warpdock/arguments.hpp>
#include <warpdock/factor.hpp>
#include <warpdock/workspace.hpp>

#include "match.hpp"
#include "metric.hpp"

template <typename T>
struct Search {
  template <typename Kernel>
  static Search of(const Kernel& kernel, const wd::Input<T>& queries) {
    const int64_t rows = kernel.vectors.extent(0);
    return {kernel.vectors.data,
            queries.data,
            kernel.mask ? kernel.mask->data : nullptr,
            rows,
            queries.ndim > 1 ? queries.extent(0) : 1,
            kernel.vectors.extent(1),
            kernel.mask && kernel.mask->ndim > 1 ? rows : 0,
            static_cast<Metric>(kernel.metric)};
  }

  // The same search, for at most `count` of the queries.
  Search batch(int64_t first, int64_t count) const {
    Search part = *this;
    part.queries += first * dimension;
    if (mask) part.mask += first * maskStride;
    part.queryCount = std::min(count, queryCount - first);
    return part;
  }

  WD_FUNCTION int64_t rowBytes() const { return dimension * sizeof(T); }
  WD_FUNCTION const T* vector(int64_t row) const { return vectors + row * dimension; }
  WD_FUNCTION const T* query(int64_t index) const { return queries + index * dimension; }
  WD_FUNCTION wd::Factor<T> vectorFactor() const {
    return {vectors, rowCount, dimension, dimension, wd::Along::depth};
  }
  WD_FUNCTION wd::Factor<T> queryFactor() const {
    return {queries, queryCount, dimension, dimension, wd::Along::depth};
  }
  WD_FUNCTION bool isAligned() const {
    return vectorFactor().isAlignedTo(16) && queryFactor().isAlignedTo(16);
  }
  WD_FUNCTION bool admits(int64_t query, int64_t row) const {
    return !mask || wd::widen(mask[query * maskStride + row]);
  }

  const T *vectors, *queries;
  const wd::bool8* mask;
  int64_t rowCount, queryCount, dimension, maskStride;
  Metric metric;
};

// The outputs of `knn`.
struct Nearest {
  Nearest from(int64_t query) const { return {indices + query * k, scores + query * k, k, metric}; }

  WD_FUNCTION void put(int64_t query, int rank, Match match) const {
    indices[query * k + rank] = match == kNoMatch ? -1 : indexOf(match);
    scores[query * k + rank] = flipped(metric, match == kNoMatch ? INFINITY : costOf(match));
  }

  int64_t* indices;
  float* scores;
  int k;
  Metric metric;
};

// The outputs of `within`.
struct Found {
  WD_FUNCTION int64_t given() const { return std::min(*count, limit); }

  int64_t *queries, *rows;
  float* scores;
  int64_t* count;
  int64_t limit;
};

// One bit for each pair of a query and a row from `firstRow` to `endRow`. Each query has whole words.
struct PairBits {
  static constexpr int kWordBits = 32;

  WD_FUNCTION int64_t pitch() const { return wd::divideUp(endRow - firstRow, kWordBits); }

  uint32_t* words;
  int64_t firstRow, endRow;
};

// The size of the batches into which `count` divides most evenly, if none may be above `most`.
inline int64_t evenBatch(int64_t count, int64_t most) {
  // Whole tiles of queries waste no work.
  constexpr int64_t kTile = 128;
  if (count <= most) return count;
  const int64_t step = most < kTile ? 1 : kTile;
  return wd::divideUp(wd::divideUp(count, wd::divideUp(count, most / step * step)), step) * step;
}
