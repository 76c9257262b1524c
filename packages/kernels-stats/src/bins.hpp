#pragma once

#include <algorithm>
#include <limits>
#include <warpdock/bits.hpp>

// Which bin a value belongs to. Arithmetic gives a guess, and only one near an edge is checked against it.
template <typename T>
class Bins {
  static constexpr bool kIsNarrowFloat = std::is_same_v<wd::Wide<T>, float>;
  using Real = std::conditional_t<kIsNarrowFloat || sizeof(T) <= 2, float, double>;
  using Bits = wd::BitsOf<Real>;
  static constexpr Real kShift = sizeof(Real) == 4 ? 0x1.8p23 : 0x1.8p52;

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
    const double doubt =
        (2 * epsilon * magnitude + least) / step_ + 4.0 * std::numeric_limits<Real>::epsilon() * count;
    sure_ = mayOverflow ? 0 : static_cast<Real>(0.5 - doubt);
  }

  // -1 for none.
  WD_FUNCTION int of(wd::Wide<T> value) const {
    const Real fromCentre = (static_cast<Real>(value) - origin_) * scale_ - Real{0.5};
    // Adding rounds to a whole number and leaves it in the low bits, at a quarter of the cost of converting.
    const Real shifted = fromCentre + kShift, nearest = shifted - kShift;
    if (std::fabs(fromCentre - nearest) < sure_) {
      const Bits bin = wd::bitCast<Bits>(shifted) - wd::bitCast<Bits>(kShift);
      return bin < static_cast<Bits>(count) ? static_cast<int>(bin) : -1;
    }
    return exactly(static_cast<double>(value), nearest);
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
      exactly(double value, Real nearest) const {
    if (!(value >= edge(0) && value <= edge(count))) return -1;
    const int guess = nearest > 0 ? (nearest < count ? static_cast<int>(nearest) : count - 1) : 0;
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
  Real origin_, scale_;
  Real sure_;  // In bins: within this of a centre, the guess is right.
};
