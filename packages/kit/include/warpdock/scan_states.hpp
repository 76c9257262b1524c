// A scan of a reducer's states, for the partial results of a kernel that splits its work.
#pragma once

#include <warpdock/axes.hpp>
#include <warpdock/divisor.hpp>
#include <warpdock/each.hpp>

namespace wd {
namespace detail {

// A thread takes a group of neighbours along the axis. It either totals them, or scans them on from its
// total.
template <typename Reducer>
struct StateGroups {
  using State = typename Reducer::State;
  static constexpr int kSize = sizeof(State) <= 8 ? 16 : sizeof(State) <= 24 ? 8 : 4;

  WD_FUNCTION void operator()(int64_t index) const {
    const auto [row, column] = inner.divide(index);
    const auto [outer, group] = groups.divide(row);
    State* const first = states + (outer * length + group * kSize) * inner.value + column;
    const int64_t count = length - group * kSize;
    State loaded[kSize];
    // The last state is read again in place of those past the end, since branches would keep the loads apart.
    for (int i = 0; i < kSize; ++i) loaded[i] = first[std::min<int64_t>(i, count - 1) * inner.value];
    State running = isTotalling || !totals ? reducer.start() : totals[index];
    for (int i = 0; i < kSize; ++i) {
      if (!isTotalling && i < count) first[i * inner.value] = running;
      if (i < count) running = reducer.merge(running, loaded[i]);
    }
    if (isTotalling) totals[index] = running;
  }

  Reducer reducer;
  State *states, *totals;
  int64_t length;
  Divisor groups, inner;
  bool isTotalling;
};

}  // namespace detail

// Replaces each state by the merge of all before it along the axis. Only `start` and `merge` are used, and
// `merge` always gets the earlier state first.
template <typename Reducer>
void scanStates(Workspace& work, Reducer reducer, typename Reducer::State* states, Axes axes) {
  using Groups = detail::StateGroups<Reducer>;
  const int64_t groups = divideUp(axes.length, Groups::kSize), count = axes.outer * groups * axes.inner;
  Groups step{reducer, states, nullptr, axes.length, Divisor(groups), Divisor(axes.inner), true};
  if (groups > 1) {
    step.totals = work.take<typename Reducer::State>(count);
    forEach(work, count, step);
    scanStates(work, reducer, step.totals, {axes.outer, groups, axes.inner});
  }
  step.isTotalling = false;
  forEach(work, count, step);
}

}  // namespace wd
