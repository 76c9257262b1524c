// A value's bits.
#pragma once

#include <cstring>
#include <warpdock/types.hpp>

namespace wd {

// The unsigned integer as wide as T.
template <typename T>
using BitsOf = std::conditional_t<
    sizeof(T) == 8, uint64_t,
    std::conditional_t<sizeof(T) == 4, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>>;

template <typename To, typename From>
WD_FUNCTION To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace wd
