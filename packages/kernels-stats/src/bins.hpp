#pragma once

#include <algorithm>
#include <limits>
#include <warpdock/types.hpp>

// Which bin a value belongs to. Arithmetic gives a guess, and only one near an edge is checked against it.
template <typename T>
class Bins {
  static constexpr bool kIsNarrowFloat = std::is_same_v<wd::Wide<T>, float>;
  using Real = std::conditional_t<kIsNarrowFloat || sizeof(T) <= 2, float, double>;

 public:
  Bins(int64_t bins, double min, double max)
      : count(static_cast<int>(bins)),
        low_(min == max ? min - 0.5 : min),
        high_(min == max ? max + 0.5 : max),
        step_((high_ - low_) / count) {
    origin_ = static_cast<Real>(low_);
    scale_ = static_cast<Real>(1 / step_);
    // In bins: how far the rounding of an edge, and of the guess, can move either.
    const double epsilon = std::is_same_v<T, wd::bfloat16>  ? 0x1p-7
                           : std::is_same_v<T, wd::float16> ? 0x1p-10
                                                            : std::numeric_limits<Real>::epsilon();
    const double least = std::is_same_v<T, wd::float16> ? 0x1p-24 : std::numeric_limits<Real>::min();
    const double magnitude = std::max(std::abs(low_), std::abs(high_));
    const bool mayOverflow =
        !(magnitude < std::numeric_limits<Real>::max() / 4) || !std::isfinite(edge(0) - edge(count));
    doubt_ = static_cast<Real>(mayOverflow ? INFINITY
                                           : (2 * epsilon * magnitude + least) / step_ +
                                                 4.0 * std::numeric_limits<Real>::epsilon() * count);
  }

  // -1 for none.
  WD_FUNCTION int of(wd::Wide<T> value) const {
    const Real position = (static_cast<Real>(value) - origin_) * scale_;
    const Real whole = std::floor(position), fraction = position - whole;
    if (fraction > doubt_ && fraction < 1 - doubt_)
      return whole >= 0 && whole < count ? static_cast<int>(whole) : -1;
    return exactly(static_cast<double>(value),
                   whole > 0 ? (whole < count ? static_cast<int>(whole) : count - 1) : 0);
  }

  const int count;

 private:
  // As NumPy's linspace gives it, with no fused multiply-add.
  WD_FUNCTION double edge(int index) const {
#ifdef __CUDA_ARCH__
    const double exact = index == count ? high_ : __dadd_rn(__dmul_rn(index, step_), low_);
#else
    const double exact = index == count ? high_ : index * step_ + low_;
#endif
    if constexpr (kIsNarrowFloat) {
      return wd::widen(wd::narrow<T>(exact));
    } else {
      return exact;
    }
  }

  // Out of line, so that the common case stays small.
#if WD_CUDA
  __host__ __device__ __noinline__
#endif
      int
      exactly(double value, int guess) const {
    if (!(value >= edge(0) && value <= edge(count))) return -1;
    int first = 0, last = count - 1;
    if (guess > 0 && edge(guess - 1) <= value) first = guess - 1;
    if (guess + 2 < count && edge(guess + 2) > value) last = guess + 1;
    while (first < last) {
      const int middle = first + (last - first + 1) / 2;
      if (edge(middle) <= value) {
        first = middle;
      } else {
        last = middle - 1;
      }
    }
    return first;
  }

  const double low_, high_, step_;
  Real origin_, scale_, doubt_;
};
