#include <kernels/add.hpp>
#include <warpdock/map.hpp>

struct Add {
  template <typename T>
  WD_FUNCTION auto operator()(T a, T b) const {
    return wd::wrapping(a) + wd::wrapping(b);
  }
};

template <typename T>
void AddKernel<T>::run(const wd::Call& call) const {
  wd::map(call, Add{}, out, a, b);
}
