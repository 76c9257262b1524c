// The edges of a histogram's bins, exactly as NumPy has them.
#pragma once

#include <warpdock/unfused.hpp>

template <typename T>
class Edges {
 public:
  WD_FUNCTION Edges(int64_t bins, double min, double max)
      : count(static_cast<int>(bins)),
        low(min == max ? min - 0.5 : min),
        high(min == max ? max + 0.5 : max),
        step((high - low) / count),
        scale_(std::isfinite(high - low) ? 1 : 2),
        scaledLow_(low / scale_),
        scaledStep_((high / scale_ - scaledLow_) / count) {}

  // As NumPy's linspace gives it, with no fused multiply-add.
  WD_FUNCTION double operator[](int index) const {
    const double exact =
        index == count ? high : (wd::unfusedProduct(index, scaledStep_) + scaledLow_) * scale_;
    if constexpr (std::is_same_v<wd::Wide<T>, float>) {
      return wd::widen(wd::narrow<T>(exact));
    } else {
      return exact;
    }
  }

  // The bin of a value, or -1 for none. It is found sooner if `guess` is at most one off. It is out of line,
  // so that the common case stays small.
#if WD_CUDA
  __host__ __device__ __noinline__
#endif
      int
      search(double value, int guess) const {
    const Edges& edges = *this;
    // An edge beyond the dtype's range is rounded to infinity, but an infinite value is still outside.
    if (!(std::isfinite(value) && value >= edges[0] && value <= edges[count])) return -1;
    int first = 0, last = count - 1;
    if (guess > 0 && edges[guess - 1] <= value) first = guess - 1;
    if (guess + 2 < count && edges[guess + 2] > value) last = guess + 1;
    while (first < last) {
      const int middle = first + (last - first + 1) / 2;
      if (edges[middle] <= value) {
        first = middle;
      } else {
        last = middle - 1;
      }
    }
    return first;
  }

  const int count;
  const double low, high, step;

 private:
  // A range that was found in float64 data can be wider than the greatest double. It is then worked with in
  // halves.
  const double scale_, scaledLow_, scaledStep_;
};
