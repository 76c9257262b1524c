#include <kernels/argmax.hpp>
#include <kernels/argmin.hpp>
#include <kernels/max.hpp>
#include <kernels/min.hpp>
#include <warpdock/extreme.hpp>
#include <warpdock/reduce.hpp>

template <typename T>
struct Position {
  struct State {
    typename wd::Extreme<T>::State key;
    int64_t index;
  };

  // If nothing beats the least key, every element has it. Among integers the first is then right, and floats
  // are all skipped NaNs.
  WD_FUNCTION State start() const { return {0, std::is_floating_point_v<wd::Wide<T>> ? -1 : 0}; }
  WD_FUNCTION void add(State& best, wd::Wide<T> value, int64_t index) const {
    const auto key = extreme.keyOf(value);
    if (key > best.key) best = {key, index};
  }
  WD_FUNCTION State merge(State a, State b) const {
    return a.key > b.key || (a.key == b.key && a.index < b.index) ? a : b;
  }
  WD_FUNCTION int64_t finish(State best, int64_t) const { return best.index; }

  wd::Extreme<T> extreme;
};

WD_DEFINE_REDUCTION(Max, wd::Extreme<T>(wd::Wanted::greatest, skipNaN))
WD_DEFINE_REDUCTION(Min, wd::Extreme<T>(wd::Wanted::least, skipNaN))
WD_DEFINE_REDUCTION(Argmax, Position<T>{{wd::Wanted::greatest, skipNaN}})
WD_DEFINE_REDUCTION(Argmin, Position<T>{{wd::Wanted::least, skipNaN}})
