// Loops over the lanes, in the widest instructions that the processor has. Kernel packages stop at AVX2,
// since another form of each loop would lengthen their builds. These loops are few, and their data is in the
// first cache, where the width counts most.
#pragma once

#include <warpdock/cpu/vectorised.hpp>

#ifdef __x86_64__
template <auto kFunction, typename... Arguments>
__attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,avx512cd,fma"), flatten)) void withAvx512(
    Arguments... arguments) {
  kFunction(arguments...);
}

template <auto kFunction, typename... Arguments>
__attribute__((target("avx2,fma"), flatten)) void withAvx2(Arguments... arguments) {
  kFunction(arguments...);
}
#endif

template <auto kFunction, typename... Arguments>
__attribute__((flatten)) void withBaseline(Arguments... arguments) {
  kFunction(arguments...);
}

// The best form of a function. Unlike `wd::vectorised`, it lets a table choose once, which matters for loops
// this short. The argument only gives its type.
template <auto kFunction, typename... Arguments>
auto widest(void (*)(Arguments...)) -> void (*)(Arguments...) {
#ifdef __x86_64__
  // The first processors with AVX-512 slow their clocks for it, and they lack VBMI2.
  if (__builtin_cpu_supports("avx512vbmi2")) return withAvx512<kFunction, Arguments...>;
  if (wd::detail::hasAvx2()) return withAvx2<kFunction, Arguments...>;
#endif
  return withBaseline<kFunction, Arguments...>;
}

template <typename Body>
void callBody(const Body& body) {
  body();
}

template <typename Body>
void wide(const Body& body) {
  widest<callBody<Body>>(callBody<Body>)(body);
}
