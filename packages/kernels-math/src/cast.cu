#include <kernels/cast.hpp>
#include <warpdock/map.hpp>
#include <warpdock/scalar.hpp>

template <typename To>
struct Cast {
  template <typename From>
  WD_FUNCTION auto operator()(From x) const {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
      return wd::saturated<To>(x);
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
