#pragma once

namespace wd {

#ifdef __x86_64__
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
#else
// Every arm64 processor has NEON, so one form serves. Inlining what `body` calls lets its loops be
// vectorised.
template <typename Body>
__attribute__((flatten)) void vectorised(const Body& body) {
  body();
}
#endif

}  // namespace wd
