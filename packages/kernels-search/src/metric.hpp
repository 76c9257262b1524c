// From the sums over a pair's elements to its cost.
#pragma once

#include "range.hpp"

// In the order of the declarations' values.
enum class Metric { dot, cosine, l2, hamming };

// Turns a cost into its score, and a score into its cost.
WD_FUNCTION float flipped(Metric metric, float value) {
  return metric == Metric::l2 || metric == Metric::hamming ? value : 0 - value;
}

// The sums of int8 and of bits are exact.
template <typename T>
constexpr bool kIsInteger = sizeof(T) == 1;

template <typename T>
using Sum = std::conditional_t<kIsInteger<T>, int32_t, float>;

// Whether a sum of finite elements can overflow or vanish.
template <typename T>
constexpr bool kHasExtremes = !kIsInteger<T> && !kSquaresAreModerate<T>;

// A zero vector is at 0 to everything. It takes doubles, so that a vector is at exactly 1 to itself.
WD_FUNCTION float cosineOf(double dot, double squares, double otherSquares) {
  const double product = squares * otherSquares;
  const float cosine = product == 0 ? dot * 0 : dot / std::sqrt(product);
  // Rounding in the sums can take it just past 1. NaN passes through.
  return cosine > 1 ? 1 : cosine < -1 ? -1 : cosine;
}

// What a pair's score is made from: the dot product or the distance, and for a cosine the squared lengths.
template <typename Number>
struct Sums {
  WD_FUNCTION Sums operator+(Sums other) const {
    return {sum + other.sum, vectorSquares + other.vectorSquares, querySquares + other.querySquares};
  }

  WD_FUNCTION float cost(Metric metric) const {
    return flipped(metric, metric == Metric::cosine ? cosineOf(sum, vectorSquares, querySquares)
                                                    : static_cast<float>(sum));
  }

  Number sum = 0, vectorSquares = 0, querySquares = 0;
};

// Whether float32 may have overflowed or vanished on the way to a score that it can hold. A distance only
// grows as it is summed, so it never does.
template <typename T>
WD_FUNCTION bool needsFloat64(Metric metric, Sums<float> sums) {
  if (!kHasExtremes<T> || metric == Metric::l2) return false;
  if (metric == Metric::dot) return !std::isfinite(sums.sum);
  return !isModerate(sums.vectorSquares) || !isModerate(sums.querySquares);
}

// The dot product and the squares in float64, of the elements first, first + step, and so on.
template <typename T>
WD_FUNCTION Sums<double> float64Sums(const T* vector, const T* query, int64_t dimension, int first,
                                     int step) {
  Sums<double> sums;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int64_t i = first; i < dimension; i += step) {
    const double a = wd::widen(vector[i]), b = wd::widen(query[i]);
    sums = sums + Sums<double>{a * b, a * a, b * b};
  }
  return sums;
}

// A bound on the rounding error of a float32 sum of so many terms, as a share of the sum of their magnitudes.
// It holds in any order, and when each addition rounds towards zero.
WD_FUNCTION float roundingShare(int64_t terms) { return (terms + 16) * 0x1p-23f; }

WD_FUNCTION int countBits(uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}
