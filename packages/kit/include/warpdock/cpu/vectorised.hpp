#pragma once

namespace wd {
namespace detail {

inline bool hasAvx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

template <typename Body>
__attribute__((target("avx2,fma"), flatten)) void runWithAvx2(const Body& body) {
  body();
}

}  // namespace detail

// Runs `body`, compiled both for any x86-64 and for AVX2, in the best form that this processor has.
template <typename Body>
void vectorised(const Body& body) {
  if (detail::hasAvx2()) {
    detail::runWithAvx2(body);
  } else {
    body();
  }
}

}  // namespace wd
