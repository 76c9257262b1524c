#include <kernels/fill.hpp>
#include <kernels/zero.hpp>
#include <warpdock/map.hpp>

template <typename T>
void FillKernel<T>::run(const wd::Call& call) const {
  wd::map(call, wd::Identity{}, buffer, value);
}

template <typename T>
void ZeroKernel<T>::run(const wd::Call& call) const {
  wd::map(call, wd::Identity{}, buffer, T{});
}
