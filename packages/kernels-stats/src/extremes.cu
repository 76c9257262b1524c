#include <kernels/argmax.hpp>
#include <kernels/argmin.hpp>
#include <kernels/max.hpp>
#include <kernels/min.hpp>
#include <warpdock/order.hpp>
#include <warpdock/reduce.hpp>

enum class Wanted { least, greatest };

// The wanted value has the greatest key, and NaN beats all. For a minimum `flip` is all ones, which lets it
// share its code with the maximum.
template <typename T>
struct Ranking {
  // No narrower than a register.
  using Value = decltype(+wd::Wide<T>{});
  using Key = wd::BitsOf<Value>;

  explicit Ranking(Wanted wanted) : flip(wanted == Wanted::least ? ~Key{0} : 0) {}
  WD_FUNCTION Key keyOf(Value value) const { return value != value ? ~Key{0} : wd::keyOf(value) ^ flip; }
  WD_FUNCTION Value valueOf(Key key) const { return wd::valueOf<Value>(key ^ flip); }

  Key flip;
};

template <typename T>
struct Extreme : Ranking<T> {
  using State = typename Ranking<T>::Key;

  WD_FUNCTION State start() const { return 0; }
  WD_FUNCTION void add(State& best, wd::Wide<T> value, int64_t) const {
    best = merge(best, this->keyOf(value));
  }
  WD_FUNCTION State merge(State a, State b) const { return a > b ? a : b; }
  WD_FUNCTION auto finish(State best, int64_t) const { return this->valueOf(best); }
};

template <typename T>
struct Position : Ranking<T> {
  struct State {
    typename Ranking<T>::Key key;
    int64_t index;
  };

  // If nothing beats the least key, every element has it, and the first is right.
  WD_FUNCTION State start() const { return {0, 0}; }
  WD_FUNCTION void add(State& best, wd::Wide<T> value, int64_t index) const {
    const auto key = this->keyOf(value);
    if (key > best.key) best = {key, index};
  }
  WD_FUNCTION State merge(State a, State b) const {
    return a.key > b.key || (a.key == b.key && a.index < b.index) ? a : b;
  }
  WD_FUNCTION int64_t finish(State best, int64_t) const { return best.index; }
};

WD_DEFINE_REDUCTION(Max, Extreme<T>{Ranking<T>(Wanted::greatest)})
WD_DEFINE_REDUCTION(Min, Extreme<T>{Ranking<T>(Wanted::least)})
WD_DEFINE_REDUCTION(Argmax, Position<T>{Ranking<T>(Wanted::greatest)})
WD_DEFINE_REDUCTION(Argmin, Position<T>{Ranking<T>(Wanted::least)})
