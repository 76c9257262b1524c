#include <kernels/ceil.hpp>
#include <kernels/clip.hpp>
#include <kernels/floor.hpp>
#include <kernels/mod.hpp>
#include <kernels/round.hpp>
#include <kernels/sign.hpp>
#include <kernels/trunc.hpp>
#include <warpdock/scalar.hpp>

#include "define.hpp"

struct Clip {
  template <typename T>
  WD_FUNCTION T operator()(T x, T low, T high) const {
    return wd::minimum(wd::maximum(x, low), high);
  }
};

UNARY_FUNCTOR(Floor, std::floor(x));
UNARY_FUNCTOR(Ceil, std::ceil(x));
UNARY_FUNCTOR(Round, wd::roundHalfUp(x));
UNARY_FUNCTOR(Trunc, std::trunc(x));
UNARY_FUNCTOR(Sign, wd::signOf(x));
BINARY_FUNCTOR(Mod, wd::remainderOf(a, b));

DEFINE_MAP(Floor, Floor, x)
DEFINE_MAP(Ceil, Ceil, x)
DEFINE_MAP(Round, Round, x)
DEFINE_MAP(Trunc, Trunc, x)
DEFINE_MAP(Sign, Sign, x)
DEFINE_MAP(Mod, Mod, a, b)
DEFINE_MAP(Clip, Clip, x, low, high)
