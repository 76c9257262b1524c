// The reduction loop. Its order depends only on the shape, so the same input gives the same bits.
//
// A reducer has a `State`, and these WD_FUNCTIONs:
//   State start() const
//   void add(State&, Wide<T> value, int64_t index) const    indices rise within one state
//   State merge(State, State) const
//   auto finish(State, int64_t count) const                 narrowed to the output's type
//
// It may also have this one, for when several values are quicker to add together. A card then calls it in
// place of `add` wherever it can, with at most 16 values:
//   template <int N> void addGroup(State&, const Wide<T> (&values)[N]) const
#pragma once

#include <warpdock/axes.hpp>
#include <warpdock/workspace.hpp>

#if WD_CUDA
#include <warpdock/cuda/reduce.cuh>
#else
#include <warpdock/cpu/reduce.hpp>
#endif

namespace wd {

// What `plan` must return for `reduce`: at most 64 MiB, and nothing for small inputs.
template <typename Reducer, typename T>
size_t reduceScratch(const Reducer&, const Input<T>& x, std::optional<int64_t> axis) {
  return detail::partialCount<T>(Axes(x, axis)) * sizeof(typename Reducer::State);
}

template <typename Reducer, typename Out, typename T>
void reduce(const Call& call, Reducer reducer, const Output<Out>& out, const Input<T>& x,
            std::optional<int64_t> axis) {
  if (out.size > 0) detail::reduce(call, reducer, out.data, x.data, Axes(x, axis));
}

// The same as one step of a kernel.
template <typename Reducer, typename Out, typename T>
void reduce(Workspace& work, Reducer reducer, const Output<Out>& out, const Input<T>& x,
            std::optional<int64_t> axis) {
  const Call call = work.takeCall(reduceScratch(reducer, x, axis));
  if (!work.isPlanning()) reduce(call, reducer, out, x, axis);
}

#if WD_CUDA
// For a raw kernel in which `lanes` threads share a row: the state of this thread's part of it.
template <typename Reducer, typename T>
__device__ typename Reducer::State reducePart(const Reducer& reducer, const T* row, int64_t length, int lane,
                                              int lanes) {
  auto state = reducer.start();
  detail::visitRange<4>(row, length, 0, length, lane, lanes, detail::Adder<Reducer>{reducer, state});
  return state;
}
#endif

}  // namespace wd

// Defines `plan` and `run` of NameKernel, which has the members x, axis and out, from an expression for its
// reducer.
#define WD_DEFINE_REDUCTION(Name, ...)                    \
  template <typename T>                                   \
  size_t Name##Kernel<T>::plan(const wd::Call&) const {   \
    return wd::reduceScratch(__VA_ARGS__, x, axis);       \
  }                                                       \
  template <typename T>                                   \
  void Name##Kernel<T>::run(const wd::Call& call) const { \
    wd::reduce(call, __VA_ARGS__, out, x, axis);          \
  }
