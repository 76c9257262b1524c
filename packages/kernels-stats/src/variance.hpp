// The reducers for `variance`: an exact one for integers of up to 32 bits, one for floats, and one for 64-bit
// integers.
#pragma once

#include <warpdock/bits.hpp>

// Sums the values and their squares exactly, so it needs no float64 until the end.
template <typename T>
struct IntegerVariance {
  struct State {
    __int128 sum, squares;
  };

  WD_FUNCTION State start() const { return {0, 0}; }

  WD_FUNCTION void add(State& state, wd::Wide<T> value, int64_t) const { addGroup<1>(state, {value}); }

  template <int N>
  WD_FUNCTION void addGroup(State& state, const wd::Wide<T> (&values)[N]) const {
    // The narrowest types that hold the sums of 16 values.
    using Sum = std::conditional_t<sizeof(T) == 4, int64_t, int32_t>;
    using Squares =
        std::conditional_t<sizeof(T) == 4, __int128, std::conditional_t<sizeof(T) == 2, uint64_t, uint32_t>>;
    Sum sum = 0;
    Squares squares = 0;
    for (const Sum value : values) {
      // A square fits the unsigned type, even where it would overflow the signed one.
      const auto bits = static_cast<std::make_unsigned_t<Sum>>(value);
      sum += value;
      squares += bits * bits;
    }
    state.sum += sum;
    state.squares += squares;
  }

  WD_FUNCTION State merge(State a, State b) const { return {a.sum + b.sum, a.squares + b.squares}; }

  WD_FUNCTION double finish(State state, int64_t count) const {
    if (!(count > ddof)) return NAN;
    // Distances from the whole number nearest to the mean are still exact, and then little cancels.
    const __int128 centre = std::llrint(static_cast<double>(state.sum) / count);
    const __int128 distances = state.sum - centre * count;
    const double squares = state.squares - centre * (state.sum + distances);
    const double offset = static_cast<int64_t>(distances);
    return (squares - offset * offset / count) / (count - ddof);
  }

  double ddof;
};

// What only float64 needs, since no wider type can hold its squares.
template <bool kIsNeeded>
struct WideSquares {};

template <>
struct WideSquares<true> {
  // The squares up to the last recentring. Keeping them apart lets small squares add up before they meet
  // them.
  double earlierSquares;
  // Values are multiplied by this. It is 1 until one is met whose square could overflow.
  double scale;
};

// Sums distances from a centre, and their squares. The centre is the first value at first, and is moved to
// the mean every so often and at each merge. So little cancels, wherever an outlier stands, and adding a
// value needs no division.
template <typename T>
struct FloatVariance {
  static constexpr bool kIsWide = sizeof(T) == 8;
  // The rounding error grows with the square of this. The narrower dtypes' results have 29 bits to spare.
  static constexpr int kValuesPerCentre = kIsWide ? 16 : 1024;
  // The first centre may be an outlier, so float64 leaves it early.
  static constexpr int kEarlyCount = 4;
  static constexpr double kHuge = 0x1p480, kSmallScale = 0x1p-560;

  struct State : WideSquares<kIsWide> {
    double centre, distances, squares;
    int64_t count;
  };

  WD_FUNCTION State start() const {
    State state{};
    if constexpr (kIsWide) state.scale = 1;
    return state;
  }

  WD_FUNCTION void add(State& state, wd::Wide<T> given, int64_t) const {
    const double value = given;
    if (__builtin_expect(isDue(state.count) || isHuge(value), 0)) prepare(state, value);
    double distance;
    if constexpr (kIsWide) {
      distance = std::fma(value, state.scale, -state.centre);
    } else {
      distance = value - state.centre;
    }
    state.count += 1;
    state.distances += distance;
    state.squares += distance * distance;
  }

  // Asking once for the whole group whether to recentre leaves a loop with no branches.
  template <int N, bool kIsNarrow = !kIsWide>
  WD_FUNCTION std::enable_if_t<kIsNarrow> addGroup(State& state, const wd::Wide<T> (&values)[N]) const {
    if (__builtin_expect((state.count & (kValuesPerCentre - 1)) < N, 0)) {
      if (state.count == 0) {
        state.centre = values[0];
      } else {
        recentre(state, roughMean(state));
      }
    }
    for (const double value : values) {
      const double distance = value - state.centre;
      state.distances += distance;
      state.squares += distance * distance;
    }
    state.count += N;
  }

  WD_FUNCTION State merge(State a, State b) const {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    if constexpr (kIsWide) {
      if (isScaled(a) != isScaled(b)) {
        scaleDown(a);
        scaleDown(b);
      }
    }
    const double distances = a.distances + b.distances + b.count * (b.centre - a.centre);
    const double centre = a.centre + distances * roughInverse(a.count + b.count);
    recentre(a, centre);
    recentre(b, centre);
    a.count += b.count;
    a.distances += b.distances;
    a.squares += b.squares;
    if constexpr (kIsWide) {
      a.squares += b.earlierSquares;
      setAside(a);
    }
    return a;
  }

  WD_FUNCTION double finish(State state, int64_t) const {
    if (!(state.count > ddof)) return NAN;
    double squares = state.squares - state.distances * state.distances / state.count;
    if constexpr (kIsWide) squares += state.earlierSquares;
    const double variance = (squares < 0 ? 0 : squares) / (state.count - ddof);
    if constexpr (kIsWide) {
      if (isScaled(state)) return variance / kSmallScale / kSmallScale;
    }
    return variance;
  }

