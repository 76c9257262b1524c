#include <kernels/arange.hpp>
#include <warpdock/each.hpp>
#include <warpdock/unfused.hpp>

template <typename T>
struct Steps {
  static constexpr bool kIsInteger = std::is_integral_v<T>;
  // Unsigned, so that it wraps.
  using Number = std::conditional_t<kIsInteger, uint64_t, double>;

  static Number numberOf(double value) {
    return static_cast<std::conditional_t<kIsInteger, int64_t, double>>(value);
  }

  WD_FUNCTION T load(int64_t index) const {
    if constexpr (kIsInteger) {
      return start + index * step;
    } else {
      return wd::narrow<T>(start + wd::unfusedProduct(index, step));
    }
  }
  WD_FUNCTION void store(int64_t index, T value) const { out[index] = value; }

  T* out;
  Number start, step;
};

template <typename T>
void ArangeKernel<T>::run(const wd::Call& call) const {
  wd::moveEach(wd::Workspace(call), buffer.size,
               Steps<T>{buffer.data, Steps<T>::numberOf(start), Steps<T>::numberOf(step)});
}
