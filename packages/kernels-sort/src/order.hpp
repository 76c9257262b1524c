// The order of a dtype as data, so that all dtypes of one width, and both directions, share their code.
#pragma once

#include <warpdock/arguments.hpp>

template <typename T>
using BitsOf = std::conditional_t<
    sizeof(T) == 8, uint64_t,
    std::conditional_t<sizeof(T) == 4, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>>;

// By default, that of unsigned integers.
template <typename Bits>
struct Order {
  static constexpr Bits kAll = static_cast<Bits>(~Bits{0}), kMagnitude = kAll >> 1, kTop = kAll - kMagnitude;

  template <typename T>
  static Order of(bool isDescending) {
    Order order;
    if constexpr (std::is_floating_point_v<wd::Wide<T>>) {
      const T infinity = wd::narrow<T>(INFINITY);
      std::memcpy(&order.infinity, &infinity, sizeof infinity);
      order.mirror = kMagnitude;
    }
    order.sign = std::is_signed_v<wd::Wide<T>> ? kTop : 0;
    order.flip = isDescending ? kAll : 0;
    return order;
  }

  // Less for what comes earlier. -0 is less than 0, and every NaN is the one greatest value.
  WD_FUNCTION Bits keyOf(Bits bits) const {
    const Bits ascending = bits ^ sign ^ (bits & kTop ? mirror : 0);
    return ((bits & kMagnitude) > infinity ? kAll : ascending) ^ flip;
  }

  Bits sign = 0;
  Bits mirror = 0;  // Negative floats grow with falling bits.
  Bits infinity = kMagnitude;
  Bits flip = 0;
};
