#include <kernels/cast.hpp>
#include <limits>
#include <warpdock/map.hpp>

template <typename To>
struct Cast {
  template <typename From>
  WD_FUNCTION auto operator()(From x) const {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
      constexpr To kLeast = std::numeric_limits<To>::min(), kGreatest = std::numeric_limits<To>::max();
      // A power of two, so it is exact where the greatest value would be rounded.
      constexpr From kBeyond = From{2} * static_cast<From>(kGreatest / 2 + 1);
      const To within = static_cast<To>(x > static_cast<From>(kLeast) && x < kBeyond ? x : From{0});
      return x >= kBeyond ? kGreatest : x <= static_cast<From>(kLeast) ? kLeast : within;
    } else if constexpr (std::is_same_v<wd::Wide<To>, float> && sizeof(From) <= 2) {
      return static_cast<float>(x);
    } else {
      return x;
    }
  }
};

// Between integers only the widths matter, so signed results share the code of unsigned ones.
template <typename T, typename To>
void CastKernel<T, To>::run(const wd::Call& call) const {
  if constexpr (std::is_integral_v<wd::Wide<T>> && std::is_integral_v<To>) {
    wd::map(call, wd::Identity{}, out.template as<std::make_unsigned_t<To>>(), x);
  } else {
    wd::map(call, Cast<To>{}, out, x);
  }
}
