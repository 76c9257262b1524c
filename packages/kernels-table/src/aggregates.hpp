// What `groupBy` computes for a group. Each is a reducer, with `put` in place of `finish`.
#pragma once

#include <warpdock/extreme.hpp>
#include <warpdock/mean.hpp>

enum class Statistic { sum, mean, count };

// The three share their state, and so their code.
template <typename T>
struct Totals {
  static constexpr bool kIsFloat = std::is_floating_point_v<wd::Wide<T>>;

  struct State {
    typename wd::Mean<T>::State total;
    uint32_t count;
  };
  // Without the padding at its end.
  static constexpr int kStateBytes = sizeof(State::total) + sizeof(State::count);

  WD_FUNCTION State start() const { return {wd::Mean<T>{}.start(), 0}; }

  WD_FUNCTION void add(State& state, wd::Wide<T> value, int64_t) const {
    if (skipsNaN && value != value) return;
    wd::Mean<T>{}.add(state.total, value, 0);
    ++state.count;
  }

  WD_FUNCTION State merge(State a, State b) const {
    return {wd::Mean<T>{}.merge(a.total, b.total), a.count + b.count};
  }

  WD_FUNCTION void put(int64_t at, State state) const {
    if (statistic == Statistic::count) {
      static_cast<int64_t*>(out)[at] = state.count;
    } else if (statistic == Statistic::mean) {
      static_cast<std::conditional_t<kIsFloat, wd::Wide<T>, double>*>(out)[at] =
          wd::Mean<T>{}.finish(state.total, state.count);
    } else if constexpr (kIsFloat) {
      static_cast<wd::Wide<T>*>(out)[at] = wd::Total<T>{}.finish(state.total, 0);
    } else {
      static_cast<uint64_t*>(out)[at] = state.total;
    }
  }

  void* out;
  Statistic statistic;
  bool skipsNaN;
};

template <typename T>
struct Extremes : wd::Extreme<T> {
  static constexpr int kStateBytes = sizeof(typename wd::Extreme<T>::State);

  WD_FUNCTION void put(int64_t at, typename wd::Extreme<T>::State best) const {
    out[at] = wd::narrow<T>(this->finish(best, 0));
  }

  T* out;
};
