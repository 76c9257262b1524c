// The factor that gives a row the length 1. On a card it avoids float64 where it can, since most are slow at
// it.
#pragma once

#include <warpdock/sum.hpp>

#include "range.hpp"

struct RowScale {
  static WD_FUNCTION RowScale from(double squares) {
#ifdef __CUDA_ARCH__
    const double exact = squares == 0 ? 0 : rsqrt(squares);
    // Rounding towards zero keeps `low` from being negative, which would turn -0 into 0.
    const float high = __double2float_rz(exact);
    return {exact, high, static_cast<float>(exact - high)};
#else
    return {squares == 0 ? 0 : 1 / std::sqrt(squares), 0, 0};
#endif
  }

  WD_FUNCTION float times(float value) const {
#ifdef __CUDA_ARCH__
    if (isModerate(high)) return fmaf(value, high, value * low);
#endif
    return value * exact;
  }

  double exact;
  // On a card, the same as a sum of two floats.
  float high, low;
};

// Squares are summed as doubles, in which no float32 overflows or vanishes.
template <typename T>
WD_FUNCTION double squareOf(T element) {
  const double value = wd::widen(element);
  return value * value;
}

template <typename T>
struct ScaleOfRow : wd::Sum<float> {
  WD_FUNCTION void add(double& squares, float value, int64_t) const { squares += squareOf(value); }

  template <int N>
  WD_FUNCTION void addGroup(double& squares, const float (&values)[N]) const {
    float sum = 0;
    for (const float value : values) sum = fmaf(value, value, sum);
    // A 16-bit result is too coarse to show the rounding of a few squares in float32.
    if (sizeof(T) == 2 && (kSquaresAreModerate<T> || isModerate(sum))) {
      squares += sum;
    } else {
      for (const float value : values) squares += squareOf(value);
    }
  }

  WD_FUNCTION RowScale finish(double squares, int64_t) const { return RowScale::from(squares); }
};
