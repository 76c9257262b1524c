// Each task keeps the best k of a range of rows for a few queries. Those lists are then merged.
#pragma once

#include <optional>
#include <warpdock/cpu/vectorised.hpp>

#include "../search.hpp"

// Separate sums, which the compiler keeps in vector registers. Their order is the same on every processor.
constexpr int kLanes = 32;
constexpr int kTaskQueries = 16;
constexpr int64_t kLeastTaskElements = 1 << 18, kMostKept = (32 << 20) / sizeof(Match);
// The processor's own prefetching stops at each page.
constexpr int kPrefetchBytes = 4096;

template <typename T, typename Term>
float sumOf(const T* vector, const T* query, int64_t dimension, Term term) {
  float sums[kLanes] = {};
  int64_t first = 0;
  for (; first + kLanes <= dimension; first += kLanes) {
    for (size_t line = 0; line < kLanes * sizeof(T); line += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(vector + first) + kPrefetchBytes + line);
#pragma GCC unroll 4
    for (int group = 0; group < kLanes; group += 8) {
      for (int i = group; i < group + 8; ++i)
        sums[i] += term(wd::widen(vector[first + i]), wd::widen(query[first + i]));
    }
  }
  float rest = 0;
  for (; first < dimension; ++first) rest += term(wd::widen(vector[first]), wd::widen(query[first]));
  float parts[8];
  for (int i = 0; i < 8; ++i) parts[i] = (sums[i] + sums[i + 8]) + (sums[i + 16] + sums[i + 24]);
  return ((parts[0] + parts[4]) + (parts[2] + parts[6])) + ((parts[1] + parts[5]) + (parts[3] + parts[7])) +
         rest;
}

template <typename T>
float dotOf(const T* vector, const T* query, int64_t dimension) {
  return sumOf(vector, query, dimension, [](float a, float b) { return a * b; });
}

template <typename T>
float distanceOf(const T* vector, const T* query, int64_t dimension) {
  return sumOf(vector, query, dimension, [](float a, float b) { return (a - b) * (a - b); });
}

// For a cosine. A zero vector gets 1, which gives the same cosine and spares it the slow path in float64.
template <typename T>
float squaresOf(const T* vector, int64_t dimension) {
  const float squares = dotOf(vector, vector, dimension);
  const auto magnitude = [](float a, float) { return std::fabs(a); };
  return squares == 0 && sumOf(vector, vector, dimension, magnitude) == 0 ? 1 : squares;
}

// Leaves each query's best at the start of its room.
template <typename T>
void searchRows(const Search<T>& search, int64_t begin, int64_t end, Match* rooms, int64_t roomStride) {
  const int64_t dimension = search.dimension;
  const bool isCosine = search.metric == KnnMetric::cosine;
  std::optional<wd::Least<Match>> best[kTaskQueries];
  float querySquares[kTaskQueries];
  for (int query = 0; query < search.queryCount; ++query) {
    best[query].emplace(rooms + query * roomStride, search.k);
    querySquares[query] = squaresOf(search.query(query), dimension);
  }
  wd::vectorised([&] {
    for (int64_t row = begin; row < end; ++row) {
      const T* const vector = search.vector(row);
      const float squares = isCosine ? squaresOf(vector, dimension) : 0;
      for (int query = 0; query < search.queryCount; ++query) {
        if (!search.admits(query, row)) continue;
        const T* const other = search.query(query);
        const float sum = search.metric == KnnMetric::l2 ? distanceOf(vector, other, dimension)
                                                         : dotOf(vector, other, dimension);
        const Sums<float> sums{sum, squares, querySquares[query]};
        const float cost = needsFloat64<T>(search.metric, sums)
                               ? float64Sums(vector, other, dimension, 0, 1).cost(search.metric)
                               : sums.cost(search.metric);
        best[query]->offer(matchOf(keyOf(cost), row));
      }
    }
  });
  for (int query = 0; query < search.queryCount; ++query) best[query]->sorted();
}

template <typename T>
void findNearest(wd::Workspace& work, const Search<T>& search) {
  if (search.queryCount == 0) return;
  const int64_t room = wd::Least<Match>::roomFor(search.k);
  const int64_t mostRanges = std::min<int64_t>(4 * work.call().device().processor_count, 256);
  const int64_t ranges =
      std::clamp<int64_t>(search.rowCount * search.dimension / kLeastTaskElements, 1, mostRanges);
  // A query has a room for each range, and one for merging them.
  const int64_t stride = (ranges + 1) * room, batch = std::min(search.queryCount, kMostKept / stride);
  Match* const rooms = work.take<Match>(batch * stride);
  for (int64_t first = 0; first < search.queryCount; first += batch) {
    const Search<T> part = search.batch(first, batch);
    work.parallelFor(wd::divideUp(part.queryCount, kTaskQueries) * ranges, 1, [&](int64_t task, int64_t) {
      const int64_t query = task / ranges * kTaskQueries, range = task % ranges;
      searchRows(part.batch(query, kTaskQueries), search.rowCount * range / ranges,
                 search.rowCount * (range + 1) / ranges, rooms + query * stride + range * room, stride);
    });
    work.parallelFor(part.queryCount, kTaskQueries, [&](int64_t begin, int64_t end) {
      for (int64_t query = begin; query < end; ++query) {
        Match* const own = rooms + query * stride;
        wd::Least<Match> least(own + ranges * room, part.k);
        for (int64_t range = 0; range < ranges; ++range)
          std::for_each_n(own + range * room, part.k, [&](Match match) { least.offer(match); });
        const Match* const best = least.sorted();
        for (int rank = 0; rank < part.k; ++rank) part.put(query, rank, best[rank]);
      }
    });
  }
}
