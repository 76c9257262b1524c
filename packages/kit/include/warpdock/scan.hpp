// Running results of a reducer (see reduce.hpp) over a flat array or along an axis. The same input gives the
// same bits.
#pragma once

#include <warpdock/reduce.hpp>

#if WD_CUDA
#include <warpdock/cuda/scan.cuh>
#include <warpdock/cuda/scan_lanes.cuh>
#else
#include <warpdock/cpu/scan.hpp>
#endif

namespace wd {

template <typename Reducer, typename T>
size_t scanScratch(const Reducer&, const Input<T>& x) {
  return detail::scanBytes<typename Reducer::State>(x.size);
}

// `out` may be `x` itself.
template <typename Reducer, typename Out, typename T>
void scan(const Call& call, Reducer reducer, const Output<Out>& out, const Input<T>& x) {
  if (x.size > 0) detail::scan(call, reducer, out.data, x.data, x.size);
}

// Along an axis, or without one over the flat array.
template <typename Reducer, typename Out, typename T>
void scan(Workspace& work, Reducer reducer, const Output<Out>& out, const Input<T>& x,
          std::optional<int64_t> axis) {
  const Axes axes(x, axis);
  if (x.size == 0) return;
  if (x.size > axes.length) return detail::scanAlongAxis(work, reducer, out.data, x.data, axes);
  const Call call = work.takeCall(scanScratch(reducer, x));
  if (!work.isPlanning()) scan(call, reducer, out, x);
}

}  // namespace wd
