// A reducer that adds, in something wider than T.
#pragma once

#include <warpdock/types.hpp>

namespace wd {

template <typename T>
struct Sum {
  // Unsigned, so that it wraps.
  using State = std::conditional_t<std::is_integral_v<Wide<T>>, uint64_t, double>;

  WD_FUNCTION State start() const { return 0; }
  WD_FUNCTION void add(State& total, Wide<T> value, int64_t) const { total += static_cast<State>(value); }
  WD_FUNCTION State merge(State a, State b) const { return a + b; }
  WD_FUNCTION State finish(State total, int64_t) const { return total; }
};

// Nothing is wider than double, so each addition's rounding error is summed beside it.
template <>
struct Sum<double> {
  struct State {
    double total;
    double error;
  };

  WD_FUNCTION State start() const { return {0, 0}; }
  WD_FUNCTION void add(State& state, double value, int64_t) const {
    const double total = state.total + value;
    const double taken = total - state.total;
    state.error += (state.total - (total - taken)) + (value - taken);
    state.total = total;
  }
  WD_FUNCTION State merge(State a, State b) const {
    add(a, b.total, 0);
    return {a.total, a.error + b.error};
  }
  // After an infinity the error is NaN, and means nothing.
  WD_FUNCTION double finish(State state, int64_t) const {
    return state.error == state.error ? state.total + state.error : state.total;
  }
};

}  // namespace wd
