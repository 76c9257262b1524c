// What both backends share: the keys that are ranked, which ranks a quantile needs, and how it follows from
// them.
#pragma once

#include <warpdock/order.hpp>
#include <warpdock/unfused.hpp>
#include <warpdock/workspace.hpp>

template <typename T, typename Out>
struct Lanes {
  // No narrower than a register.
  using Key = std::common_type_t<wd::BitsOf<T>, uint32_t>;

  static WD_FUNCTION bool isNaN(T value) { return wd::widen(value) != wd::widen(value); }

  // NaN comes last.
  static WD_FUNCTION Key keyOf(T value) {
    return isNaN(value) ? wd::Order<wd::BitsOf<T>>::kAll : wd::keyOf(value);
  }

  // The rank just below a quantile, or the one above, among the elements that aren't NaN.
  static WD_FUNCTION int64_t rankOf(double q, int64_t numbers, bool isAbove) {
    const double position = q * std::max<int64_t>(numbers - 1, 0);
    return static_cast<int64_t>(isAbove ? std::ceil(position) : position);
  }

  // Stores the quantile at position `which` of the list, from the keys of its two ranks.
  WD_FUNCTION void put(int64_t lane, int64_t which, double q, int64_t numbers, Key below, Key above) const {
    const double low = wd::widen(wd::valueOf<T>(below)), high = wd::widen(wd::valueOf<T>(above));
    const double position = wd::unfusedProduct(q, numbers - 1), fraction = position - std::floor(position),
                 gap = high - low;
    double result = fraction < 0.5 ? low + wd::unfusedProduct(gap, fraction)
                                   : high - wd::unfusedProduct(gap, 1 - fraction);
    if (!std::isfinite(gap)) result = low * (1 - fraction) + high * fraction;
    if (below == above) result = low;
    if (numbers == 0 || (numbers < length && !skipsNaN)) result = NAN;
    out[which * count + lane] = wd::narrow<Out>(result);
  }

  const T* data;
  Out* out;
  int64_t count, length;
  bool skipsNaN;
};
