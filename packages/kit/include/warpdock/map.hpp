// The elementwise loop.
#pragma once

#include <warpdock/source.hpp>

#if WD_CUDA
#include <warpdock/cuda/map.cuh>
#else
#include <warpdock/cpu/map.hpp>
#endif

namespace wd {

// out[i] = functor(inputs[i]...). An input is a tensor, an operand or a plain value, and may be `out`
// itself. The functor gets widened values, and its result is narrowed.
template <typename Functor, typename Out, typename... Inputs>
void map(const Call& call, Functor functor, const Output<Out>& out, const Inputs&... inputs) {
  if (out.size > 0) detail::map(call, functor, out.data, out.size, detail::sourceOf(inputs)...);
}

struct Identity {
  template <typename T>
  WD_FUNCTION T operator()(T value) const {
    return value;
  }
};

}  // namespace wd
