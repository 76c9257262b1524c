#pragma once

#include <algorithm>
#include <limits>
#include <warpdock/bits.hpp>

#include "edges.hpp"

// Which bin a value belongs to. Arithmetic gives a guess, and only one near an edge is checked against it.
template <typename T>
class Bins {
  static constexpr bool kIsNarrowFloat = std::is_same_v<wd::Wide<T>, float>;
  using Real = std::conditional_t<kIsNarrowFloat || sizeof(T) <= 2, float, double>;
  static constexpr int kMostTabled = 1024;
  using Bits = wd::BitsOf<Real>;
  static constexpr Real kShift = sizeof(Real) == 4 ? 0x1.8p23 : 0x1.8p52;

 public:
  // Whole numbers and 16-bit floats are often near an edge, so a few edges are worth looking up. Entry i is
  // the least value beyond the bins before i.
  using Table = Real[kMostTabled + 1];

  WD_FUNCTION explicit Bins(const Edges<T>& edges)
      : count(edges.count),
        edges_(edges),
        origin_(static_cast<Real>(edges.low)),
        scale_(static_cast<Real>(1 / edges.step)) {
    // In bins: how far the rounding of an edge, and of the guess, can move either.
    constexpr double kEpsilon = std::numeric_limits<Real>::epsilon();
    const double halfUlp = std::is_same_v<T, wd::bfloat16>  ? 0x1p-8
                           : std::is_same_v<T, wd::float16> ? 0x1p-11
                                                            : 0;
    const double least = std::is_same_v<T, wd::float16> ? 0x1p-24 : std::numeric_limits<Real>::min();
    const double magnitude = std::max(std::abs(edges.low), std::abs(edges.high));
    // Edges are rounded most from this power of two on.
    const double binade = std::ldexp(1.0, std::ilogb(std::nextafter(magnitude, 0.0)));
    const bool mayOverflow =
        !(magnitude < std::numeric_limits<Real>::max() / 4) || !std::isfinite(edges[0] - edges[count]);
    const double doubt =
        (halfUlp * binade + 2 * kEpsilon * magnitude + least) / edges.step + 4 * kEpsilon * count;
    sure_ = mayOverflow ? 0 : static_cast<Real>(0.5 - doubt);
    isTabled_ = !mayOverflow && doubt < 1 && count <= kMostTabled;
  }

  // Shared among `lanes` threads.
  WD_FUNCTION void fill(Table& table, int lane, int lanes) const {
    for (int index = lane; isTabled_ && index <= count; index += lanes) {
      const double exact = edges_[index];
      const Real rounded = static_cast<Real>(exact);
      const bool isShort = index == count ? rounded <= exact : rounded < exact;
      table[index] = isShort ? std::nextafter(rounded, Real{INFINITY}) : rounded;
    }
  }

  // -1 for none.
  WD_FUNCTION int of(wd::Wide<T> value, const Table& table) const {
    const Real fromCentre = (static_cast<Real>(value) - origin_) * scale_ - Real{0.5};
    // Adding rounds to a whole number and leaves it in the low bits, at a quarter of the cost of converting.
    const Real shifted = fromCentre + kShift, nearest = shifted - kShift;
    if (std::fabs(fromCentre - nearest) < sure_) {
      const Bits bin = wd::bitCast<Bits>(shifted) - wd::bitCast<Bits>(kShift);
      return bin < static_cast<Bits>(count) ? static_cast<int>(bin) : -1;
    }
    if (!isTabled_) return edges_.search(static_cast<double>(value), guessFrom(nearest));
    // The guess is at most one off. NaN is moved down, out of the first bin.
    const Real real = value;
    const int guess = guessFrom(nearest), bin = guess - !(real >= table[guess]) + (real >= table[guess + 1]);
    return bin < count ? bin : -1;
  }

  // Otherwise each value near an edge is searched for, which is slow.
  bool isTabled() const { return isTabled_; }

  WD_FUNCTION int search(wd::Wide<T> value) const { return edges_.search(static_cast<double>(value), 0); }

  const int count;

 private:
  WD_FUNCTION int guessFrom(Real nearest) const {
    return nearest > 0 ? (nearest < count ? static_cast<int>(nearest) : count - 1) : 0;
  }

  Edges<T> edges_;
  Real origin_, scale_;
  Real sure_;  // In bins: within this of a centre, the guess is right.
  bool isTabled_;
};

// Bins are passed as they are, or by their address if they were made on the device.
template <typename Layout>
WD_FUNCTION const Layout& layoutOf(const Layout& layout) {
  return layout;
}

template <typename Layout>
WD_FUNCTION const Layout& layoutOf(const Layout* layout) {
  return *layout;
}
