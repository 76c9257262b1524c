// Each operation as a loop over the lanes.
#pragma once

#include <operations.hpp>

#include "lanes.hpp"

// The result's row may be an operand's, if they have one type.
using Step = void (*)(void* result, const void* a, const void* b, const void* c, const Lanes& lanes);

// Idle lanes are computed too, so that the loop vectorises, unless the operation costs more than a branch.
template <typename O>
void loop(void* result, const void* a, const void* b, const void* c, const Lanes& lanes) {
  auto* const results = static_cast<typename O::Result*>(result);
  const auto* const first = static_cast<const typename O::A*>(a);
  const auto* const second = static_cast<const typename O::B*>(b);
  const auto* const third = static_cast<const typename O::C*>(c);
  const int begin = lanes.begin, end = lanes.end;
#pragma GCC ivdep
  for (int i = begin; i < end; ++i) {
    if (!O::kIsCostly || lanes.active[i]) results[i] = O::of(first[i], second[i], third[i]);
  }
}

// By the operation's code.
inline const Step kSteps[] = {
#define X(name) widest<loop<operations::name>>(Step{}),
    WARPDOCK_OPERATIONS(X)
#undef X
};
