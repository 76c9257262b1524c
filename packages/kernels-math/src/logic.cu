#include <kernels/and.hpp>
#include <kernels/equal.hpp>
#include <kernels/greater.hpp>
#include <kernels/greaterEqual.hpp>
#include <kernels/isFinite.hpp>
#include <kernels/isNaN.hpp>
#include <kernels/less.hpp>
#include <kernels/lessEqual.hpp>
#include <kernels/not.hpp>
#include <kernels/notEqual.hpp>
#include <kernels/or.hpp>
#include <kernels/where.hpp>

#include "define.hpp"

BINARY_FUNCTOR(Equal, a == b);
BINARY_FUNCTOR(NotEqual, a != b);
BINARY_FUNCTOR(Less, a < b);
BINARY_FUNCTOR(LessEqual, a <= b);
BINARY_FUNCTOR(And, a&& b);
BINARY_FUNCTOR(Or, a || b);
UNARY_FUNCTOR(Not, !x);
UNARY_FUNCTOR(IsNaN, x != x);
UNARY_FUNCTOR(IsFinite, std::fabs(x) < T{INFINITY});

struct Where {
  template <typename T>
  WD_FUNCTION T operator()(bool condition, T a, T b) const {
    return condition ? a : b;
  }
};

DEFINE_MAP(Equal, Equal, a, b)
DEFINE_MAP(NotEqual, NotEqual, a, b)
DEFINE_MAP(Less, Less, a, b)
DEFINE_MAP(LessEqual, LessEqual, a, b)
DEFINE_MAP(Greater, Less, b, a)
DEFINE_MAP(GreaterEqual, LessEqual, b, a)
DEFINE_MAP(And, And, a, b)
DEFINE_MAP(Or, Or, a, b)
DEFINE_MAP(Not, Not, x)
DEFINE_MAP(IsNaN, IsNaN, x)
DEFINE_MAP(IsFinite, IsFinite, x)

// Only the width of the elements matters, so all dtypes of one width share their code.
template <typename T>
void WhereKernel<T>::run(const wd::Call& call) const {
  using Bits = wd::BitsOf<T>;
  if constexpr (std::is_same_v<T, wd::bool8>) {
    wd::map(call, Where{}, out, condition, a, b);
  } else {
    wd::map(call, Where{}, out.template as<Bits>(), condition, a.template as<Bits>(), b.template as<Bits>());
  }
}
