// The cost of one pair, as it is reported.
#pragma once

#include <cstring>

#include "../search.hpp"

// Four registers of separate sums. Their order is the same on every processor.
typedef float Lanes __attribute__((vector_size(32)));
constexpr int kRegisters = 4, kLanes = kRegisters * sizeof(Lanes) / sizeof(float);
// The processor's own prefetching stops at each page.
constexpr int kPrefetchBytes = 4096;

template <typename T>
void load(Lanes (&to)[kRegisters], const T* from) {
  if constexpr (sizeof(T) == 4) {
    typedef Lanes Unaligned __attribute__((aligned(4), may_alias));
#pragma GCC unroll 4
    for (int i = 0; i < kRegisters; ++i) to[i] = reinterpret_cast<const Unaligned*>(from)[i];
  } else {
    float values[kLanes];
    // Unrolled, it would not be vectorised.
#pragma GCC unroll 1
    for (int i = 0; i < kLanes; ++i) values[i] = wd::widen(from[i]);
    load(to, values);
  }
}

// add(sum, a, b) takes numbers or Lanes.
template <typename T, typename Add>
Sum<T> sumOf(const T* vector, const T* query, int64_t dimension, Add add) {
  Sum<T> rest = 0;
  if constexpr (kIsInteger<T>) {
    for (int64_t i = 0; i < dimension; ++i) add(rest, int16_t{vector[i]}, int16_t{query[i]});
    return rest;
  } else {
    Lanes sums[kRegisters] = {}, a[kRegisters], b[kRegisters];
    int64_t first = 0;
    for (; first + kLanes <= dimension; first += kLanes) {
      for (size_t line = 0; line < kLanes * sizeof(T); line += 64)
        __builtin_prefetch(reinterpret_cast<const char*>(vector + first) + kPrefetchBytes + line);
      load(a, vector + first);
      load(b, query + first);
      for (int i = 0; i < kRegisters; ++i) add(sums[i], a[i], b[i]);
    }
    for (; first < dimension; ++first) add(rest, wd::widen(vector[first]), wd::widen(query[first]));
    if (dimension < kLanes) return rest;
    const Lanes parts = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return ((parts[0] + parts[4]) + (parts[2] + parts[6])) + ((parts[1] + parts[5]) + (parts[3] + parts[7])) +
           rest;
  }
}

template <typename T>
Sum<T> dotOf(const T* vector, const T* query, int64_t dimension) {
  return sumOf(vector, query, dimension, [](auto& sum, const auto& a, const auto& b) { sum += a * b; });
}

template <typename T>
Sum<T> distanceOf(const T* vector, const T* query, int64_t dimension) {
  return sumOf(vector, query, dimension, [](auto& sum, const auto& a, const auto& b) {
    const std::decay_t<decltype(a)> difference = a - b;
    sum += difference * difference;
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

// Only a cosine needs the squared lengths.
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
