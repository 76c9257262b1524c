// The elementwise loop.
#pragma once

#include <warpdock/source.hpp>

#if WD_CUDA
#include <warpdock/cuda/map.cuh>
#else
#include <warpdock/cpu/map.hpp>
#endif

namespace wd {

// out[i] = functor(inputs[i]...). An input is a tensor, a Broadcast, a Strided or a plain value.
// All but a Strided may be `out` itself. The functor gets widened values, and its result is narrowed.
template <typename Functor, typename Out, typename... Inputs>
void map(const Call& call, Functor functor, const Output<Out>& out, const Inputs&... inputs) {
  using namespace detail;
  if (out.size == 0) return;
  constexpr bool kHasStrided = (kIsA<Strided, Inputs> || ...);
  if constexpr (!kHasStrided) {
    if ((repeatsWhole(inputs, out) && ...))
      return detail::map(call, functor, out.data, out.size, sourceOf(inputs)...);
  }
  if constexpr (kHasStrided || (kIsA<Broadcast, Inputs> || ...))
    mapStrided(call, functor, out.data, out.size, stridedSourceOf(inputs, out)...);
}

struct Identity {
  template <typename T>
  WD_FUNCTION T operator()(T value) const {
    return value;
  }
};

}  // namespace wd
