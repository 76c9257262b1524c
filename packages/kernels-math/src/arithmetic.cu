#include <kernels/abs.hpp>
#include <kernels/divide.hpp>
#include <kernels/maximum.hpp>
#include <kernels/minimum.hpp>
#include <kernels/multiply.hpp>
#include <kernels/negate.hpp>
#include <kernels/subtract.hpp>

#include "define.hpp"
#include "extreme.hpp"

template <typename T>
WD_FUNCTION auto magnitude(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fabs(x);
  } else if constexpr (std::is_signed_v<T>) {
    return x < 0 ? -wd::wrapping(x) : wd::wrapping(x);
  } else {
    return x;
  }
}

BINARY_FUNCTOR(Subtract, wd::wrapping(a) - wd::wrapping(b));
BINARY_FUNCTOR(Multiply, wd::wrapping(a) * wd::wrapping(b));
BINARY_FUNCTOR(Divide, a / b);
BINARY_FUNCTOR(Minimum, extreme<false>(a, b));
BINARY_FUNCTOR(Maximum, extreme<true>(a, b));
UNARY_FUNCTOR(Negate, -wd::wrapping(x));
UNARY_FUNCTOR(Abs, magnitude(x));

DEFINE_MAP(Subtract, Subtract, a, b)
DEFINE_MAP(Multiply, Multiply, a, b)
DEFINE_MAP(Divide, Divide, a, b)
DEFINE_MAP(Minimum, Minimum, a, b)
DEFINE_MAP(Maximum, Maximum, a, b)
DEFINE_MAP(Negate, Negate, x)
DEFINE_MAP(Abs, Abs, x)