  static WD_FUNCTION bool isDue(int64_t count) {
    return (count & (kValuesPerCentre - 1)) == 0 || (kIsWide && count == kEarlyCount);
  }

  // These two look at the bits, since most cards are slow to compare doubles.
  static WD_FUNCTION bool isHuge(double value) { return kIsWide && highBitsOf(value) >= highBitsOf(kHuge); }
  static WD_FUNCTION bool isScaled(const State& state) { return highBitsOf(state.scale) != highBitsOf(1); }
  static WD_FUNCTION uint32_t highBitsOf(double value) {
    return wd::bitCast<uint64_t>(value) >> 32 & INT32_MAX;
  }

  // A centre only has to be near the mean.
  static WD_FUNCTION float roughInverse(int64_t count) {
#ifdef __CUDA_ARCH__
    return __fdividef(1, count);
#else
    return 1.0f / count;
#endif
  }

  static WD_FUNCTION double roughMean(const State& state) {
    return state.centre + state.distances * roughInverse(state.count);
  }

  // The rare work before a value is added.
  static WD_FUNCTION void prepare(State& state, double value) {
    if constexpr (kIsWide) {
      if (isHuge(value)) scaleDown(state);
      value *= state.scale;
    }
    if (state.count == 0) {
      state.centre = value;
    } else if (isDue(state.count)) {
      recentre(state, roughMean(state));
      if constexpr (kIsWide) setAside(state);
    }
  }

  // What this addition rounds away stays in `squares`.
  template <typename Sums>
  static WD_FUNCTION void setAside(Sums& state) {
    const double total = state.earlierSquares + state.squares;
    state.squares -= total - state.earlierSquares;
    state.earlierSquares = total;
  }

  static WD_FUNCTION void recentre(State& state, double centre) {
    addToDistances(state, state.centre - centre);
    state.centre = centre;
  }

  template <typename Sums>
  static WD_FUNCTION void addToDistances(Sums& state, double move) {
    const double distances = state.distances + state.count * move;
    state.squares += move * (state.distances + distances);
    state.distances = distances;
  }

  static WD_FUNCTION void scaleDown(State& state) {
    if (isScaled(state)) return;
    state.scale = kSmallScale;
    state.centre *= kSmallScale;
    state.distances *= kSmallScale;
    state.squares = state.squares * kSmallScale * kSmallScale;
    state.earlierSquares = state.earlierSquares * kSmallScale * kSmallScale;
  }

  double ddof;
};

// The same method with an integer for the centre. A float64 can't hold a 64-bit integer, such as a time in
// nanoseconds, so only its distance from the centre may be rounded.
template <typename T>
struct LongIntegerVariance {
  using Floats = FloatVariance<double>;

  struct State {
    T centre;
    double distances, squares, earlierSquares;
    int64_t count;
  };

  WD_FUNCTION State start() const { return {}; }

  WD_FUNCTION void add(State& state, T value, int64_t) const {
    // No due count has any of these bits, so one test dismisses most counts.
    constexpr int kNeverDue = (Floats::kValuesPerCentre - 1) & ~Floats::kEarlyCount;
    if (__builtin_expect((state.count & kNeverDue) == 0, 0) && Floats::isDue(state.count)) {
      if (state.count == 0) {
        state.centre = value;
      } else {
        moveCentre(state, stepToMean(state.distances, state.count));
        Floats::setAside(state);
      }
    }
    const double distance = differenceOf(value, state.centre);
    state.count += 1;
    state.distances += distance;
    state.squares += distance * distance;
  }

  WD_FUNCTION State merge(State a, State b) const {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const double distances = a.distances + b.distances + b.count * differenceOf(b.centre, a.centre);
    moveCentre(a, stepToMean(distances, a.count + b.count));
    Floats::addToDistances(b, differenceOf(b.centre, a.centre));
    a.count += b.count;
    a.distances += b.distances;
    a.squares += b.squares + b.earlierSquares;
    Floats::setAside(a);
    return a;
  }

  WD_FUNCTION double finish(State state, int64_t) const {
    if (!(state.count > ddof)) return NAN;
    const double squares =
        state.squares - state.distances * state.distances / state.count + state.earlierSquares;
    return squares / (state.count - ddof);
  }

  static WD_FUNCTION double differenceOf(T a, T b) {
#ifdef __CUDA_ARCH__
    const int64_t wrapped = static_cast<uint64_t>(a) - static_cast<uint64_t>(b);
    if (__builtin_expect((wrapped < 0) == (a < b), 1)) return wrapped;
#else
    int64_t wrapped;
    if (__builtin_expect(!__builtin_sub_overflow(a, b, &wrapped), 1)) return wrapped;
#endif
    return wrapped + (a < b ? -0x1p64 : 0x1p64);
  }

  // It stops just short of the mean, so that its errors can't carry a centre out of the dtype's range.
  static WD_FUNCTION int64_t stepToMean(double distances, int64_t count) {
    const double step = distances * (Floats::roughInverse(count) * 0.999999f);
    const double length = std::abs(step) < 0x1.fp62 ? std::abs(step) + 0.5 : 0x1.fp62;
    return std::copysign(length, step);
  }

  static WD_FUNCTION void moveCentre(State& state, int64_t step) {
    Floats::addToDistances(state, -step);
    state.centre = static_cast<uint64_t>(state.centre) + step;
  }

  double ddof;
};

template <typename T>
using Variance =
    std::conditional_t<std::is_floating_point_v<wd::Wide<T>>, FloatVariance<T>,
                       std::conditional_t<sizeof(T) <= 4, IntegerVariance<T>, LongIntegerVariance<T>>>;
