// The option `skipNaN` of a reduction.
#pragma once

#include <warpdock/reduce.hpp>

namespace wd {

// Gives `reducer` only the values that aren't NaN, and at the end their number.
template <typename Reducer>
struct SkippingNaN {
  struct State {
    typename Reducer::State kept;
    int64_t count;
  };

  WD_FUNCTION State start() const { return {reducer.start(), 0}; }

  template <typename Value>
  WD_FUNCTION void add(State& state, Value value, int64_t index) const {
    if (value != value) return;
    reducer.add(state.kept, value, index);
    ++state.count;
  }

  WD_FUNCTION State merge(State a, State b) const {
    return {reducer.merge(a.kept, b.kept), a.count + b.count};
  }
  WD_FUNCTION auto finish(State state, int64_t) const { return reducer.finish(state.kept, state.count); }

  Reducer reducer;
};

template <typename Reducer, typename Out, typename T>
void reduce(Workspace& work, Reducer reducer, const Output<Out>& out, const Input<T>& x,
            std::optional<int64_t> axis, bool skipsNaN) {
  if constexpr (std::is_floating_point_v<Wide<T>>) {
    if (skipsNaN) return reduce(work, SkippingNaN<Reducer>{reducer}, out, x, axis);
  }
  reduce(work, reducer, out, x, axis);
}

}  // namespace wd
