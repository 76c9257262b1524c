// The reducer behind `min` and `max`.
#pragma once

#include <warpdock/order.hpp>

namespace wd {

enum class Wanted { least, greatest };

// The wanted value has the greatest key. NaN beats all, or if it is skipped, loses to all. Both choices are
// data, so that one kernel serves them all.
template <typename T>
class Extreme {
 public:
  // No narrower than a register.
  using Value = decltype(+Wide<T>{});
  using State = BitsOf<Value>;

  Extreme(Wanted wanted, bool skipsNaN)
      : flip_(wanted == Wanted::least ? ~State{0} : 0), keyOfNaN_(skipsNaN ? 0 : ~State{0}) {}

  // Of floats, only NaN can have the key 0.
  WD_FUNCTION State keyOf(Value value) const { return value != value ? keyOfNaN_ : wd::keyOf(value) ^ flip_; }

  WD_FUNCTION State start() const { return 0; }
  WD_FUNCTION void add(State& best, Wide<T> value, int64_t) const { best = merge(best, keyOf(value)); }
  WD_FUNCTION State merge(State a, State b) const { return a > b ? a : b; }
  WD_FUNCTION Value finish(State best, int64_t) const { return valueOf<Value>(best ^ flip_); }

 private:
  State flip_, keyOfNaN_;
};

}  // namespace wd
