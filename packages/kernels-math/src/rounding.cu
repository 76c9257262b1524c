#include <kernels/ceil.hpp>
#include <kernels/clip.hpp>
#include <kernels/floor.hpp>
#include <kernels/mod.hpp>
#include <kernels/round.hpp>
#include <kernels/sign.hpp>
#include <kernels/trunc.hpp>

#include "define.hpp"
#include "extreme.hpp"

// As Math.round: a half goes up, and what rounds to zero keeps its sign.
template <typename T>
WD_FUNCTION T roundedUpFromHalf(T x) {
  const T above = std::ceil(x);
  return above - T{0.5} > x ? above - 1 : above;
}

template <typename T>
WD_FUNCTION T signOf(T x) {
  if constexpr (std::is_signed_v<T>) {
    if (x < 0) return -1;
  }
  return x > 0 ? 1 : x;
}

template <typename T>
WD_FUNCTION T remainderOf(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fmod(a, b);
  } else {
    // Dividing the least integer by -1 would trap, as would dividing by 0.
    const bool isTrivial = b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1));
    return a % (isTrivial ? T{1} : b);
  }
}

struct Clip {
  template <typename T>
  WD_FUNCTION T operator()(T x, T low, T high) const {
    return extreme<false>(extreme<true>(x, low), high);
  }
};

UNARY_FUNCTOR(Floor, std::floor(x));
UNARY_FUNCTOR(Ceil, std::ceil(x));
UNARY_FUNCTOR(Round, roundedUpFromHalf(x));
UNARY_FUNCTOR(Trunc, std::trunc(x));
UNARY_FUNCTOR(Sign, signOf(x));
BINARY_FUNCTOR(Mod, remainderOf(a, b));

DEFINE_MAP(Floor, Floor, x)
DEFINE_MAP(Ceil, Ceil, x)
DEFINE_MAP(Round, Round, x)
DEFINE_MAP(Trunc, Trunc, x)
DEFINE_MAP(Sign, Sign, x)
DEFINE_MAP(Mod, Mod, a, b)
DEFINE_MAP(Clip, Clip, x, low, high)
