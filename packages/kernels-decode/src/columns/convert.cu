// Every pair of dtypes goes through one function, by way of the widest type of its kind. A function for each
// pair would take minutes to compile, and a file's decoding takes longer than this pass anyway.
#include <kernels/convertValues.hpp>
#include <limits>

#include "../tables.hpp"

namespace {

template <typename... Types>
struct TypeList {
  template <typename T>
  static constexpr int codeOf() {
    int code = 0;
    static_cast<void>(((!std::is_same_v<T, Types> && ++code) && ...));
    return code;
  }

  template <typename Use>
  static DEVICE_FUNCTION void with(int code, Use use) {
    int index = 0;
    static_cast<void>(((code == index++ && (use(Types{}), true)) || ...));
  }
};

using Dtypes = TypeList<int64_t, double, int32_t, float, wd::bool8, int8_t, uint8_t, int16_t, uint16_t,
                        uint32_t, uint64_t, wd::float16, wd::bfloat16>;

struct Number {
  template <typename T>
  static DEVICE_FUNCTION Number of(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      return {true, false, 0, value};
    } else if constexpr (std::is_signed_v<T>) {
      return {false, value < 0, value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value),
              0};
    } else {
      return {false, false, value, 0};
    }
  }

  // Says whether it was whole.
  DEVICE_FUNCTION bool makeInteger() {
    if (!isFloat) return true;
    if (!(std::fabs(real) < 0x1p64) || real != std::trunc(real)) return false;
    *this = {false, real < 0, static_cast<uint64_t>(std::fabs(real)), 0};
    return true;
  }

  bool isFloat, isNegative;
  uint64_t magnitude;
  double real;
};

template <typename T>
constexpr bool kIsFloat = std::is_floating_point_v<wd::Wide<T>>;

struct Convert {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    const bool isNull = valid && !valid[width == 1 ? index : index / width].bits;
    Number number{};
    if (!isNull)
      Dtypes::with(from, [&](auto type) {
        number = Number::of(wd::widen(static_cast<const decltype(type)*>(x)[index]));
      });
    bool fits = rescale(number);
    Dtypes::with(to, [&](auto type) {
      if (isNull && kIsFloat<decltype(type)>) number = Number::of(NAN);
      fits &= store(number, static_cast<decltype(type)*>(out)[index]);
    });
    if (!fits) atomicLeast(firstUnfit, static_cast<uint64_t>(index));
  }

  // A division rounds down.
  DEVICE_FUNCTION bool rescale(Number& number) const {
    if (multiply == 1 && divide == 1) return true;
    if (number.isFloat || number.magnitude > largestFactor) return false;
    number.magnitude *= multiply;
    if (divide == 1) return true;
    const bool hasRemainder = number.magnitude % divide != 0;
    number.magnitude = number.magnitude / divide + (hasRemainder && number.isNegative);
    return !(isExact && hasRemainder);
  }

  template <typename T>
  DEVICE_FUNCTION bool store(Number number, T& target) const {
    if constexpr (kIsFloat<T>) {
      double real = number.real;
      if (!number.isFloat) {
        real = std::is_same_v<T, float> ? static_cast<float>(number.magnitude)
                                        : static_cast<double>(number.magnitude);
        if (number.isNegative) real = -real;
      }
      target = wd::narrow<T>(real);
      const double stored = wd::widen(target), size = std::fabs(stored);
      if (isExact && !number.isFloat) return size < 0x1p64 && static_cast<uint64_t>(size) == number.magnitude;
      return size < INFINITY || !(std::fabs(real) < INFINITY);
    } else {
      using Limits = std::numeric_limits<wd::Wide<T>>;
      const bool fits =
          number.makeInteger() &&
          number.magnitude <= (number.isNegative ? 0 - static_cast<uint64_t>(Limits::min()) : Limits::max());
      target = wd::narrow<T>(!fits ? 0 : number.isNegative ? 0 - number.magnitude : number.magnitude);
      return fits;
    }
  }

  const void* x;
  void* out;
  int from, to;
  const wd::bool8* valid;
  int64_t width;
  uint64_t multiply, divide, largestFactor;
  bool isExact;
  uint64_t* firstUnfit;
};

}  // namespace

template <typename T, typename To>
void ConvertValuesKernel<T, To>::run(const wd::Call& call) const {
  const wd::Workspace work(call);
  const uint64_t factor = multiply;
  wd::forEach(
      work, x.size,
      Convert{x.data, values.data, Dtypes::codeOf<T>(), Dtypes::codeOf<To>(), valid ? valid->data : nullptr,
              valid && x.size > 0 ? x.size / valid->size : 1, factor, static_cast<uint64_t>(divide),
              UINT64_MAX / factor, exact, startProblem(work, firstUnfit)});
}
