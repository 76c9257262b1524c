#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <warpdock/bits.hpp>

#include "edges.hpp"

// `Bins` for integers of 32 and 64 bits, with no float64 instructions, which are slow on most cards. A
// value's offset from the least integer in the range gives a guess in float32, and a table of offsets settles
// it.
template <typename T>
class IntegerBins {
  static constexpr int kMostBins = 1024;
  using Offset = std::make_unsigned_t<T>;

 public:
  // Entry i is the least offset beyond the bins before i.
  using Table = int64_t[kMostBins + 1];

  // Nothing if there are too many bins, or if the range is too wide, too narrow or too far from zero.
  static std::optional<IntegerBins> from(const Edges<T>& edges) {
    const double magnitude = std::max(std::abs(edges.low), std::abs(edges.high));
    const double first = std::max<double>(std::ceil(edges.low), std::numeric_limits<T>::min());
    const double last = std::min<double>(std::floor(edges.high), std::numeric_limits<T>::max());
    // In bins: how far the rounding of an edge, and of the guess, can move either.
    const double doubt = 0x1p-51 * (magnitude + 1) / edges.step + 0x1p-21 * edges.count;
    const bool fits = edges.count <= kMostBins && magnitude < 0x1p53 && doubt < 0.25 && first <= last &&
                      last - first <= UINT32_MAX;
    return fits ? std::optional(IntegerBins(edges, first, last, doubt)) : std::nullopt;
  }

  // Shared among `lanes` threads.
  WD_FUNCTION void fill(Table& table, int lane, int lanes) const {
    for (int index = lane; index <= count; index += lanes) {
      table[index] = index == count
                         ? int64_t{lastOffset_} + 1
                         : static_cast<int64_t>(std::ceil(edges_[index])) - static_cast<int64_t>(first_);
    }
  }

  // -1 for none.
  WD_FUNCTION int of(T value, const Table& table) const {
    // A value below the range wraps to a great offset.
    const Offset offset = static_cast<Offset>(value) - static_cast<Offset>(first_);
    if (offset > lastOffset_) return -1;
    const float fromCentre = static_cast<float>(static_cast<uint32_t>(offset)) * scale_ + bias_;
    // Adding rounds to a whole number and leaves it in the low bits, at a quarter of the cost of converting.
    constexpr float kShift = 0x1.8p23;
    const float shifted = fromCentre + kShift;
    const int nearest = wd::bitCast<int>(shifted) - wd::bitCast<int>(kShift);
    if (std::fabs(fromCentre - (shifted - kShift)) < sure_) return nearest;
    const int guess = std::clamp(nearest, 0, count - 1);
    const int64_t exact = offset;
    return guess - (exact < table[guess]) + (exact >= table[guess + 1]);
  }

  const int count;

 private:
  IntegerBins(const Edges<T>& edges, double first, double last, double doubt)
      : count(edges.count),
        edges_(edges),
        first_(static_cast<T>(first)),
        lastOffset_(static_cast<uint32_t>(last - first)),
        scale_(1 / edges.step),
        bias_((first - edges.low) / edges.step - 0.5),
        sure_(0.5 - doubt) {}

  Edges<T> edges_;
  T first_;
  uint32_t lastOffset_;
  float scale_, bias_;
  float sure_;  // In bins: within this of a centre, the guess is right.
};
