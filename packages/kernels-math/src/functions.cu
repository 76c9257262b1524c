#include <kernels/cos.hpp>
#include <kernels/exp.hpp>
#include <kernels/log.hpp>
#include <kernels/pow.hpp>
#include <kernels/sin.hpp>
#include <kernels/sqrt.hpp>
#include <kernels/tanh.hpp>

#include "define.hpp"

UNARY_FUNCTOR(Sqrt, std::sqrt(x));
UNARY_FUNCTOR(Exp, std::exp(x));
COSTLY_FUNCTOR(Log, std::log(x));
COSTLY_FUNCTOR(Sin, std::sin(x));
COSTLY_FUNCTOR(Cos, std::cos(x));
COSTLY_FUNCTOR(Tanh, std::tanh(x));
// C gives 1 where JavaScript gives NaN.
BINARY_FUNCTOR(Pow, std::fabs(a) == 1 && !std::isfinite(b) ? T{NAN} : std::pow(a, b));

DEFINE_MAP(Sqrt, Sqrt, x)
DEFINE_MAP(Exp, Exp, x)
DEFINE_MAP(Log, Log, x)
DEFINE_MAP(Sin, Sin, x)
DEFINE_MAP(Cos, Cos, x)
DEFINE_MAP(Tanh, Tanh, x)
DEFINE_MAP(Pow, Pow, a, b)
