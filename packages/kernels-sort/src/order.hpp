// A dtype's order in one direction, with NaN as the one greatest value.
#pragma once

#include <warpdock/order.hpp>

// By default, unsigned integers ascending.
template <typename Bits>
struct Order : wd::Order<Bits> {
  using Rising = wd::Order<Bits>;

  template <typename T>
  static Order of(bool isDescending) {
    return {Rising::template of<T>(), Rising::template infinityOf<T>(),
            isDescending ? Rising::kAll : Bits{0}};
  }

  // Less for what comes earlier.
  WD_FUNCTION Bits keyOf(Bits bits) const {
    return ((bits & Rising::kMagnitude) > infinity ? Rising::kAll : Rising::keyOf(bits)) ^ flip;
  }

  Bits infinity = Rising::kMagnitude;
  Bits flip = 0;
};
