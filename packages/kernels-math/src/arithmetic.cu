#include <kernels/abs.hpp>
#include <kernels/divide.hpp>
#include <kernels/maximum.hpp>
#include <kernels/minimum.hpp>
#include <kernels/multiply.hpp>
#include <kernels/negate.hpp>
#include <kernels/subtract.hpp>
#include <warpdock/scalar.hpp>

#include "define.hpp"

BINARY_FUNCTOR(Subtract, wd::wrapping(a) - wd::wrapping(b));
BINARY_FUNCTOR(Multiply, wd::wrapping(a) * wd::wrapping(b));
BINARY_FUNCTOR(Divide, a / b);
BINARY_FUNCTOR(Minimum, wd::minimum(a, b));
BINARY_FUNCTOR(Maximum, wd::maximum(a, b));
UNARY_FUNCTOR(Negate, -wd::wrapping(x));
UNARY_FUNCTOR(Abs, wd::absolute(x));

DEFINE_MAP(Subtract, Subtract, a, b)
DEFINE_MAP(Multiply, Multiply, a, b)
DEFINE_MAP(Divide, Divide, a, b)
DEFINE_MAP(Minimum, Minimum, a, b)
DEFINE_MAP(Maximum, Maximum, a, b)
DEFINE_MAP(Negate, Negate, x)
DEFINE_MAP(Abs, Abs, x)
