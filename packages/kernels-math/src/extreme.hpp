#pragma once

#include <warpdock/types.hpp>

// As Math.max and Math.min: NaN propagates, and -0 is less than 0.
template <bool kIsMax, typename T>
WD_FUNCTION T extreme(T a, T b) {
  bool takesA = kIsMax ? a > b : a < b;
  if constexpr (std::is_floating_point_v<T>) takesA |= (a != a) | ((a == b) & (std::signbit(a) != kIsMax));
  return takesA ? a : b;
}
