#include <kernels/argmax.hpp>
#include <kernels/argmin.hpp>
#include <kernels/max.hpp>
#include <kernels/min.hpp>
#include <limits>
#include <warpdock/reduce.hpp>

// Maps values to integers so that the wanted one has the greatest key: NaN above all, and -0 below 0.
// For a minimum `flip` is all ones, which lets it share its code with the maximum.
template <typename T>
struct Order {
  using Value = wd::Wide<T>;
  using Key = std::conditional_t<sizeof(Value) == 8, int64_t, int32_t>;
  static constexpr Key kLeast = std::numeric_limits<Key>::min();
  static constexpr Key kGreatest = std::numeric_limits<Key>::max();
  static constexpr Key kSignBit = std::is_unsigned_v<Value> ? kLeast : 0;

  WD_FUNCTION Key keyOf(Value value) const {
    if constexpr (std::is_floating_point_v<Value>) {
      Key bits;
      memcpy(&bits, &value, sizeof bits);
      return value != value ? kGreatest : mirrored(bits) ^ flip;
    } else {
      return static_cast<Key>(value) ^ kSignBit ^ flip;
    }
  }

  WD_FUNCTION Value valueOf(Key key) const {
    if constexpr (std::is_floating_point_v<Value>) {
      const Key bits = mirrored(key ^ flip);
      Value value;
      memcpy(&value, &bits, sizeof value);
      return value;
    } else {
      return static_cast<Value>(key ^ kSignBit ^ flip);
    }
  }

  // Negative floats grow with falling bits.
  static WD_FUNCTION Key mirrored(Key bits) { return bits ^ ((bits >> (8 * sizeof(Key) - 1)) & kGreatest); }

  Key flip;
};

template <typename T>
struct Extreme : Order<T> {
  using State = typename Order<T>::Key;

  WD_FUNCTION State start() const { return Order<T>::kLeast; }
  WD_FUNCTION void add(State& best, wd::Wide<T> value, int64_t) const {
    best = merge(best, this->keyOf(value));
  }
  WD_FUNCTION State merge(State a, State b) const { return a > b ? a : b; }
  WD_FUNCTION auto finish(State best, int64_t) const { return this->valueOf(best); }
};

template <typename T>
struct Position : Order<T> {
  struct State {
    typename Order<T>::Key key;
    int64_t index;
  };

  // If nothing beats the least key, every element has it, and the first is right.
  WD_FUNCTION State start() const { return {Order<T>::kLeast, 0}; }
  WD_FUNCTION void add(State& best, wd::Wide<T> value, int64_t index) const {
    const auto key = this->keyOf(value);
    if (key > best.key) best = {key, index};
  }
  WD_FUNCTION State merge(State a, State b) const {
    return a.key > b.key || (a.key == b.key && a.index < b.index) ? a : b;
  }
  WD_FUNCTION int64_t finish(State best, int64_t) const { return best.index; }
};

WD_DEFINE_REDUCTION(Max, Extreme<T>{{0}})
WD_DEFINE_REDUCTION(Min, Extreme<T>{{-1}})
WD_DEFINE_REDUCTION(Argmax, Position<T>{{0}})
WD_DEFINE_REDUCTION(Argmin, Position<T>{{-1}})
