// The cost of one pair, as it is reported.
#pragma once

#include <cstring>

#include "../search.hpp"

// Separate sums, which the compiler keeps in vector registers. Their order is the same on every processor.
constexpr int kLanes = 32;
// The processor's own prefetching stops at each page.
constexpr int kPrefetchBytes = 4096;

template <typename T, typename Term>
Sum<T> sumOf(const T* vector, const T* query, int64_t dimension, Term term) {
  if constexpr (kIsInteger<T>) {
    int32_t sum = 0;
    for (int64_t i = 0; i < dimension; ++i) sum += term(int16_t{vector[i]}, int16_t{query[i]});
    return sum;
  } else {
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
    if (dimension < kLanes) return rest;
    float parts[8];
    for (int i = 0; i < 8; ++i) parts[i] = (sums[i] + sums[i + 8]) + (sums[i + 16] + sums[i + 24]);
    return ((parts[0] + parts[4]) + (parts[2] + parts[6])) + ((parts[1] + parts[5]) + (parts[3] + parts[7])) +
           rest;
  }
}

template <typename T>
Sum<T> dotOf(const T* vector, const T* query, int64_t dimension) {
  return sumOf(vector, query, dimension, [](auto a, auto b) { return a * b; });
}

template <typename T>
Sum<T> distanceOf(const T* vector, const T* query, int64_t dimension) {
  return sumOf(vector, query, dimension, [](auto a, auto b) {
    const decltype(a) difference = a - b;
    return difference * difference;
  });
}

inline int32_t differingBits(const uint8_t* vector, const uint8_t* query, int64_t bytes) {
  int32_t count = 0;
  int64_t at = 0;
  for (uint64_t a, b; at + 8 <= bytes; at += 8) {
    std::memcpy(&a, vector + at, 8);
    std::memcpy(&b, query + at, 8);
    count += __builtin_popcountll(a ^ b);
  }
  for (; at < bytes; ++at) count += countBits(vector[at] ^ query[at]);
  return count;
}

template <typename T>
bool isZero(const T* vector, int64_t dimension) {
  return sumOf(vector, vector, dimension, [](auto a, auto) { return std::abs(a); }) == 0;
}

// What `exactCost` needs to know of a vector. Only a cosine needs anything. A zero vector gets 1, which gives
// the same cosine and spares it the slow path in float64.
template <typename T>
Sum<T> squaresFor(const Search<T>& search, const T* vector) {
  if (search.metric != Metric::cosine) return 0;
  const Sum<T> squares = dotOf(vector, vector, search.dimension);
  return squares == 0 && isZero(vector, search.dimension) ? 1 : squares;
}

template <typename T>
float exactCost(const Search<T>& search, const T* vector, Sum<T> squares, const T* query,
                Sum<T> querySquares) {
  const int64_t dimension = search.dimension;
  if constexpr (std::is_same_v<T, uint8_t>) {
    return differingBits(vector, query, dimension);
  } else {
    const Sum<T> sum =
        search.metric == Metric::l2 ? distanceOf(vector, query, dimension) : dotOf(vector, query, dimension);
    const Sums<Sum<T>> sums{sum, squares, querySquares};
    if constexpr (kHasExtremes<T>) {
      if (needsFloat64<T>(search.metric, sums))
        return float64Sums(vector, query, dimension, 0, 1).cost(search.metric);
    }
    return sums.cost(search.metric);
  }
}
