// The reducer behind `mean`.
#pragma once

#include <warpdock/total.hpp>

namespace wd {

// For the dtypes whose sum can neither wrap nor overflow.
template <typename T, typename = void>
struct Mean : Total<T> {
  WD_FUNCTION double finish(typename Total<T>::State total, int64_t count) const {
    if constexpr (std::is_integral_v<Wide<T>>) {
      return static_cast<double>(static_cast<int64_t>(total)) / count;
    } else {
      return total / count;
    }
  }
};

template <typename T>
struct Mean<T, std::enable_if_t<std::is_integral_v<T> && sizeof(T) >= 4>> {
  using State = __int128;

  WD_FUNCTION State start() const { return 0; }
  WD_FUNCTION void add(State& total, T value, int64_t) const { total += value; }
  template <int N>
  WD_FUNCTION void addGroup(State& total, const T (&values)[N]) const {
    std::conditional_t<sizeof(T) == 4, int64_t, State> sum = 0;
    for (const T value : values) sum += value;
    total += sum;
  }
  WD_FUNCTION State merge(State a, State b) const { return a + b; }
  WD_FUNCTION double finish(State total, int64_t count) const { return static_cast<double>(total) / count; }
};

template <>
struct Mean<double> : Total<double> {
  WD_FUNCTION double finish(State state, int64_t count) const {
    const double total = Total::finish(state, count);
    if (std::isfinite(total) || !std::isfinite(state.scaled)) return total / count;
    // The sum is too great for a double, but the mean isn't.
    return (state.scaled + state.error / kScale) / count * kScale;
  }
};

}  // namespace wd
