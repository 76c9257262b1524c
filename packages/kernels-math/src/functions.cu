#include <kernels/acos.hpp>
#include <kernels/asin.hpp>
#include <kernels/atan.hpp>
#include <kernels/atan2.hpp>
#include <kernels/cos.hpp>
#include <kernels/erf.hpp>
#include <kernels/exp.hpp>
#include <kernels/expm1.hpp>
#include <kernels/log.hpp>
#include <kernels/log1p.hpp>
#include <kernels/pow.hpp>
#include <kernels/sin.hpp>
#include <kernels/sqrt.hpp>
#include <kernels/tan.hpp>
#include <kernels/tanh.hpp>

#include "define.hpp"

UNARY_FUNCTOR(Sqrt, std::sqrt(x));
UNARY_FUNCTOR(Exp, std::exp(x));
COSTLY_FUNCTOR(Log, std::log(x));
COSTLY_FUNCTOR(Sin, std::sin(x));
COSTLY_FUNCTOR(Cos, std::cos(x));
COSTLY_FUNCTOR(Tanh, std::tanh(x));
COSTLY_FUNCTOR(Tan, std::tan(x));
COSTLY_FUNCTOR(Asin, std::asin(x));
COSTLY_FUNCTOR(Acos, std::acos(x));
COSTLY_FUNCTOR(Atan, std::atan(x));
COSTLY_FUNCTOR(Log1p, std::log1p(x));
COSTLY_FUNCTOR(Expm1, std::expm1(x));
COSTLY_FUNCTOR(Erf, std::erf(x));
BINARY_FUNCTOR(Atan2, std::atan2(a, b));
// C gives 1 where JavaScript gives NaN.
BINARY_FUNCTOR(Pow, std::fabs(a) == 1 && !std::isfinite(b) ? T{NAN} : std::pow(a, b));

DEFINE_MAP(Sqrt, Sqrt, x)
DEFINE_MAP(Exp, Exp, x)
DEFINE_MAP(Log, Log, x)
DEFINE_MAP(Sin, Sin, x)
DEFINE_MAP(Cos, Cos, x)
DEFINE_MAP(Tanh, Tanh, x)
DEFINE_MAP(Tan, Tan, x)
DEFINE_MAP(Asin, Asin, x)
DEFINE_MAP(Acos, Acos, x)
DEFINE_MAP(Atan, Atan, x)
DEFINE_MAP(Log1p, Log1p, x)
DEFINE_MAP(Expm1, Expm1, x)
DEFINE_MAP(Erf, Erf, x)
DEFINE_MAP(Atan2, Atan2, a, b)
DEFINE_MAP(Pow, Pow, a, b)
