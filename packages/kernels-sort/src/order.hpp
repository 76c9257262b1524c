// A dtype's order in one direction, with NaN as the one greatest value.
#pragma once

#include <warpdock/order.hpp>

// By default, unsigned integers ascending.
template <typename Bits>
struct Order : wd::Order<Bits> {
  using Rising = wd::Order<Bits>;

  template <typename T>
  static Order of(bool isDescending) {
    Order order{Rising::template of<T>()};
    if constexpr (std::is_floating_point_v<wd::Wide<T>>)
      order.infinity = wd::bitCast<Bits>(wd::narrow<T>(INFINITY));
    order.flip = isDescending ? Rising::kAll : 0;
    return order;
  }

  // Less for what comes earlier.
  WD_FUNCTION Bits keyOf(Bits bits) const {
    return ((bits & Rising::kMagnitude) > infinity ? Rising::kAll : Rising::keyOf(bits)) ^ flip;
  }

  Bits infinity = Rising::kMagnitude;
  Bits flip = 0;
};
