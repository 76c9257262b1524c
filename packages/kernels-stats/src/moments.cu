#include <kernels/mean.hpp>
#include <kernels/variance.hpp>
#include <warpdock/reduce.hpp>
#include <warpdock/sum.hpp>

// 64-bit integers are summed as floats, since their own sum could wrap. Narrower ones can't.
template <typename T>
struct Mean : wd::Sum<std::conditional_t<sizeof(T) == 8, double, T>> {
  using Base = wd::Sum<std::conditional_t<sizeof(T) == 8, double, T>>;

  WD_FUNCTION double finish(typename Base::State state, int64_t count) const {
    const auto total = Base::finish(state, count);
    if constexpr (std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) < 8) {
      return static_cast<double>(static_cast<int64_t>(total)) / count;
    } else {
      return static_cast<double>(total) / count;
    }
  }
};

// Sums distances from a centre that is near the data: first one of the values, and after each merge their
// mean. So nothing large ever cancels, and adding a value needs no division.
template <typename T>
struct Variance {
  struct State {
    double centre, count, distances, squares;
  };

  WD_FUNCTION State start() const { return {0, 0, 0, 0}; }

  WD_FUNCTION void add(State& state, wd::Wide<T> given, int64_t) const {
    const double value = given;
    state.centre = state.count == 0 ? value : state.centre;
    const double distance = value - state.centre;
    state.count += 1;
    state.distances += distance;
    state.squares += distance * distance;
  }

  WD_FUNCTION State merge(State a, State b) const {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const double count = a.count + b.count;
    const double centre = a.centre + (a.distances + b.distances + b.count * (b.centre - a.centre)) / count;
    a = recentred(a, centre);
    b = recentred(b, centre);
    return {centre, count, a.distances + b.distances, a.squares + b.squares};
  }

  WD_FUNCTION double finish(State state, int64_t) const {
    if (!(state.count > ddof)) return NAN;
    const double squares = state.squares - state.distances * state.distances / state.count;
    return (squares < 0 ? 0 : squares) / (state.count - ddof);
  }

  static WD_FUNCTION State recentred(State state, double centre) {
    const double move = state.centre - centre;
    const double distances = state.distances + state.count * move;
    return {centre, state.count, distances, state.squares + move * (state.distances + distances)};
  }

  double ddof;
};

WD_DEFINE_REDUCTION(Mean, Mean<T>{})
WD_DEFINE_REDUCTION(Variance, Variance<T>{ddof})
