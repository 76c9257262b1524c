// The range of a histogram whose `min` or `max` isn't given. It is found on the device, and stays there.
#pragma once

#include <new>
#include <warpdock/each.hpp>
#include <warpdock/reduce.hpp>

#include "bins.hpp"

struct Range {
  double low, high;
};

// Of the finite values. With none, `low` is above `high`.
template <typename T>
struct FiniteRange {
  using Value = decltype(+wd::Wide<T>{});
  using Limits = std::numeric_limits<Value>;
  struct State {
    Value low, high;
  };

  WD_FUNCTION State start() const { return {Limits::max(), Limits::lowest()}; }
  WD_FUNCTION void add(State& state, Value value, int64_t) const {
    if constexpr (std::is_floating_point_v<Value>) {
      if (!(std::fabs(value) <= Limits::max())) return;
    }
    state = merge(state, {value, value});
  }
  WD_FUNCTION State merge(State a, State b) const {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
  }
  WD_FUNCTION Range finish(State state, int64_t) const {
    return {static_cast<double>(state.low), static_cast<double>(state.high)};
  }
};

template <typename T>
struct MakeBins {
  WD_FUNCTION void operator()(int64_t) const {
    const bool isEmpty = found->low > found->high;
    Range range{given.low == given.low ? given.low : found->low,
                given.high == given.high ? given.high : found->high};
    // No value lies beyond the one given edge, so any range on that side counts nothing.
    if (isEmpty || range.low > range.high) {
      range.low = given.high == given.high ? std::nextafter(given.high, -HUGE_VAL) : isEmpty ? 0 : given.low;
      range.high = std::nextafter(range.low, HUGE_VAL);
    }
    new (bins) Bins<T>(Edges<T>(count, range.low, range.high));
  }

  Bins<T>* bins;
  const Range* found;
  Range given;  // NaN where it isn't.
  int64_t count;
};

template <typename T>
const Bins<T>* findBins(wd::Workspace& work, const wd::Input<T>& x, int64_t count, Range given) {
  const wd::Output<Range> found(work.take<Range>(1), nullptr, 0, 1);
  Bins<T>* const bins = work.take<Bins<T>>(1);
  wd::reduce(work, FiniteRange<T>{}, found, x, std::nullopt);
  wd::forEach(work, 1, MakeBins<T>{bins, found.data, given, count});
  return bins;
}
