#include <kernels/cast.hpp>
#include <limits>
#include <warpdock/map.hpp>

template <typename To, typename From>
WD_FUNCTION To saturated(From x) {
#ifdef __CUDA_ARCH__
  // The card's own conversion saturates, and gives 0 for NaN, between types of up to 32 bits.
  if constexpr (sizeof(From) == 4 && sizeof(To) <= 2) {
    int result;
    if constexpr (std::is_same_v<To, int8_t>) asm("cvt.rzi.s8.f32 %0, %1;" : "=r"(result) : "f"(x));
    if constexpr (std::is_same_v<To, uint8_t>) asm("cvt.rzi.u8.f32 %0, %1;" : "=r"(result) : "f"(x));
    if constexpr (std::is_same_v<To, int16_t>) asm("cvt.rzi.s16.f32 %0, %1;" : "=r"(result) : "f"(x));
    if constexpr (std::is_same_v<To, uint16_t>) asm("cvt.rzi.u16.f32 %0, %1;" : "=r"(result) : "f"(x));
    return static_cast<To>(result);
  } else
#endif
  {
    constexpr To kLeast = std::numeric_limits<To>::min(), kGreatest = std::numeric_limits<To>::max();
    // A power of two, so it is exact where the greatest value would be rounded.
    constexpr From kBeyond = From{2} * static_cast<From>(kGreatest / 2 + 1);
    const To within = static_cast<To>(x > static_cast<From>(kLeast) && x < kBeyond ? x : From{0});
    return x >= kBeyond ? kGreatest : x <= static_cast<From>(kLeast) ? kLeast : within;
  }
}

template <typename To>
struct Cast {
  template <typename From>
  WD_FUNCTION auto operator()(From x) const {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
      return saturated<To>(x);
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
