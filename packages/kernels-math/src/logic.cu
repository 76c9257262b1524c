#include <kernels/and.hpp>
#include <kernels/equal.hpp>
#include <kernels/greater.hpp>
#include <kernels/greaterEqual.hpp>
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
DEFINE_MAP(Where, Where, condition, a, b)
