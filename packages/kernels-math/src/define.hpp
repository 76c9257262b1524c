// Defines a kernel's `run` as a functor over the given members.
#pragma once

#include <warpdock/map.hpp>

#define DEFINE_MAP(Name, Functor, ...)                    \
  template <typename T>                                   \
  void Name##Kernel<T>::run(const wd::Call& call) const { \
    wd::map(call, Functor{}, out, __VA_ARGS__);           \
  }

#define UNARY_FUNCTOR(Name, expression)      \
  struct Name {                              \
    template <typename T>                    \
    WD_FUNCTION auto operator()(T x) const { \
      return expression;                     \
    }                                        \
  }

#define COSTLY_FUNCTOR(Name, expression) UNARY_FUNCTOR(Name : wd::Costly, expression)

#define BINARY_FUNCTOR(Name, expression)          \
  struct Name {                                   \
    template <typename T>                         \
    WD_FUNCTION auto operator()(T a, T b) const { \
      return expression;                          \
    }                                             \
  }
